package gitstore

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// authorship tells the files that this clone wrote. It holds hashes, as a path has a finding's first words.
type authorship map[format.ID]bool

// authorshipFile stands in for the entries of the reflog that a scrub has dropped.
const authorshipFile, authorshipVersion = "written", 1

func fileKey(path string, at entry) format.ID {
	return format.KeyID(fmt.Sprint(path, at.mode, at.blob))
}

func (a authorship) created(path string) bool { return a[format.KeyID(path)] }

func (a authorship) wrote(path string, at entry) bool { return a[fileKey(path, at)] }

// readAuthorship goes by the ref's reflog. What that no longer shows counts as received.
func (s *Store) readAuthorship(ctx context.Context) (authorship, error) {
	steps, err := s.steps(ctx, s.ref)
	if err != nil {
		return nil, err
	}
	var pairs strings.Builder
	for i, st := range steps {
		switch {
		case st.wrote() && i+1 < len(steps):
			fmt.Fprintln(&pairs, st.commit, steps[i+1].commit)
		case st.wrote():
			fmt.Fprintln(&pairs, st.commit)
		}
	}
	out, err := s.repo.Feed(ctx, strings.NewReader(pairs.String()), append([]string{"diff-tree", "--stdin", "--root", "--no-commit-id"}, rawDiff...)...)
	if err != nil {
		return nil, err
	}
	changes, _, err := s.parseChanges(strings.Split(out, "\x00"))
	a, _ := local.Load[authorship](local.Of(s.repo), authorshipFile, authorshipVersion)
	if a == nil {
		a = authorship{}
	}
	for _, c := range changes {
		if !c.from.exists() {
			a[format.KeyID(c.path)] = true
		}
		a[fileKey(c.path, c.to)] = true
	}
	return a, err
}

// keepAuthorship saves what the reflog tells of it.
func (s *Store) keepAuthorship(ctx context.Context) error {
	a, err := s.readAuthorship(ctx)
	if err != nil {
		return err
	}
	return local.Of(s.repo).Save(authorshipFile, authorshipVersion, a)
}
