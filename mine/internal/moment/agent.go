package moment

import (
	"slices"
	"strings"
	"unicode/utf8"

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
	blocks := blocksOf(m.Text, false)
	for i, b := range blocks {
		// Sentences are costly, and most paragraphs have none that matters.
		if !cue.OfLesson(b.text).Has(telling) {
			continue
		}
		all := b.sentences()
		if i+1 < len(blocks) && remedyLabel().MatchString(blocks[i+1].text) {
			all = append(all, blocks[i+1].sentences()...)
		}
		if moment, ok := f.best(m.Role, all); ok {
			found = append(found, moment)
		}
	}
	return found
}

// telling are the cues of which a lesson has at least one.
const telling = cue.Behaves | cue.Limits | cue.Diagnoses | cue.Chooses | cue.Insists | cue.Binds

// actedOn reports whether files were changed for the request in which something was
// said. What is only talked about was never put to the test.
func (f *finder) actedOn(m message) bool {
	asks := func(e transcript.Event) bool { return e.Kind == transcript.Prompt && e.Thread == "" && !e.Aside }
	start, end := m.event, m.event+1
	for start > 0 && !asks(f.Events[start]) {
		start--
	}
	for end < len(f.Events) && !asks(f.Events[end]) {
		end++
	}
	if m.Role != archive.Answer {
		start = m.event
	}
	return slices.ContainsFunc(f.Events[start:end], func(e transcript.Event) bool {
		return e.Kind == transcript.Edit && e.Status != transcript.Failed && e.Status != transcript.Refused
	})
}

