package checkout

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// A memo keeps what git said of names at the last few commits that were checked
// out, so that a hook need not ask, and others ask only about the commits since.
// Names are hashed, as some are from private notes.
type memo struct {
	dir     local.Dir
	pages   []memoPage // that of this commit first
	changed bool
}

type memoPage struct {
	Commit    string
	Surveyed  bool
	Presences map[format.ID]presence
}

const memoFile, memoVersion = "names", 2

func (c *Checker) memo() *memo {
	if c.loaded != nil {
		return c.loaded
	}
	const mostPages = 4 // for as many worktrees
	m := &memo{dir: local.Of(c.repo)}
	c.loaded = m
	head, _ := c.repo.Run(c.ctx, "rev-parse", "--quiet", "--verify", "HEAD") // there may be no commit yet
	m.pages, _ = local.Load[[]memoPage](m.dir, memoFile, memoVersion)
	own := memoPage{Commit: head, Presences: map[format.ID]presence{}}
	if i := slices.IndexFunc(m.pages, func(p memoPage) bool { return p.Commit == head && p.Presences != nil }); i >= 0 {
		own = m.pages[i]
		m.pages = slices.Delete(m.pages, i, i+1)
	}
	m.pages = append([]memoPage{own}, m.pages[:min(len(m.pages), mostPages-1)]...)
	return m
}

func (m *memo) commit() string { return m.pages[0].Commit }

func (m *memo) now(key string) (presence, bool) {
	p, known := m.pages[0].Presences[format.KeyID(key)]
	return p, known
}

// latest returns the last answer that there was, and the commit at which it was given.
func (m *memo) latest(key string) (p presence, commit string) {
	id := format.KeyID(key)
	for _, page := range m.pages {
		if p := page.Presences[id]; p.Standing != unknown {
			return p, page.Commit
		}
	}
	return presence{}, ""
}

// bySince groups what is sought in the history by the commit up to which that
// was searched for it before, or "".
func bySince[T any](m *memo, sought []T, key func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, item := range sought {
		p, since := m.latest(key(item))
		if p.Standing == present {
			since = ""
		}
		groups[since] = append(groups[since], item)
	}
	return groups
}

func (m *memo) put(key string, p presence) {
	old, known := m.now(key)
	m.changed = m.changed || !known || old != p
	m.pages[0].Presences[format.KeyID(key)] = p
}

// saveMemo is best effort: where nothing can be written, git is asked again.
func (c *Checker) saveMemo() {
	if m := c.loaded; m != nil && m.changed && c.pace != hurried && c.ctx.Err() == nil {
		_ = m.dir.Save(memoFile, memoVersion, m.pages)
		m.changed = false
	}
}

// Unprepared reports whether the checker needed answers that no survey had left for it.
func (c *Checker) Unprepared() bool { return c.loaded != nil && !c.loaded.pages[0].Surveyed }
