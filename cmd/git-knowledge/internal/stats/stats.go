// Package stats counts what failures have cost, and what became of the knowledge
// that was handed to agents. [Of] returns both, from the archive, the ref's
// records and the ledger. It never guesses at what was saved.
package stats

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/ledger"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Report is all that is counted in a period.
type Report struct {
	Sessions int         `json:"sessions"`
	First    format.Date `json:"first,omitempty"` // the days on which they started
	Last     format.Date `json:"last,omitempty"`

	Repeated Repeated   `json:"repeated"`
	Failures []*Failure `json:"failures"` // those that came back, costliest first
	Weeks    []*Week    `json:"weeks"`    // those in which anything happened, in order

	Handed   Handed `json:"handed"`
	Cures    Cures  `json:"cures"`
	Findings []*Use `json:"findings"` // the most handed first
}

// Week is seven days from a Monday, in UTC.
type Week struct {
	Monday   format.Date `json:"week"`
	Sessions int         `json:"sessions"`
	Cost
	Handed int `json:"handed"`
	Tokens int `json:"tokens"`
}

// Period is a range of days, both included. Either end may be open.
type Period struct{ Since, Until format.Date }

func (p Period) holds(t time.Time) bool {
	day := format.DateOf(t)
	return day >= p.Since && (p.Until == "" || day != "" && day <= p.Until)
}

// Of counts a period. A failure is a repeat there even if it was first met before.
func Of(ctx context.Context, store *gitstore.Store, ix *index.Index, period Period, progress func(done, total int)) (*Report, error) {
	findings, err := ix.List(ctx, index.Filter{})
	if err != nil {
		return nil, err
	}
	p, err := gather(ctx, store, ix, findings, progress)
	if err != nil {
		return nil, err
	}
	entries, err := ledger.Read(local.Of(store.Repo()))
	if err != nil {
		return nil, err
	}
	return count(p, findings, entries, period), nil
}

type counter struct {
	*past
	Report
	period   Period
	weeks    map[format.Date]*Week
	failures map[key]*Failure
}

func count(p *past, findings []*index.Finding, entries []ledger.Entry, period Period) *Report {
	c := &counter{past: p, period: period, weeks: map[format.Date]*Week{}, failures: map[key]*Failure{}}
	for name, s := range p.sessions {
		if s.source != name && p.sessions[s.source] != nil || !period.holds(s.started) {
			continue // a fork or a subagent counts with its root
		}
		c.Sessions++
		c.week(s.started).Sessions++
		if day := format.DateOf(s.started); format.Datable(s.started) {
			c.First, c.Last = min(cmp.Or(c.First, day), day), max(c.Last, day)
		}
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e ledger.Entry) bool { return !period.holds(e.Time) })
	c.countRepeats()
	c.countHanded(entries, findings)
	c.countWarnings(entries)
	c.countCures(entries)
	c.Weeks = sorted(c.weeks, func(a, b *Week) int { return cmp.Compare(a.Monday, b.Monday) })
	return &c.Report
}

// week returns the week of a moment. That of one without a date is in no report.
func (c *counter) week(t time.Time) *Week {
	if !format.Datable(t) {
		return new(Week)
	}
	monday := format.DateOf(Monday(t))
	if c.weeks[monday] == nil {
		c.weeks[monday] = &Week{Monday: monday}
	}
	return c.weeks[monday]
}

// Monday returns the same time on the first day of its week.
func Monday(t time.Time) time.Time {
	t = t.UTC()
	return t.AddDate(0, 0, -(int(t.Weekday())+6)%7)
}

// sorted never returns nil, which JSON would give as null.
func sorted[K comparable, V any](all map[K]V, compare func(a, b V) int) []V {
	return append([]V{}, slices.SortedFunc(maps.Values(all), compare)...)
}
