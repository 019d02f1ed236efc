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
// knowledge.remote, or else the only one, or else origin. It need not exist.
func (s *Store) Remote() string {
	if name := s.repo.Config("knowledge.remote"); name != "" {
		return name
	}
	if s.hasRemote("origin") {
		return "origin"
	}
	if names := s.remotes(); len(names) == 1 {
		return names[0]
	}
	return "origin"
}

// reviewRemote returns the remote that proposals go to: knowledge.reviewRemote,
// or else the fork that git pushes to. Knowledge that has a remote of its own stays there.
func (s *Store) reviewRemote() string {
	name := s.repo.Config("knowledge.reviewremote")
	if fork := s.repo.Config("remote.pushdefault"); s.repo.Config("knowledge.remote") == "" && s.hasRemote(fork) {
		name = cmp.Or(name, fork)
	}
	return cmp.Or(name, s.Remote())
}

func (s *Store) remotes() (names []string) {
	for _, key := range s.repo.ConfigKeys("remote.") {
		if name, ok := strings.CutSuffix(strings.TrimPrefix(key, "remote."), ".url"); ok {
			names = append(names, name)
		}
	}
	return names
}

func (s *Store) hasRemote(name string) bool {
	return s.repo.Config("remote."+name+".url") != "" && !strings.HasPrefix(name, "-")
}

// Elsewhere returns the other remotes from which git has fetched knowledge, such as a fork's upstream.
func (s *Store) Elsewhere() []string {
	return slices.DeleteFunc(s.remotes(), func(name string) bool {
		commit, _ := s.resolve(s.trackingOn(name, s.ref))
		return name == s.Remote() || commit == "" || s.checkFormat(name, commit) != nil
	})
}

// tracking returns the ref that holds the remote's ref as last fetched. For a
// branch that is where git keeps it, so an ordinary fetch or push counts too.
func (s *Store) tracking(ref string) string { return s.trackingOn(s.Remote(), ref) }

func (s *Store) trackingOn(remote, ref string) string {
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return "refs/remotes/" + remote + "/" + branch
	}
	return s.bookmarkOn(remote, "fetched")
}

// Bookmarks are refs of our own. Without them merges fall back on git's history.
const (
	mergedMark   = "merged"   // the remote's commit that the ref was last moved onto
	proposedMark = "proposed" // that commit, with the changes last proposed
)

func (s *Store) bookmark(name string) string { return s.bookmarkOn(s.Remote(), name) }

func (s *Store) bookmarkOn(remote, name string) string {
	return "refs/knowledge-sync/" + remote + "/" + strings.TrimPrefix(s.ref, "refs/") + "/" + name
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
	switch {
	case s.hasRemote(s.Remote()):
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
	own       map[string]string // the same on the remote that this user's proposals go to
}

// fetch brings the tracking refs of the remote's ref, and of the proposals to it, up to date.
func (s *Store) fetch(ctx context.Context) (f fetched, err error) {
	if err := s.checkRemote(); err != nil {
		return f, err
	}
	commits, err := s.fetchRefs(ctx, s.Remote(), append(s.reviewRefs(), s.ref))
	if err != nil && strings.Contains(err.Error(), "couldn't find remote ref") {
		commits, err = s.fetchRefs(ctx, s.Remote(), s.reviewRefs())
		err = errors.Join(err, s.note(ctx, s.tracking(s.ref), ""))
	}
	if err != nil {
		return f, hint.With(fmt.Errorf("fetch %s from %s: %w", s.ref, s.Remote(), err), "check that `git ls-remote %s` works; nothing here has changed", s.Remote())
	}
	f.tip = commits[s.tracking(s.ref)]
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
