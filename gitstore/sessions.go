package gitstore

import (
	"context"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// SessionsWhere reads the whole records of the sessions that keep accepts,
// latest first. keep sees them as [Catalog.Sessions] returns them.
func (c *Catalog) SessionsWhere(keep func(*format.Session) bool) ([]*format.Session, error) {
	found := []*format.Session{}
	for _, brief := range slices.Backward(c.Sessions()) {
		if !keep(brief) {
			continue
		}
		s, err := c.Session(brief.Name)
		if err != nil {
			return nil, err
		}
		found = append(found, s)
	}
	return found, nil
}

// SessionsNamed returns the sessions whose name, with or without its agent,
// starts with prefix; or only the one that it names in full.
func (c *Catalog) SessionsNamed(prefix string) ([]*format.Session, error) {
	found, err := c.SessionsWhere(func(s *format.Session) bool { return namesSession(prefix, s.Name) })
	if i := slices.IndexFunc(found, func(s *format.Session) bool { return strings.HasSuffix("/"+s.Name, "/"+prefix) }); i >= 0 {
		found = found[i : i+1]
	}
	return found, err
}

func namesSession(prefix, name string) bool {
	_, id, _ := strings.Cut(name, "/")
	return prefix != "" && (strings.HasPrefix(id, prefix) || strings.Contains(prefix, "/") && strings.HasPrefix(name, prefix))
}

// SessionsBehind returns the sessions that led to a commit, given in any way
// that git understands or by the id that a session printed. commit is the full
// id, or empty if this clone has no such commit.
func (c *Catalog) SessionsBehind(ctx context.Context, revision string) (commit string, sessions []*format.Session, err error) {
	commit, _ = c.store.repo.Run(ctx, "rev-parse", "-q", "--verify", "--end-of-options", revision+"^{commit}")
	id := commit
	if id == "" {
		id = strings.ToLower(revision)
	}
	const shortest = 4
	sessions, err = c.SessionsWhere(func(s *format.Session) bool {
		return slices.ContainsFunc(s.Commits, func(linked string) bool {
			return min(len(id), len(linked)) >= shortest && (strings.HasPrefix(linked, id) || strings.HasPrefix(id, linked))
		})
	})
	return commit, sessions, err
}
