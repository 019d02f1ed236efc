package index

import (
	"maps"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Of returns an index, in memory, of the given findings and records. It has no
// checkout or remote, so nothing in it is stale or shared.
func Of(findings []*format.Finding, sessions []*format.Session) (*Index, error) {
	from := memory{map[format.ID]*format.Finding{}, map[string]*format.Session{}}
	for _, f := range findings {
		from.findings[f.ID] = f
	}
	for _, s := range sessions {
		from.sessions[s.Name] = s
	}
	ix := new(Index)
	return ix, ix.inMemory(from)
}

type memory struct {
	findings map[format.ID]*format.Finding
	sessions map[string]*format.Session
}

func (m memory) Findings() []format.ID                         { return slices.Sorted(maps.Keys(m.findings)) }
func (m memory) Finding(id format.ID) (*format.Finding, error) { return m.findings[id], nil }
func (m memory) Superseded(format.ID) bool                     { return false }
func (m memory) Session(name string) (*format.Session, error)  { return m.sessions[name], nil }
func (m memory) Sessions() []*format.Session {
	return slices.SortedFunc(maps.Values(m.sessions), format.CompareSessions)
}

func (m memory) Contradictions(format.ID) []format.ID { return nil }
