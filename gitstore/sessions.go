package gitstore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// SessionsWhere reads the whole records of the sessions that keep accepts,
// latest first, with the excerpts that the archive has of them. They are for
// showing. keep sees them as [Catalog.Sessions] returns them.
func (c *Catalog) SessionsWhere(keep func(*format.Session) bool) ([]*format.Session, error) {
	rejections, err := c.Rejections()
	if err != nil {
		return nil, err
	}
	found := []*format.Session{}
	for _, brief := range slices.Backward(c.Sessions()) {
		if !keep(brief) {
			continue
		}
		s, err := c.Session(brief.Name)
		if err != nil {
			return nil, err
		}
		c.addExcerpts(s, &rejections.Phrases)
		found = append(found, s)
	}
	return found, nil
}

// SessionNamed returns the session that prefix names in full, or else the one whose
// name, with or without its agent, starts with it. It is nil if there is none, and an error if there are several.
func (c *Catalog) SessionNamed(prefix string) (*format.Session, error) {
	found, err := c.SessionsWhere(func(s *format.Session) bool { return namesSession(prefix, s.Name) })
	if err != nil || len(found) == 0 {
		return nil, err
	}
	whole := slices.IndexFunc(found, func(s *format.Session) bool { return strings.HasSuffix("/"+s.Name, "/"+prefix) })
	if whole < 0 && len(found) > 1 {
		return nil, hint.With(fmt.Errorf("%q starts %d sessions' ids, such as %s and %s", prefix, len(found), found[0].Name, found[1].Name), "give more of the id")
	}
	return found[max(whole, 0)], nil
}

func namesSession(prefix, name string) bool {
	_, id, _ := strings.Cut(name, "/")
	withAgent := strings.Contains(prefix, "/") && strings.HasPrefix(name, prefix)
	return prefix != "" && (strings.HasPrefix(id, prefix) || withAgent)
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
