package stats

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/ledger"
)

// Handed sums up what the hooks, inject and MCP gave to agents in this clone.
type Handed struct {
	First    time.Time `json:"first,omitzero"`
	Last     time.Time `json:"last,omitzero"`
	Times    int       `json:"times"`
	Tokens   int       `json:"tokens"`   // an estimate
	Sessions int       `json:"sessions"` // that hooks answered
	By       []*Share  `json:"by"`       // the most tokens first
}

// Share is what was handed over on one kind of occasion, in one way.
type Share struct {
	Occasion ledger.Occasion `json:"occasion"`
	Via      ledger.Channel  `json:"via"`
	Times    int             `json:"times"`
	Tokens   int             `json:"tokens"`
}

// Use says how often a finding was handed over.
type Use struct {
	ID      format.ID   `json:"id"`
	Content string      `json:"content"`
	Times   int         `json:"times"`
	Last    format.Date `json:"last,omitempty"`
	Held    string      `json:"held,omitempty"` // why it is not told unasked
}

// tokens counts as a budget does.
func tokens(bytes int) int { return (bytes + 2) / 3 }

func (c *counter) countHanded(entries []ledger.Entry, findings []*index.Finding) {
	uses := map[format.ID]*Use{}
	for _, f := range findings {
		uses[f.ID] = &Use{ID: f.ID, Content: f.Content, Held: c.held(f)}
	}
	h, shares, sessions := &c.Handed, map[Share]*Share{}, map[string]bool{}
	for _, e := range entries {
		kind := Share{Occasion: e.Occasion, Via: e.Via}
		shares[kind] = cmp.Or(shares[kind], &kind)
		share, week, size := shares[kind], c.week(e.Time), tokens(e.Bytes)
		h.First, h.Last, h.Times, h.Tokens = entries[0].Time, e.Time, h.Times+1, h.Tokens+size
		share.Times, share.Tokens = share.Times+1, share.Tokens+size
		week.Handed, week.Tokens = week.Handed+1, week.Tokens+size
		if e.Session != "" {
			sessions[e.Session] = true
		}
		for _, id := range e.IDs {
			if use := uses[id]; use != nil {
				use.Times, use.Last = use.Times+1, format.DateOf(e.Time)
			}
		}
	}
	h.Sessions = len(sessions)
	h.By = sorted(shares, func(a, b *Share) int {
		return cmp.Or(b.Tokens-a.Tokens, cmp.Compare(a.Occasion, b.Occasion), cmp.Compare(a.Via, b.Via))
	})
	c.Findings = sorted(uses, func(a, b *Use) int { return cmp.Or(b.Times-a.Times, cmp.Compare(a.ID, b.ID)) })
}

func (c *counter) held(f *index.Finding) string {
	switch {
	case f.Stale:
		return "stale"
	case len(f.ContradictedBy) > 0:
		return "contradicted"
	case !f.Sound():
		return "weakly supported"
	case c.keptOnly && !f.Trust.ByPerson():
		return "not kept by a person"
	case f.StatedIn != "":
		return "stated in " + f.StatedIn
	}
	return ""
}

// countWarnings counts the sessions that had a failure's finding before they met it, and those that then did.
func (c *counter) countWarnings(entries []ledger.Entry) {
	type warning struct {
		*session
		key
	}
	counted := map[warning]bool{}
	for _, e := range entries {
		s := c.sessions[e.Session]
		if s == nil || !s.archived || e.Occasion == ledger.Failure {
			continue
		}
		for _, id := range e.IDs {
			w := warning{s, key{finding: id}}
			f := c.failures[w.key]
			if f == nil || counted[w] {
				continue
			}
			counted[w] = true
			first := slices.IndexFunc(s.meetings, func(m *meeting) bool { return m.key == w.key })
			switch {
			case first < 0:
				f.Warned++
			case !s.meetings[first].Time.Before(e.Time):
				f.Warned++
				f.MetAnyway++
			}
		}
	}
}
