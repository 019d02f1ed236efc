package gitstore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// fetched is what the remote holds.
type fetched struct {
	tip       string            // of its ref; "" if it has none
	proposals map[string]string // the commit of each review branch
	own       map[string]string // the same on the remote that this user's proposals go to
}

// fetch brings the tracking refs of the remote's ref, and of the proposals to it, up to date.
func (s *Store) fetch(ctx context.Context) (f fetched, err error) {
	if err := s.checkRemote(); err != nil {
		return f, err
	}
	if plumbing.NewBranchReferenceName(s.reviewPrefix()+"name").Validate() != nil {
		return f, hint.With(fmt.Errorf("knowledge.reviewPrefix %q cannot start the name of a branch", s.reviewPrefix()),
			"set another, such as `git config knowledge.reviewPrefix feature/knowledge-`")
	}
	commits, err := s.fetchRefs(ctx, s.Remote(), append(s.reviewRefs(), s.ref))
	if err != nil && strings.Contains(err.Error(), "couldn't find remote ref") {
		commits, err = s.fetchRefs(ctx, s.Remote(), s.reviewRefs())
		err = errors.Join(err, s.note(ctx, s.tracking(s.ref), ""))
	}
	if err != nil {
		next := "check that `git ls-remote %s` works; nothing here has changed"
		if strings.Contains(err.Error(), "git remote prune") {
			next = pruneHint
		}
		return f, hint.With(fmt.Errorf("fetch %s from %s: %w", s.ref, s.Remote(), err), next, s.Remote())
	}
	if f.tip = commits[s.tracking(s.ref)]; f.tip != "" {
		if err := s.checkFormat(s.remoteRef(), f.tip); errors.Is(err, errForeignRef) {
			return f, hint.With(err, "%s", s.renameHint())
		}
	}
	delete(commits, s.tracking(s.ref))
	f.proposals = s.byBranch(s.Remote(), commits)
	f.own = f.proposals
	return f, nil
}

// fetchFork returns the proposals on a review remote that is not the knowledge's own.
func (s *Store) fetchFork(ctx context.Context) (map[string]string, error) {
	fork := s.reviewRemote()
	if !s.hasRemote(fork) {
		return nil, hint.With(errors.New("knowledge.reviewRemote does not name one of this repository's remotes"), "add it with `git remote add NAME URL`")
	}
	commits, err := s.fetchRefs(ctx, fork, s.reviewRefs())
	if err != nil {
		return nil, hint.With(fmt.Errorf("fetch the proposals from %s: %w", fork, err), "check that `git ls-remote %s` works, or set knowledge.reviewRemote to another", fork)
	}
	return s.byBranch(fork, commits), nil
}

// reviewRefs returns the pattern of the review branches, if the ref can have any.
func (s *Store) reviewRefs() []string {
	if !strings.HasPrefix(s.ref, "refs/heads/") {
		return nil
	}
	return []string{"refs/heads/" + s.reviewPrefix() + "*"}
}

func (s *Store) byBranch(remote string, commits map[string]string) map[string]string {
	branches := map[string]string{}
	for ref, commit := range commits {
		branches[strings.TrimPrefix(ref, s.trackingOn(remote, "refs/heads/"))] = commit
	}
	return branches
}

// fetchRefs fetches refs or patterns of them, whole even in a partial clone,
// and returns the commit of each tracking ref.
func (s *Store) fetchRefs(ctx context.Context, remote string, refs []string) (map[string]string, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	args := []string{"fetch", "--quiet", "--no-tags", "--prune", "--no-prune-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", "--refmap="}
	if s.partial() {
		args = append(args, "--no-filter")
	}
	var refspecs, tracking []string
	for _, ref := range refs {
		refspecs = append(refspecs, "+"+ref+":"+s.trackingOn(remote, ref))
		tracking = append(tracking, s.trackingOn(remote, ref))
	}
	fetch := func(options ...string) (map[string]string, error) {
		if _, err := s.repo.Attended(ctx, nil, slices.Concat(args, options, []string{remote}, refspecs)...); err != nil {
			return nil, err
		}
		return s.listRefs(ctx, tracking...)
	}
	commits, err := fetch()
	if err != nil && strings.Contains(err.Error(), "cannot lock ref") { // another fetch moved it, or was killed
		for _, name := range lockedRef().FindAllStringSubmatch(err.Error(), -1) {
			s.clearLock(ctx, name[1])
		}
		commits, err = fetch()
	}
	if len(commits) > 0 && s.partial() && s.lacksObjects(ctx, slices.Collect(maps.Values(commits))...) {
		return fetch("--refetch")
	}
	return commits, err
}

var lockedRef = text.Pattern(`cannot lock ref '(refs/[^']+)'`)

func (s *Store) partial() bool { return s.repo.Config("remote."+s.Remote()+".promisor") != "" }

func (s *Store) lacksObjects(ctx context.Context, revisions ...string) bool {
	out, err := s.repo.Run(ctx, slices.Concat([]string{"rev-list", "--objects", "--no-object-names", "--missing=print"}, revisions, []string{"--"})...)
	return err != nil || strings.Contains(out, "?")
}
