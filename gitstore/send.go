package gitstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// A sendError is a failed push. It may have been a lost race, or have arrived all the same.
type sendError struct {
	error
	commit string
}

func (e sendError) Unwrap() error { return e.error }

// errRefused means that the remote or the pre-push hook saw what was sent, and said no.
var errRefused = errors.New("declined")

// send points a remote's ref at a commit, and its tracking ref too. That must
// be a fast-forward, unless options say otherwise.
func (s *Store) send(ctx context.Context, remote, commit, ref string, opts ShareOptions, options ...string) error {
	tracking := s.trackingOn(remote, ref)
	before, err := s.resolve(tracking)
	if err != nil {
		return err
	}
	fetchURL, pushURLs := s.urls(ctx, remote)
	err = s.gitPush(ctx, remote, commit, ref, opts, options...)
	if err != nil && len(pushURLs) > 1 && s.holds(ctx, remote, ref, commit) {
		err = s.catchUp(ctx, remote, commit, ref, opts)
	}
	if err != nil {
		return sendError{err, commit}
	}
	if !slices.Contains(pushURLs, fetchURL) && before != commit && s.holds(ctx, remote, ref, before) {
		// Git has noted the commit as the remote's, in the reflog too. The next merge would take its absence for a purge.
		err = errors.Join(s.note(ctx, tracking, ""), s.note(ctx, tracking, before))
		return errors.Join(hint.With(fmt.Errorf("%s went to the push URL of %s, but is not where %[2]s is fetched from", ref, remote),
			"if that is a mirror, wait for it; "+forkHint), err)
	}
	if err := s.note(ctx, tracking, commit); err != nil {
		return hint.With(fmt.Errorf("it arrived, but: %w", err), pruneHint, remote)
	}
	return nil
}

func (s *Store) gitPush(ctx context.Context, remote, commit, ref string, opts ShareOptions, options ...string) error {
	args := append([]string{"-c", "remote." + remote + ".mirror=false", "push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no"}, options...)
	if opts.NoVerify {
		args = append(args, "--no-verify")
	}
	out, err := s.repo.Attended(ctx, nil, append(args, remote, commit+":"+ref)...)
	if err != nil {
		return s.explainRefusal(remote, ref, out, err)
	}
	return nil
}

// lease lets a push replace a ref, but only if that stands at a commit; "" means that it must not exist.
func lease(ref, commit string) string { return "--force-with-lease=" + ref + ":" + commit }

// checkNotFirst keeps ours from being a remote's first branch, which a forge
// makes the default. One named by knowledge.remote may be meant for nothing else.
func (s *Store) checkNotFirst(ctx context.Context, remote string) error {
	if remote == s.repo.Config("knowledge.remote") || !strings.HasPrefix(s.ref, "refs/heads/") {
		return nil
	}
	branches, err := s.repo.Attended(ctx, nil, "ls-remote", "--heads", remote)
	if err != nil || branches != "" {
		return err
	}
	return hint.With(fmt.Errorf("%s has no branch yet, and a forge would make the knowledge its default", remote),
		"push your code first; or, if it is for knowledge alone, run `git config knowledge.remote %s`", remote)
}
