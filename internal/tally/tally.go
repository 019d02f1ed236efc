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
	families [][]*format.Session // by root, oldest first
	claims   map[format.ID]*claim
}

type claim struct {
	sources  []string // one session of each root, oldest first
	failures int      // roots that spoke against it after the last that bore it out
	counted  int      // how many families had been counted when one last mentioned it
}

// New counts the records, which must be oldest first.
func New(sessions []*format.Session) *Tally { return count(sessions, map[format.ID]*claim{}, true) }

// Of is like [New], but counts only some claims, which is faster.
func Of(sessions []*format.Session, ids ...format.ID) *Tally {
	claims := map[format.ID]*claim{}
	for _, id := range ids {
		claims[id] = new(claim)
	}
	return count(sessions, claims, false)
}

func count(sessions []*format.Session, claims map[format.ID]*claim, all bool) *Tally {
	t := &Tally{claims: claims}
	t.families = make([][]*format.Session, 0, len(sessions))
	numbers := map[string]int{} // by root, of the few families of several: one more than their number
	for _, s := range sessions {
		if s.Root != "" {
			numbers[s.Root] = 0
		}
	}
	for i, s := range sessions {
		n, several := numbers[s.Source()]
		if n > 0 {
			t.families[n-1] = append(t.families[n-1], s)
			continue
		}
		t.families = append(t.families, sessions[i:i+1:i+1])
		if several {
			numbers[s.Source()] = len(t.families)
		}
	}
	for n := range t.families {
		t.add(n, false, all)
		t.add(n, true, all)
	}
	return t
}

// add counts the observations of a family that bear a claim out, or those that do not.
func (t *Tally) add(family int, failed, all bool) {
	for _, s := range t.families[family] {
		for _, o := range s.Observed {
			if o.Failed != failed {
				continue
			}
			c := t.claims[o.ID]
			if c == nil && all {
				c = new(claim)
				t.claims[o.ID] = c
			}
			if c == nil || c.counted > family {
				continue
			}
			c.counted = family + 1
			if failed {
				c.failures++
			} else {
				c.sources = append(c.sources, s.Name)
				c.failures = 0
			}
		}
	}
}

// Total returns the number of sources in all.
func (t *Tally) Total() int { return len(t.families) }

// Edits returns the number of sources that edited all of the files.
func (t *Tally) Edits(files ...string) (n int) {
	for _, family := range t.families {
		untouched := func(file string) bool {
			return !slices.ContainsFunc(family, func(s *format.Session) bool { return slices.Contains(s.Files, file) })
		}
		if !slices.ContainsFunc(files, untouched) {
			n++
		}
	}
	return n
}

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
	if c == nil || c.counted == 0 {
		return f.Confidence
	}
	const ceiling = 0.99
	raised := min(ceiling, 1-(1-f.Confidence)*math.Pow(0.9, float64(max(len(c.sources)-1, 0))))
	return math.Round(100*max(raised, f.Confidence)*math.Pow(0.75, float64(c.failures))) / 100
}

// Retired reports whether later sessions have spoken against a finding until it is more likely wrong than right.
func (t *Tally) Retired(f *format.Finding) bool {
	c := t.claims[f.ID]
	return c != nil && c.failures > 0 && t.Confidence(f) < 0.5
}
