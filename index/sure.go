package index

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// onlySure judges results for a text that nobody meant as a search. Most
// requests are routine or new, and what they match by chance is noise. A hit
// that is not sure becomes grey, and what was grey is dropped.
func (q *parsedQuery) onlySure(results []Result) []Result {
	results = slices.DeleteFunc(results, func(r Result) bool { return r.Zone != Hit })
	telling := slices.DeleteFunc(slices.Clone(q.words), isRitual)
	for i, r := range results {
		sure := len(telling) > 0
		if r.Finding != nil {
			sure = sure && r.Sound() && bearsOn(r.Finding, telling)
		} else {
			sure = sure && q.answeredBy(r.work, telling)
		}
		if !sure {
			results[i].Zone = Grey
		}
	}
	return results
}

// ritualTerms are those of replies and of requests such as "address the
// feedback", which recur word for word and are about something else each time.
var ritualTerms = sync.OnceValue(func() map[string]bool {
	return words.Set(`commit push pull pr prs draft merge rebase branch main master git fetch origin review feedback comment reply respond directly
		address discussion thread issue ci create open update add change fix ok okay yes no now again both all each not go ahead continue try thanks`)
})

// checkTerms name what is done after any change. A finding may be about just that, but past work never is.
var checkTerms = sync.OnceValue(func() map[string]bool { return words.Set("check failing test lint make") })

// isRitual reports whether a word says nothing of a request's subject.
func isRitual(w words.Word) bool {
	term := w.Terms()[0]
	number := strings.Trim(term, "0123456789") == ""
	return number || len(term) == 1 || vagueTerms()[term] || ritualTerms()[term]
}

// bearsOn doubts two sorts of hit: one by a lone related word, and one by the
// words of an error that are only scattered through a long request.
func bearsOn(f *Finding, telling []words.Word) bool {
	shared := countIn(f.text(), telling)
	return 2*shared >= len(telling) || len(telling) > 1 && f.Trigger == ""
}

func countIn(text string, wanted []words.Word) (shared int) {
	has := words.Set(text)
	for _, w := range wanted {
		if has[w.Terms()[0]] {
			shared++
		}
	}
	return shared
}

// answeredBy reports whether an exchange is surely of use for a request: it is
// no routine, nor what the request itself says, and its passage has at least
// three and nearly all of the words that tell the request's subject.
func (q *parsedQuery) answeredBy(w *work, telling []words.Word) bool {
	subject := slices.DeleteFunc(slices.Clone(telling), func(w words.Word) bool { return checkTerms()[w.Terms()[0]] })
	opening, _, _ := strings.Cut(w.passage.Text, " … ")
	known := strings.Contains(text.OneLine(q.Text), opening)
	routine := w.repeats > 1
	if known || routine || len(subject) < 3 {
		return false
	}
	if w.overruled != nil {
		return w.kind == format.Result && q.answeredBy(w.overruled, telling) || float64(countIn(w.passage.Text, subject)) >= 0.8*float64(len(subject))
	}
	shared := countIn(w.passage.Text, subject)
	return w.kind == format.Result && float64(shared) >= 0.8*float64(len(subject)) && w.score >= 0.7
}
