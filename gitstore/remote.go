package gitstore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Remote returns the name of the remote that knowledge is shared with:
// knowledge.remote, origin, the only one, or the one that all branches follow. It need not exist.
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
	if names := s.followed(); len(names) == 1 {
		return names[0]
	}
	return "origin"
}

// followed returns the remotes that are the upstream of some branch.
func (s *Store) followed() (names []string) {
	for _, key := range s.repo.ConfigKeys("branch.") {
		if name := s.repo.Config(key); strings.HasSuffix(key, ".remote") && s.hasRemote(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// follow makes the remote's branch the upstream of ours, as git would have if it had created that.
func (s *Store) follow(ctx context.Context) {
	branch, isBranch := strings.CutPrefix(s.ref, "refs/heads/")
	if wanted, err := s.repo.ConfigBool("branch.autosetupmerge", true); !isBranch || !wanted && err == nil || !s.hasRemote(s.Remote()) {
		return
	}
	// Nothing of ours depends on it, and the next merge tries again.
	if s.repo.SetConfig(ctx, "branch."+branch+".remote", s.Remote()) == nil {
		_ = s.repo.SetConfig(ctx, "branch."+branch+".merge", s.ref)
	}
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
