package index

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// routine reports whether a text has no subject of its own, such as "1" or "commit it".
func routine(request string) bool {
	return !slices.ContainsFunc(words.Of(request[:min(len(request), maxQuery)]), func(w words.Word) bool { return !isRitual(w) })
}

// onlySure judges results for a text that nobody meant as a search. Most
// requests are routine or new, and what they match by chance is noise. A hit
// that is not sure becomes grey, and what was grey is dropped.
func (q *parsedQuery) onlySure(results []Result) []Result {
	results = slices.DeleteFunc(results, func(r Result) bool { return r.Zone != Hit })
	telling := slices.DeleteFunc(slices.Clone(q.words), isRitual)
	for i, r := range results {
		sureFinding := r.Finding != nil && r.Sound() && q.bearsOn(r.Finding, telling)
		surePassage := r.Passage != nil && q.answeredBy(r.work, telling)
		if !sureFinding && !surePassage {
			results[i].Zone = Grey
		}
	}
	return results
}

// ritualTerms are those of replies and of requests such as "address the
// feedback", which recur word for word and are about something else each time.
var ritualTerms = sync.OnceValue(func() map[string]bool {
	return words.Set(`commit push pull pr prs draft merge rebase branch main master git fetch origin review feedback comment reply respond directly
		address discussion thread issue ci create open update add change fix ok okay yes no now again both all each not go ahead continue try thanks
		look good great ship lgtm proceed
		committe committen pushe pushen änderungen anmerkungen kommentare behebe bitte weiter passt
		закоммить коммит запушь запушить изменения замечания ревью комментарии исправь продолжай давай
		提交 代码 推送 根据 反馈 修改 继续 评审 意见 处理 一下 合并 コミット プッシュ レビュー 指摘 対応 修正 変更 続`)
})

// checkTerms name what is done after any change. A finding may be about just that, but past work never is.
var checkTerms = sync.OnceValue(func() map[string]bool { return words.Set("check failing test lint make") })

// isRitual reports whether a word says nothing of a request's subject.
func isRitual(w words.Word) bool {
	term := w.Key()
	number := strings.Trim(term, "0123456789") == ""
	// Without spaces, a pair of characters may straddle two such words.
	ofRitual := len(w.Parts) > 1 && !slices.ContainsFunc(w.Parts, func(part string) bool { return !ritualTerms()[part] })
	listed := vagueTerms()[term] || ritualTerms()[term]
	trivial := number || len(term) == 1
	return trivial || listed || ofRitual
}

// bearsOn doubts two sorts of hit on a finding about an error: one by another
// error, and one by words that are only scattered through a long request.
func (q *parsedQuery) bearsOn(f *Finding, telling []words.Word) bool {
	shared := countIn(f.text(), telling)
	switch {
	case f.Trigger == "":
		return shared > 0
	case len(diagnose.Errors(q.Text, 1)) > 0:
		return isAbout(f, q.Text)
	}
	return 2*shared >= len(telling)
}

func countIn(text string, wanted []words.Word) (shared int) {
	has := words.Set(text)
	for _, w := range wanted {
		if has[w.Key()] || slices.ContainsFunc(w.Whole, func(term string) bool { return has[term] }) {
			shared++
		}
	}
	return shared
}

// answeredBy reports whether an exchange is surely of use for a request: it is
// no routine, nor reworked since, nor what the request itself says, and its passage has at least
// three and nearly all of the words that tell the request's subject.
func (q *parsedQuery) answeredBy(w *work, telling []words.Word) bool {
	subject := slices.DeleteFunc(slices.Clone(telling), func(w words.Word) bool { return checkTerms()[w.Key()] })
	opening, _, _ := strings.Cut(w.passage.Text, " … ")
	known := strings.Contains(text.OneLine(q.Text), opening)
	recurs := w.repeats > 1
	if known || recurs || len(subject) < 3 {
		return false
	}
	// Whoever is sure to be pointed to an exchange must hear what became of it.
	if w.overruled != nil && q.answeredBy(w.overruled, telling) {
		return true
	}
	answers := w.kind == format.Result || w.overruled != nil
	const nearlyAll = 0.8
	return answers && !w.reworked && float64(countIn(w.passage.Text, subject)) >= nearlyAll*float64(len(subject))
}
