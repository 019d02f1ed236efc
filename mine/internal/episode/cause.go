package episode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/harm"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A Sentence is something that was said about a failure.
type Sentence struct {
	*transcript.Event // in which it was said
	Words             string
	Cues              cue.Cue

	order int
	score float64
}

// Excused reports whether the cause says that the failure was not of the session's making.
func (e *Episode) Excused() bool {
	return slices.ContainsFunc(e.Cause, func(s Sentence) bool { return s.Cues.Has(cue.Excuses) })
}

// BestCause returns the sentence of its cause that says most, or the zero Sentence.
func (e *Episode) BestCause() (best Sentence) {
	for _, s := range e.Cause {
		if s.score > best.score {
			best = s
		}
	}
	return best
}

// explain picks the sentences that give a failure's cause. What is said in
// reaction to it is about it; anything later must show that by its words.
func (t *Timeline) explain(e *Episode) {
	const room = 520 // bytes
	most := 3
	if e.misused() {
		most = 1 // the error says nearly all
	}
	var terms terms
	var found []Sentence
	for said, near := range t.saidAfter(e) {
		if near == later && len(found) == 0 && e.Run == nil {
			break // a tool's error is explained at once, or never
		}
		if terms == nil {
			terms = t.termsOf(e)
		}
		sentences, retracts := e.about(said, near, terms, len(found) > 0)
		if retracts {
			found = nil
		}
		found = append(found, sentences...)
	}
	for i := range found {
		found[i].order = i
	}
	slices.SortStableFunc(found, func(a, b Sentence) int { return cmp.Compare(b.score, a.score) })
	size := 0
	for _, s := range found {
		repeats := slices.ContainsFunc(e.Cause, func(chosen Sentence) bool { return saysTheSame(chosen.Words, s.Words) })
		if len(e.Cause) < most && size+len(s.Words) <= room && !repeats {
			e.Cause, size = append(e.Cause, s), size+len(s.Words)
		}
	}
	if len(e.Cause) > 0 {
		e.Clear = min(9, int(e.Cause[0].score))
	}
	slices.SortFunc(e.Cause, func(a, b Sentence) int { return a.order - b.order })
}

// about returns the sentences of a message that are about the failure, and
// whether the message takes back what was said before, if it was explained.
func (e *Episode) about(said *transcript.Event, near nearness, terms terms, explained bool) (found []Sentence, retracts bool) {
	const remark = 450 // bytes; a longer message is about many things
	if len(said.Text) > remark {
		near = min(near, later)
	}
	doubts := explained && cue.Of(said.Text).Has(cue.Retracts|cue.Objects|cue.Persists)
	var rest []Sentence
	for _, words := range sentencesOf(said.Text) {
		shared := terms.weigh(words)
		if e.lastWordOn(words) {
			shared += 1.5
		}
		if near == later && shared < 1 && !doubts {
			continue
		}
		s := Sentence{Event: said, Words: words, Cues: cue.OfLesson(words)}
		if s.takesBack() {
			found, rest, retracts = nil, nil, true
		}
		s.score = e.worth(s, shared, near)
		observes := near > later && !s.Cues.Has(cue.Intends|cue.Narrates|cue.Offers|cue.Speaks) && len(found) == 0
		switch {
		case s.score <= 0 && !observes || harm.InText(words):
		case s.score > 0:
			found = append(found, s)
		default:
			rest = append(rest, s)
		}
	}
	// A short remark often states what it saw, and only then what that means.
	if n := len(rest) - 1; len(found) > 0 && n >= 0 && found[0].Cues.Has(cue.Diagnoses) && !rest[n].Cues.Has(cue.Checks|cue.Diagnoses) {
		rest[n].score = found[0].score / 2
		found = append(rest[n:], found...)
	}
	return found, retracts
}

// lastWordOn reports whether a sentence names the failed command, whose last failure this was.
func (e *Episode) lastWordOn(sentence string) bool {
	open := e.Run != nil && e.Pass == nil && e.past == nil && !e.overtaken
	return open && len(e.Run.Tool.Sub) > 0 && strings.Contains(sentence, e.Run.Tool.Head())
}

// takesBack reports whether the sentence withdraws what was said before it.
func (s Sentence) takesBack() bool {
	if s.Kind == transcript.Prompt {
		return s.Cues.Has(cue.Objects | cue.Persists)
	}
	return s.Cues.Has(cue.Retracts)
}

