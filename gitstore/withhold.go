package gitstore

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// phrases holds runs of words, as sketched, that no prompt or answer is stored
// with: a prompt may well say the same as a finding that was rejected.
type phrases map[int]map[string]bool // by their number of words

// add takes the runs that tell a claim: any two thirds of it, but at least four words, or all.
func (p phrases) add(claim format.Sketch) {
	words := claim.Words()
	n := min(len(words), max(4, (2*len(words)+2)/3))
	if p[n] == nil && n > 0 {
		p[n] = map[string]bool{}
	}
	for i := 0; n > 0 && i+n <= len(words); i++ {
		p[n][strings.Join(words[i:i+n], "")] = true
	}
}

func (p phrases) in(text string) bool {
	if len(p) == 0 {
		return false
	}
	words := format.NewSketch(text).Words()
	all := strings.Join(words, "")
	for n, runs := range p {
		for i := 0; i+n <= len(words); i++ {
			if width := len(words[0]); runs[all[i*width:(i+n)*width]] {
				return true
			}
		}
	}
	return false
}

// withhold drops the task and the slices that hold any of the phrases, and reports whether there were any.
func (p phrases) withhold(s *format.Session) (changed bool) {
	kept := slices.DeleteFunc(slices.Clone(s.Slices), func(slice format.Slice) bool { return p.in(slice.Content) })
	changed = len(kept) < len(s.Slices)
	// The task is the start of the first prompt, and may end within the claim.
	if p.in(s.Task) || changed && p.in(s.Slices[0].Content) {
		s.Task = ""
		changed = true
	}
	s.Slices = kept
	return changed
}

// withoutRejected returns a record without the words of rejected claims.
func (c *Change) withoutRejected(s *format.Session) (*format.Session, error) {
	const fewestWords = 3 // fewer are in many a prompt by chance
	if c.rejectedPhrases == nil {
		c.rejectedPhrases = phrases{}
		for id := range c.markers {
			if c.Has(id) {
				continue
			}
			sketch, err := c.sketch(id)
			if err != nil {
				return nil, err
			}
			if len(sketch.Words()) >= fewestWords {
				c.rejectedPhrases.add(sketch)
			}
		}
	}
	record := *s
	c.rejectedPhrases.withhold(&record)
	return &record, nil
}

// withholdForgotten takes the words of the findings that this change forgets
// out of the unshared session records.
func (c *Change) withholdForgotten() error {
	forgotten := phrases{}
	for id := range c.forgotten {
		if f, err := c.Finding(id); err == nil {
			first, err := c.sketch(id)
			if err != nil {
				return err
			}
			forgotten.add(first)
			forgotten.add(format.NewSketch(f.Content))
		}
	}
	base, err := c.unsharedSince(c.ctx)
	if err != nil || len(forgotten) == 0 {
		return err
	}
	changes, err := c.store.compare(c.ctx, base, c.Tip)
	if err != nil {
		return err
	}
	for _, change := range changes {
		id := format.PathID(change.path)
		if !change.to.exists() || !readable(c.sessions[id]) || c.forgotten[id] {
			continue
		}
		record, err := c.Session(c.sessions[id][0].Session.Name)
		if err != nil {
			return err
		}
		if forgotten.withhold(record) {
			c.forgotten[id] = true
			if _, err := c.PutSession(record); err != nil {
				return err
			}
		}
	}
	return nil
}
