package gitstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Remote returns the name of the remote that knowledge is shared with:
// knowledge.remote, or else origin. It need not exist.
func (s *Store) Remote() string { return cmp.Or(s.repo.Config("knowledge.remote"), "origin") }

// tracking returns the ref that holds the remote's ref as last fetched. For a
// branch that is where git keeps it, so an ordinary fetch or push counts too.
func (s *Store) tracking(ref string) string {
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return "refs/remotes/" + s.Remote() + "/" + branch
	}
	return s.bookmark("fetched")
}

// Bookmarks are refs of our own. Without them merges fall back on git's history.
const (
	mergedMark   = "merged"   // the remote's commit that the ref was last moved onto
	proposedMark = "proposed" // that commit, with the changes last proposed
)

func (s *Store) bookmark(name string) string {
	return "refs/knowledge-sync/" + s.Remote() + "/" + strings.TrimPrefix(s.ref, "refs/") + "/" + name
}

// remoteRef is what messages call the remote's ref.
func (s *Store) remoteRef() string {
	return s.Remote() + "'s " + strings.TrimPrefix(s.ref, "refs/heads/")
}

// Shared returns a test of whether a finding is on the remote, as of the last
// fetch or push.
func (s *Store) Shared() (func(format.ID) bool, error) {
	tip, err := s.resolve(s.tracking(s.ref))
	if err != nil {
		return nil, err
	}
	if now, _ := s.Tip(); tip == "" || now == tip { // even what was written on the forge, and has no marker yet
		return func(format.ID) bool { return tip != "" }, nil
	}
	tree, err := s.tree(tip)
	if errors.Is(err, plumbing.ErrObjectNotFound) { // a partial clone cannot tell
		return func(format.ID) bool { return false }, nil
	}
	return func(id format.ID) bool {
		_, err := tree.FindEntry(format.MarkerPath(id))
		return err == nil
	}, err
}

func (s *Store) checkRemote() error {
	name := s.Remote()
	switch {
	case s.repo.Config("remote."+name+".url") != "" && !strings.HasPrefix(name, "-"):
		return nil
	case s.repo.Config("knowledge.remote") == "":
		return hint.With(errors.New("there is no remote named origin"),
			"add one with `git remote add origin URL`, or name another with `git config knowledge.remote NAME`")
	}
	return hint.With(errors.New("knowledge.remote does not name one of this repository's remotes"),
		"add it with `git remote add NAME URL`, then run `git config knowledge.remote NAME`")
}

// fetched is what the remote holds.
type fetched struct {
	tip       string            // of its ref; "" if it has none
	proposals map[string]string // the commit of each review branch
}

// fetch brings the tracking refs of the remote's ref, and of the proposals to it, up to date.
func (s *Store) fetch(ctx context.Context) (f fetched, err error) {
	if err := s.checkRemote(); err != nil {
		return f, err
	}
	var proposals []string
	if strings.HasPrefix(s.ref, "refs/heads/") {
		proposals = []string{"refs/heads/" + s.reviewPrefix() + "*"}
	}
	commits, err := s.fetchRefs(ctx, append(proposals, s.ref))
	if err != nil && strings.Contains(err.Error(), "couldn't find remote ref") {
		commits, err = s.fetchRefs(ctx, proposals)
		err = errors.Join(err, s.note(ctx, s.tracking(s.ref), ""))
	}
	if err != nil {
		return f, hint.With(fmt.Errorf("fetch %s from %s: %w", s.ref, s.Remote(), err), "check that `git ls-remote %s` works; nothing here has changed", s.Remote())
	}
	f.proposals = map[string]string{}
	for ref, commit := range commits {
		if ref == s.tracking(s.ref) {
			f.tip = commit
		} else {
			f.proposals[strings.TrimPrefix(ref, s.tracking("refs/heads/"))] = commit
		}
	}
	return f, nil
}

// fetchRefs fetches refs or patterns of them, whole even in a partial clone,
// and returns the commit of each tracking ref.
func (s *Store) fetchRefs(ctx context.Context, refs []string) (map[string]string, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	args := []string{"fetch", "--quiet", "--no-tags", "--prune", "--no-prune-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", "--refmap="}
	if s.partial() {
		args = append(args, "--no-filter")
	}
	var refspecs, tracking []string
	for _, ref := range refs {
		refspecs = append(refspecs, "+"+ref+":"+s.tracking(ref))
		tracking = append(tracking, s.tracking(ref))
	}
	fetch := func(options ...string) (map[string]string, error) {
		if _, err := s.repo.Attended(ctx, nil, slices.Concat(args, options, []string{s.Remote()}, refspecs)...); err != nil {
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

// errDeclined means that the remote itself said no, as to a protected branch.
var errDeclined = errors.New("declined")

// send points the remote's ref at a commit, and its tracking ref too. That must
// be a fast-forward, unless options say otherwise.
func (s *Store) send(ctx context.Context, commit, ref string, opts ShareOptions, options ...string) error {
	args := append([]string{"-c", "remote." + s.Remote() + ".mirror=false", "push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no"}, options...)
	if opts.NoVerify {
		args = append(args, "--no-verify")
	}
	out, err := s.repo.Attended(ctx, nil, append(args, s.Remote(), commit+":"+ref)...)
	_, verdict, rejected := strings.Cut(out, "\t[remote rejected]")
	verdict, _, _ = strings.Cut(verdict, "\n")
	switch {
	case err == nil:
		return s.note(ctx, s.tracking(ref), commit)
	case rejected:
		return fmt.Errorf("%s %w %s%s: %w", s.Remote(), errDeclined, ref, verdict, err)
	}
	return hint.With(fmt.Errorf("send %s to %s: %w", ref, s.Remote(), err),
		"check that you may push to %s; --no-verify skips a pre-push hook. Nothing is lost", s.Remote())
}

// seal returns a commit with the tree of another on a parent, signed if the
// user signs commits. Only commands that a person runs may call it, as signing can prompt.
func (s *Store) seal(ctx context.Context, commit, parent, message string) (string, error) {
	sign, err := s.repo.ConfigBool("commit.gpgsign", false)
	if err != nil {
		return "", err
	}
	name, email := s.user()
	args := append(durable, "-c", "user.name="+name, "-c", "user.email="+email, "commit-tree", commit+"^{tree}")
	if parent != "" {
		args = append(args, "-p", parent)
	}
	if sign {
		args = append(args, "-S")
	}
	sealed, err := s.repo.Attended(ctx, strings.NewReader(withSkipCI(message)), args...)
	if err != nil && sign {
		return "", hint.With(fmt.Errorf("sign the commit: %w", err), "check that `git commit -S` works; nothing was sent")
	}
	return sealed, err
}
