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

// withdraws reports whether a message after the quote takes the claim back. It
// does if it rejects the claim's subject or, naming none, the agent's last
// message, unless it goes on to say what the claim says.
func (w *Witness) withdraws(said *Statement, q *Quote) bool {
	const soon = 10 // replies; a later correction is about another fault
	if q.Role == ByAgent && w.disproved(q) {
		return true
	}
	replies := 0
	for _, e := range w.Events[q.Event+1:] {
		// Only the person can take back what they said.
		if e.IsCall() || q.Role == ByUser && e.Kind != transcript.Prompt {
			continue
		}
		lower := strings.ReplaceAll(strings.ToLower(e.Text), "’", "'")
		if text.ContainsAny(lower, "wrong", "mistaken", "incorrect", "herring", "scratch", " back", "misdiagnos", "nothing to do", "not ", "n't ") {
			for _, clause := range retraction().FindAllString(lower, -1) {
				if text.ContainsAny(clause, "should have", "must have") { // it orders, and takes nothing back
					continue
				}
				subject := TermsOf(clause).without(TermsOf(retractionWords))
				shared := subject.Shared(said.Terms)
				namesIt := shared >= max(2, len(subject)/3) || shared > 0 && len(subject) <= 2
				followsIt := len(subject) == 0 && q.Role == ByAgent && replies == 0
				if !namesIt && !followsIt {
					continue
				}
				rest := retraction().ReplaceAllString(lower, "")
				if said.Terms.Share(TermsOf(rest)) < restated {
					return true
				}
			}
		}
		if e.Kind == transcript.Reply && q.Role == ByAgent && replies < soon && corrects(e.Text, said) {
			return true
		}
		if e.Kind == transcript.Reply {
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
