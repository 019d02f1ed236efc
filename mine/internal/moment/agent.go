package moment

import (
	"slices"
	"sync"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// lessonsIn returns the causes and decisions in a plan, an answer or a remark.
func (f *finder) lessonsIn(m message) (found []Moment) {
	if !f.actedOn(m) {
		return nil
	}
	wanted := tells
	if m.Role == archive.Remark {
		wanted = tellsInRemark
	}
	blocks := blocksOf(m.Text, false)
	for i, b := range blocks {
		// Sentences are costly, and most paragraphs have none that matters.
		if !wanted(b.text) {
			continue
		}
		all := b.sentences()
		if i+1 < len(blocks) && remedyLabel().MatchString(blocks[i+1].text) {
			all = append(all, blocks[i+1].sentences()...)
		}
		if moment, ok := f.best(m, all); ok {
			found = append(found, moment)
		}
	}
	return found
}

// telling are the cues of which a lesson has at least one.
const telling = cue.Behaves | cue.Limits | cue.Diagnoses | cue.Chooses | cue.Insists | cue.Binds

var tells, tellsInRemark = cue.AnyOf(telling), cue.AnyOf(cue.Behaves | cue.Limits | cue.Insists)

// actedOn reports whether files were changed for the request in which something was said,
// or for the next. What is only talked about was never put to the test.
func (f *finder) actedOn(m message) bool {
	start, end, requests := m.event, m.event+1, 2
	if m.Role == archive.Answer {
		for start > 0 && !asks(f.Events[start]) {
			start--
		}
	}
	for ; end < len(f.Events); end++ {
		if asks(f.Events[end]) {
			requests--
		}
		if requests == 0 {
			break
		}
	}
	return slices.ContainsFunc(f.Events[start:end], func(e transcript.Event) bool {
		return e.Kind == transcript.Edit && e.Status != transcript.Failed && e.Status != transcript.Refused
	})
}

func asks(e transcript.Event) bool { return e.Kind == transcript.Prompt && e.Thread == "" && !e.Aside }

// hardWon reports whether a remark came after many commands had failed for the same request.
// An answer or a commit comes after all of the work, whatever it says.
func (f *finder) hardWon(m message) bool {
	const many = 8
	failed := 0
	for i := m.event; i >= 0 && !asks(f.Events[i]); i-- {
		if e := &f.Events[i]; e.Kind == transcript.Shell && e.Status == transcript.Failed {
			failed++
		}
	}
	return m.Role == archive.Remark && failed >= many
}

// weigh puts any firm wording of a lesson before any slight one.
func weigh(weight int, firm bool) int {
	const heaviest = 10
	if firm {
		return weight + heaviest
	}
	return weight
}

// best returns the weightiest lesson in a paragraph.
func (f *finder) best(m message, all []sentence) (best Moment, ok bool) {
	role := m.Role
	var around cue.Cue
	for _, s := range all {
		around |= s.cues
	}
	for i, s := range all {
		if !s.has(telling) {
			continue
		}
		s = s.withoutAnnouncement()
		if !s.lasts() {
			continue
		}
		p, whole := passageAt(slices.Concat(all[:i], []sentence{s}, all[i+1:]), i, role)
		if !whole {
			continue
		}
		c := claim{sentence: s, passage: p, role: role, around: around, named: namesCode(p.String())}
		c.point, c.grounds = s.reasoning()
		c.foreignClause = sync.OnceValue(func() int { return f.foreignClause(s) })
		for _, shape := range shapes {
			if !shape.fits(c) {
				continue
			}
			firm := shape.firm(c) || c.named && f.hardWon(m)
			if weight := weigh(shape.weight+roleWeights[role], firm); weight > best.Weight {
				best = Moment{Kind: shape.kind, Text: p.String(), Claim: s.text, Quote: s.raw, Sure: true, Slight: !firm, Weight: weight}
			}
		}
	}
	return best, best.Weight > 0
}

// lasts reports whether a sentence is a plain statement that is not tied to its session.
func (s sentence) lasts() bool {
	return !s.asks() && !s.has(cue.Speaks|cue.Hedges|cue.Passing|cue.Checks|cue.Excuses|cue.Intends) && !leadsIn(s.text) && !local().MatchString(s.bare)
}

var (
	// local is a reference that means nothing outside its session.
	local       = text.Pattern(`(?i)#\d|\b(?:lines?|steps?|phases?|parts?|fix|options?|sections?|tasks?) \d|^[A-E][.)] |\bhere\b|[✓✅❌⚠]`)
	remedyLabel = text.Pattern(`^\**(?:The )?(?:[Ff]ix|Solution)\**:`)
)