// worth says how well a sentence explains the failure, from 0 for not at all to about 9.
func (e *Episode) worth(s Sentence, shared float64, near nearness) float64 {
	const mostShared, shortest = 4, 20
	excuses := s.Cues.Has(cue.Excuses)
	reasons := s.Cues.Has(cue.Diagnoses | cue.Explains | cue.Behaves)
	ofTrouble := s.Cues.Has(cue.Harms|cue.Limits) || diagnose.Alarming(s.Words)
	diagnoses := excuses || reasons && ofTrouble
	announces := s.Cues.Has(cue.Intends|cue.Offers) || s.Cues.Has(cue.Narrates) && !diagnoses
	var fits bool
	switch {
	case announces || len(s.Words) < shortest || strings.HasSuffix(s.Words, "?"):
	case e.Run == nil:
		// A tool's error is the same on every occasion, so only a cause that is, too, can be of use.
		general := !s.Cues.Has(cue.Speaks|cue.Passing) && !strings.Contains(s.Words, "`")
		fits = general && (near > later && s.Cues.Has(cue.Diagnoses) || near == atOnce && reasons && ofTrouble)
	case e.misused():
		namesIt := e.Subject != "" && strings.Contains(s.Words, "`"+e.Subject)
		fits = near > later && (namesIt || shared >= 1 && ofTrouble || shared >= 2 && s.Cues.Has(cue.Denies)) || namesIt && ofTrouble
	case near == atOnce:
		dwells := shared >= 2 && !s.Cues.Has(cue.Checks) || shared >= 1 && (reasons || ofTrouble || s.Cues.Has(cue.Contrasts))
		// Where nothing passed, the agent's last word may only name what is needed.
		namesNeed := e.Pass == nil && s.Kind == transcript.Reply && strings.Contains(s.Words, "`")
		fits = dwells || diagnoses || s.Cues.Has(cue.Diagnoses) || namesNeed
	case near == meanwhile:
		fits = shared >= 1 && (excuses || reasons || ofTrouble) || s.Cues.Has(cue.Diagnoses)
	default:
		fits = shared >= 1.5 && excuses || shared >= 3 && ofTrouble && !s.Cues.Has(cue.Changes)
	}
	if !fits {
		return 0
	}
	score := min(shared, mostShared) + float64(near)/2
	for _, bonus := range []bool{excuses, reasons, reasons, ofTrouble, s.Cues.Has(cue.Diagnoses), !s.Cues.Has(cue.Hedges | cue.Narrates)} {
		if bonus {
			score++
		}
	}
	return score
}

// nearness says where a message stands to a failure.
type nearness int

const (
	later     nearness = iota // in the same turn
	meanwhile                 // while it was being dealt with, or just after
	atOnce                    // in reaction to it
)

// saidAfter yields what was said from a failure to the end of the turn in which its episode ended.
func (t *Timeline) saidAfter(e *Episode) func(func(*transcript.Event, nearness) bool) {
	const mostMessages, reaction, soon = 40, 2, 8 // the last two in calls
	return func(yield func(*transcript.Event, nearness) bool) {
		end := cmp.Or(e.Pass, e.last)
		step, count := e.n, 0
		near, met := atOnce, e.call
		for i := e.event + 1; i < len(t.Events) && count < mostMessages; i++ {
			for ; step+1 < len(t.Steps) && t.Steps[step+1].event <= i; step++ {
				s := t.Steps[step+1]
				another := len(s.signs) > 0 && s.Event != e.Event
				over := e.Pass != nil && s.call > end.call+1 || s.call > met+soon
				// A failed look at something does not change the subject while the failure is being cured.
				diverts := another && (e.Pass == nil || s.Run != nil && s.Run.Works())
				switch {
				case another && s.n <= e.last.n && e.recursIn(s):
					near, met = atOnce, s.call
				case s == e.Pass && !another:
					near = meanwhile
				case over, diverts:
					near = later
				case another, s.call > met+reaction:
					near = min(near, meanwhile)
				}
			}
			said := &t.Events[i]
			typed := said.Kind == transcript.Prompt && !said.Relayed
			if typed && i > end.event && !said.Aside && !cue.Of(text.Clip(said.Text, 300)).Has(cue.Objects|cue.Persists) {
				return
			}
			if said.Thread != e.Thread || said.Kind != transcript.Reply && !typed {
				continue
			}
			count++
			if !yield(said, near) {
				return
			}
			near = min(near, meanwhile)
		}
	}
}

var listMark = text.Pattern(`^(?:[-*•]|\d+\.) +`)

// sentencesOf returns those of a message, without markup, tables or blocks of code.
func sentencesOf(message string) (all []string) {
	fenced := false
	for sentence := range text.Sentences(message) {
		sentence = strings.TrimSpace(sentence)
		switch {
		case strings.HasPrefix(sentence, "```"):
			fenced = !fenced
		case fenced || sentence == "" || strings.ContainsAny(sentence[:1], "|#>"):
		case strings.ContainsAny(sentence[:1], "-*123456789"):
			all = append(all, strings.TrimRight(text.Unmarked(sentence[len(listMark().FindString(sentence)):]), ":"))
		default:
			all = append(all, strings.TrimRight(text.Unmarked(sentence), ":"))
		}
	}
	return all
}
