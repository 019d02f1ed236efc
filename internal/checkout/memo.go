package checkout

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// A memo keeps what git said of names at the last few commits that were checked
// out, so that a hook need not ask. Names are hashed, as some are from private notes.
type memo struct {
	dir     local.Dir
	pages   []memoPage // that of this commit first
	changed bool
}

type memoPage struct {
	Commit    string
	Presences map[format.ID]presence
}

const memoFile, memoVersion = "names", 1

func (c *Checker) loadMemo() *memo {
	const mostPages = 4 // for as many worktrees
	m := &memo{dir: local.Of(c.repo)}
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

func (m *memo) now(key string) (presence, bool) {
	p, known := m.pages[0].Presences[format.KeyID(key)]
	return p, known
}

// earlier returns the latest answer at another commit.
func (m *memo) earlier(key string) (presence, bool) {
	for _, page := range m.pages[1:] {
		if p, known := page.Presences[format.KeyID(key)]; known {
			return p, true
		}
	}
	return presence{}, false
}

func (m *memo) put(key string, p presence) {
	old, known := m.now(key)
	m.changed = m.changed || !known || old != p
	m.pages[0].Presences[format.KeyID(key)] = p
}

// saveMemo is best effort: where nothing can be written, git is asked again.
func (c *Checker) saveMemo() {
	if m := c.memo(); m.changed && !c.hurried && c.ctx.Err() == nil {
		_ = m.dir.Save(memoFile, memoVersion, m.pages)
		m.changed = false
	}
}
