package index

import (
	"errors"
	"maps"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// Of returns an index, in memory, of the given findings, records and
// conversations. It has no checkout or remote, so nothing in it is stale or shared.
func Of(findings []*format.Finding, sessions []*format.Session, conversations ...*archive.Conversation) (*Index, error) {
	from := memory{map[format.ID]*format.Finding{}, map[string]*format.Session{}}
	for _, f := range findings {
		from.findings[f.ID] = f
	}
	for _, s := range sessions {
		from.sessions[s.Name] = s
	}
	ix := new(Index)
	ix.conversations.given = map[string]*archive.Conversation{}
	for _, c := range conversations {
		ix.conversations.given[c.Session] = c
	}
	return ix, errors.Join(ix.conversations.inMemory(), ix.inMemory(from))
}

// copyOf returns a conversation that its reader may change, with only one turn unless that is 0.
func copyOf(c *archive.Conversation, only int) *archive.Conversation {
	if c == nil {
		return nil
	}
	copied := &archive.Conversation{Header: c.Header}
	for _, turn := range c.Turns {
		if only == 0 || turn.Number == only {
			turn.Messages = slices.Clone(turn.Messages)
			copied.Turns = append(copied.Turns, turn)
		}
	}
	return copied
}

type memory struct {
	findings map[format.ID]*format.Finding
	sessions map[string]*format.Session
}

func (m memory) Findings() []format.ID                          { return slices.Sorted(maps.Keys(m.findings)) }
func (m memory) Finding(id format.ID) (*format.Finding, error)  { return m.findings[id], nil }
func (m memory) Superseded(format.ID) bool                      { return false }
func (m memory) Excerpted(name string) (*format.Session, error) { return m.sessions[name], nil }
func (m memory) Records() []*format.Session {
	return slices.SortedFunc(maps.Values(m.sessions), format.CompareSessions)
}

func (m memory) Approvals() (format.Approvals, error) { return nil, nil }

func (m memory) Contradictions(format.ID) []format.ID { return nil }
