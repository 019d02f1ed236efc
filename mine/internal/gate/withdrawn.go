package gate

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

const inClause = `(?:[^.;:!?\n—]|\.\w)*`

// retraction matches a clause that takes something back.
var retraction = text.Pattern(inClause + `(?:\b(?:i|that|diagnosis|theory|guess|hypothesis|assumption|analysis)(?: about [^.;:\n]{1,60})? (?:was|is) (?:wrong|mistaken|incorrect)|red herring|` +
	`scratch that|take (?:that|it) back|misdiagnos|(?:has|have|had|is|was) nothing to do with|(?:\bnot|n't) (?:actually |really )?the (?:real |root |actual )?(?:cause|problem|issue|culprit|reason))` + inClause)

// A takeBack is a message that rejects something.
type takeBack struct {
	event     int
	lastReply int     // the event of the agent's last message before it, or -1
	subjects  []Terms // of each clause that does; empty if that names none
	rest      Terms   // of all else that it says
}

func (w *Witness) findTakeBacks() (all []takeBack) {
	lastReply := -1
	for i := range w.Events {
		e := &w.Events[i]
		if t := takeBackIn(e.Text); len(t.subjects) > 0 {
			t.event, t.lastReply = i, lastReply
			all = append(all, t)
		}
		if e.Kind == transcript.Reply {
			lastReply = i
		}
	}
	return all
}

func takeBackIn(message string) (t takeBack) {
	lower := strings.ReplaceAll(strings.ToLower(message), "’", "'")
	if !text.ContainsAny(lower, "wrong", "mistaken", "incorrect", "herring", "scratch", " back", "misdiagnos", "nothing to do", "not ", "n't ") {
		return t
	}
	for _, clause := range retraction().FindAllString(lower, -1) {
		if !text.ContainsAny(clause, "should have", "must have") { // that orders, and takes nothing back
			t.subjects = append(t.subjects, TermsOf(clause).without(TermsOf(retractionWords)))
		}
	}
	if len(t.subjects) > 0 {
		t.rest = TermsOf(retraction().ReplaceAllString(lower, ""))
	}
	return t
}

// rejects reports whether a message rejects a claim's subject or, naming none, the
// claim that it follows, unless it goes on to say what the claim says.
func (w *Witness) rejects(t takeBack, said *Statement, speaker Role, follows bool) bool {
	// Only the person can take back what they said.
	if speaker == ByUser && w.Events[t.event].Kind != transcript.Prompt {
		return false
	}
	return slices.ContainsFunc(t.subjects, func(subject Terms) bool {
		shared := subject.Shared(said.Terms)
		namesIt := shared >= max(2, len(subject)/3) || shared > 0 && len(subject) <= 2
		return namesIt || len(subject) == 0 && follows
	}) && said.Terms.Share(t.rest) < restated
}

// withdraws reports whether a message after the quote takes the claim back.
func (w *Witness) withdraws(said *Statement, q *Quote) bool {
	if q.Role == ByAgent && (w.disproved(q) || w.soonCorrected(said, q)) {
		return true
	}
	return slices.ContainsFunc(w.takeBacks(), func(t takeBack) bool {
		return t.event > q.Event && w.rejects(t, said, q.Role, q.Role == ByAgent && t.lastReply <= q.Event)
	})
}

// TakesBack reports whether a stretch of a session takes back a claim from an earlier one.
func (w *Witness) TakesBack(said *Statement, speaker Role) bool {
	return slices.ContainsFunc(w.takeBacks(), func(t takeBack) bool {
		return !w.Events[t.event].Context && w.rejects(t, said, speaker, false)
	})
}

func (w *Witness) soonCorrected(said *Statement, q *Quote) bool {
	const soon = 10 // replies; a later correction is about another fault
	replies := 0
	for i := q.Event + 1; i < len(w.Events) && replies < soon; i++ {
		if e := &w.Events[i]; e.Kind == transcript.Reply {
			if corrects(e.Text, said) {
				return true
			}
			replies++
		}
	}
	return false
}

// restated is the share of a claim's words that a message must hold to stand by it.
const restated = 0.6

// corrects reports whether a message admits a mistake, in any language, about the claim's subject, and does not say it again.
func corrects(message string, said *Statement) bool {
	const sameSubject = 2 // terms
	if !cue.Of(message).Has(cue.Retracts) {
		return false
	}
	sentences := slices.Collect(text.Sentences(message))
	at := max(0, slices.IndexFunc(sentences, func(s string) bool { return cue.Of(s).Has(cue.Retracts) }))
	correction := TermsOf(strings.Join(sentences[at:min(at+2, len(sentences))], ""))
	return said.Terms.Shared(correction) >= max(sameSubject, len(said.Terms)/4) && said.Terms.Share(TermsOf(message)) < restated
}

// disproved reports whether the person's next words are that the fault is still there, or that the work is to be undone.
func (w *Witness) disproved(q *Quote) bool {
	const opening = 200
	last := ""
	for _, e := range w.Events[q.Event:] {
		if e.Kind == transcript.Reply {
			last = e.Text
		}
		if e.Kind == transcript.Prompt && !e.Relayed {
			cues := cue.Of(text.Clip(e.Text, opening))
			// To a message that asks nothing, a mere "no" says that it is not so.
			denied := mereNo().MatchString(e.Text) && !strings.Contains(last, "?")
			return denied || cues.Has(cue.Persists) || cues.Has(cue.Objects) && cues.Has(cue.Undoes)
		}
	}
	return false
}

var mereNo = text.Pattern(`(?i)^\s*(?:no|nope|nein|нет|non)\s*(?:[.!\n]|$)`)

// retractionWords say that something is taken back, and not what.
const retractionWords = `diagnosis theory guess hypothesis assumption analysis wrong mistaken incorrect red herring scratch take back misdiagnosed nothing
	actually really real root actual cause problem issue culprit reason earlier previous first sorry wait turns`