// best returns the weightiest lesson in a paragraph.
func (f *finder) best(role archive.Role, all []sentence) (best Moment, ok bool) {
	var around cue.Cue
	for _, s := range all {
		around |= s.cues
	}
	for i, s := range all {
		if !s.has(telling) || !s.lasts() {
			continue
		}
		p, whole := passageAt(all, i, role)
		if !whole {
			continue
		}
		if kind, weight := f.judge(role, s, p, around); weight > best.Weight {
			best = Moment{Kind: kind, Text: p.String(), Claim: s.text, Quote: s.raw, Sure: true, Weight: weight}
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
	local = text.Pattern(`(?i)#\d|\b(?:lines?|steps?|phases?|parts?|fix|options?|sections?|tasks?) \d|^[A-E][.)] |\bhere\b|[✓✅❌⚠]`)
	// stillTrue is a clause in the present tense after one in the past. Once a fault is
	// mended, the past tense tells what was changed, and the present what was not.
	stillTrue = text.Pattern(`\b(?:was|were)(?:n['’]t)?\b.*(?:, but|, which| because| since|, while|, whereas) (?:(?:the|a|an|each|every) (?:\w+ ){1,2}|X+ )?(?:only |always |never )?` +
		`(?:[a-z]+[^a\s]s|has|doesn['’]t|cannot|can['’]t)\b`)
	because     = text.Pattern(`(?i)\b(?:because|since|otherwise|weil|sonst)\b|, which |[—–]|потому что|так как|иначе|因为|否则|ため|ので`)
	remedyLabel = text.Pattern(`^\**(?:The )?(?:[Ff]ix|Solution)\**:`)
)

// judge returns what sort of lesson a sentence is in its passage, and its weight, which is 0 if it is none.
func (f *finder) judge(role archive.Role, s sentence, p passage, around cue.Cue) (Kind, int) {
	final := role == archive.Answer || role == archive.Commit // so the present tense is about the code as it was left
	weight := 1
	if final {
		weight++
	}
	if role == archive.Commit {
		weight++
	}
	named := namesCode(p.String())
	choice, grounds := s.reasoning()
	reports := s.has(cue.Changes) && role != archive.Commit && grounds == 0
	strict := !strings.ContainsAny(s.bare, "—–") && !strings.Contains(s.bare, ", which") // the reason is called one
	switch {
	case !reports && s.has(cue.Behaves|cue.Limits) && around.Has(cue.Harms|cue.Diagnoses) && f.aboutForeign(s):
		return Cause, weight + 3
	case role == archive.Remark:
	case s.has(cue.Insists) && grounds != 0 && (named || strict):
		return Decision, weight + 1
	case choice.Has(cue.Chooses) && named && (grounds.Has(cue.Behaves|cue.Limits) || grounds.Has(cue.Harms) && strings.Contains(s.bare, " would ")):
		return Decision, weight + 1
	case choice.Has(cue.Binds) && strict && named && grounds.Has(cue.Harms|cue.Behaves|cue.Limits):
		return Cause, weight + 1
	case final && named && p.has(cue.Diagnoses) && slices.ContainsFunc(p, func(s sentence) bool { return stillTrue().MatchString(s.bare) }):
		return Cause, weight
	case role == archive.Commit && named && !s.has(cue.Changes) && s.has(cue.Behaves|cue.Chooses) && s.has(cue.Reasons) && p.has(cue.Harms):
		return Cause, weight
	}
	return "", 0
}

// reasoning returns the cues of what a sentence says and of the reason that it gives, which are 0 if it gives none.
func (s sentence) reasoning() (claim, grounds cue.Cue) {
	const label = 3 // words before a dash that only say where
	for _, at := range because().FindAllStringIndex(s.bare, -1) {
		before := s.bare[:at[0]]
		if strings.Count(before, " ") < label && strings.ContainsAny(s.bare[at[0]:at[1]], "—–") {
			continue
		}
		return cue.OfLesson(before), cue.OfLesson(s.bare[at[0]:]) | cue.Reasons
	}
	return s.cues, 0
}

// A passage is a run of sentences that can be read alone.
type passage []sentence

// room is the most characters in a passage. It leaves some for a commit's subject.
const room = 420

// passageAt returns a sentence with those before it that it leans on, and those after
// it that tell its effect or its remedy. It reports false if no such run stands alone.
func passageAt(all []sentence, i int, role archive.Role) (passage, bool) {
	const shortest = 50 // bytes
	start, end := i, i+1
	for ; all[start].leans(); start-- {
		if start == 0 || !all[start-1].lasts() {
			return nil, false
		}
	}
	for end < len(all) && all[end].lasts() && continues(all[start:end], all[end], role) && passage(all[start:end+1]).fits() {
		end++
	}
	p := passage(all[start:end])
	return p, p.fits() && len(p.String()) >= shortest
}

// pointer is a noun that stands for something in an earlier sentence.
var pointer = text.Pattern(`(?i)^(?:\S+ ){0,6}(?:these|those|them|this [a-z]+|(?:[a-z]+n['’]t|not) [a-z]+ (?:that|it)\b)`)

func (s sentence) leans() bool { return s.has(cue.Follows) || pointer().MatchString(s.bare) }

// continues reports whether a sentence adds to a passage.
func continues(p passage, next sentence, role archive.Role) bool {
	const most = 3
	switch {
	case len(p) >= most || strings.HasPrefix(next.text, "Also "):
		return false
	case role == archive.Remark || role == archive.Plan: // what follows is often about the code that is to be changed
		return next.has(cue.Follows) && !next.has(cue.Changes)
	}
	return next.has(cue.Follows|cue.Changes|cue.Harms) || p.has(cue.Diagnoses) || role == archive.Commit && len(p) == 1
}

func (p passage) has(cues cue.Cue) bool {
	return slices.ContainsFunc(p, func(s sentence) bool { return s.has(cues) })
}

func (p passage) fits() bool { return utf8.RuneCountInString(p.String()) <= room }

// announcement opens a diagnosis, and says nothing to someone who has not seen the fault.
var announcement = text.Pattern(`(?i)^(?:(?:the )?(?:real |actual |underlying )?(?:root cause|cause|problem|issue|bug|rationale|reason|why|note|gotcha)(?:(?: is| was)? [a-z ]{0,20}:|:| (?:is|was) that)|(?:it )?turns out(?: that)?,?) +`)

func (p passage) String() string {
	var parts []string
	for i, s := range p {
		said := s.text
		if i == 0 {
			said = announcement().ReplaceAllString(said, "")
		}
		parts = append(parts, closed(said))
	}
	return strings.Join(parts, " ")
}
