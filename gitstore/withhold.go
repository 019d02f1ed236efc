package gitstore

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// withhold drops the task and the slices that hold any of the phrases, and reports whether there were any.
func withhold(s *format.Session, p *format.Phrases) (changed bool) {
	kept := slices.DeleteFunc(slices.Clone(s.Slices), func(slice format.Slice) bool { return p.In(slice.Content) })
	changed = len(kept) < len(s.Slices)
	// The task is the start of the first prompt, and may end within the claim.
	if p.In(s.Task) || changed && p.In(s.Slices[0].Content) {
		s.Task, changed = "", true
	}
	s.Slices = kept
	return changed
}

// withoutRejected returns a record without the words of rejected claims.
func (c *Change) withoutRejected(s *format.Session) (*format.Session, error) {
	if c.rejectedPhrases == nil {
		rejections, err := c.Rejections()
		if err != nil {
			return nil, err
		}
		c.rejectedPhrases = &rejections.Phrases
	}
	record := *s
	withhold(&record, c.rejectedPhrases)
	return &record, nil
}

// withholdForgotten takes the words of the findings that this change forgets
// out of the unshared session records.
func (c *Change) withholdForgotten() error {
	var forgotten format.Phrases
	for id := range c.forgotten {
		if f, err := c.Finding(id); err == nil {
			first, err := c.sketch(id)
			if err != nil {
				return err
			}
			forgotten.Add(first)
			forgotten.Add(format.NewSketch(f.Content))
		}
	}
	base, err := c.unsharedSince(c.ctx)
	if err != nil || forgotten.Empty() {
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
		changed := withhold(record, &forgotten)
		if changed {
			c.forgotten[id] = true
			if _, err := c.PutSession(record); err != nil {
				return err
			}
		}
	}
	return nil
}
