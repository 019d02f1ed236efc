// Package tally counts the sessions behind each claim. A session, its forks
// and its subagents count as one source.
package tally

import (
	"math"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Tally holds the counts over a set of session records.
type Tally struct {
	claims map[format.ID]*claim
	edits  map[string]int
	total  int
}

type claim struct {
	sources  []string // one session of each root, oldest first
	failures int      // roots that spoke against it after the last that bore it out
}

// New counts the records, which must be oldest first.
func New(sessions []*format.Session) *Tally {
	t := &Tally{claims: map[format.ID]*claim{}, edits: map[string]int{}}
	var order []string
	families := map[string][]*format.Session{}
	for _, s := range sessions {
		if families[s.Source()] == nil {
			order = append(order, s.Source())
		}
		families[s.Source()] = append(families[s.Source()], s)
	}
	for _, root := range order {
		t.add(families[root])
	}
	return t
}

func (t *Tally) add(family []*format.Session) {
	t.total++
	counted := map[string]bool{}
	for _, failed := range []bool{false, true} {
		for _, s := range family {
			for _, o := range s.Observed {
				if o.Failed != failed || counted[string(o.ID)] {
					continue
				}
				counted[string(o.ID)] = true
				c := t.claims[o.ID]
				if c == nil {
					c = new(claim)
					t.claims[o.ID] = c
				}
				if c.failures++; !failed {
					c.sources, c.failures = append(c.sources, s.Name), 0
				}
			}
		}
	}
	clear(counted)
	for _, s := range family {
		for _, file := range s.Files {
			if !counted[file] {
				counted[file] = true
				t.edits[file]++
			}
		}
	}
}

// Total returns the number of sources in all.
func (t *Tally) Total() int { return t.total }

// Edits returns the number of sources that edited a file.
func (t *Tally) Edits(file string) int { return t.edits[file] }

// Support returns the number of sources that saw a claim.
func (t *Tally) Support(id format.ID) int { return len(t.Sources(id)) }

// Sources names the sessions that saw a claim, oldest first.
func (t *Tally) Sources(id format.ID) []string {
	if c := t.claims[id]; c != nil {
		return slices.Clip(c.sources)
	}
	return nil
}

// Confidence returns the figure to show for a finding. Each source after the
// first removes a tenth of the remaining doubt, and each later session in which
// the claim failed takes a quarter off the result.
func (t *Tally) Confidence(f *format.Finding) float64 {
	c := t.claims[f.ID]
	if c == nil {
		return f.Confidence
	}
	const ceiling = 0.99
	raised := min(ceiling, 1-(1-f.Confidence)*math.Pow(0.9, float64(max(len(c.sources)-1, 0))))
	return math.Round(100*max(raised, f.Confidence)*math.Pow(0.75, float64(c.failures))) / 100
}
