package gate

import (
	"regexp"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// retraction matches a clause that takes something back.
var retraction = sync.OnceValue(func() *regexp.Regexp {
	const inClause = `(?:[^.;:!?\n—]|\.\w)*`
	return regexp.MustCompile(inClause + `(?:\b(?:i|that|diagnosis|theory|guess|hypothesis|assumption|analysis)(?: about [^.;:\n]{1,60})? (?:was|is) (?:wrong|mistaken|incorrect)|red herring|` +
		`scratch that|misdiagnos|nothing to do with|(?:\bnot|n't) (?:actually |really )?the (?:real |root |actual )?(?:cause|problem|issue|culprit|reason))` + inClause)
})

// withdraws reports whether a message after the quote takes the claim back. It
// does if it rejects the claim's subject or, naming none, the agent's last
// message, unless it goes on to say what the claim says.
func (w *Witness) withdraws(said *Statement, q *Quote) bool {
	const restated = 0.6
	replies := 0
	for _, e := range w.Events[q.Event+1:] {
		if e.IsCall() {
			continue
		}
		lower := strings.ReplaceAll(strings.ToLower(e.Text), "’", "'")
		if text.ContainsAny(lower, "wrong", "mistaken", "incorrect", "herring", "scratch", "misdiagnos", "nothing to do", "not ", "n't ") {
			for _, clause := range retraction().FindAllString(lower, -1) {
				subject := TermsOf(clause).without(TermsOf(retractionWords))
				shared := subject.Shared(said.Terms)
				namesIt := shared >= 2 || shared > 0 && len(subject) <= 2
				followsIt := len(subject) == 0 && q.Role == ByAgent && replies == 0
				if !namesIt && !followsIt {
					continue
				}
				rest := strings.Replace(lower, clause, "", 1)
				if said.Terms.Share(TermsOf(rest)) < restated {
					return true
				}
			}
		}
		if e.Kind == transcript.Reply {
			replies++
		}
	}
	return false
}

// retractionWords say that something is taken back, and not what.
const retractionWords = `diagnosis theory guess hypothesis assumption analysis wrong mistaken incorrect red herring scratch misdiagnosed nothing
	actually really real root actual cause problem issue culprit reason earlier previous first sorry wait turns`
