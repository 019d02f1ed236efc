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
		surePassage := r.Passage != nil && q.answeredBy(r.work, q.subjectWords())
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
		committen pushe pushen änderungen anmerkungen kommentare behebe bitte weiter passt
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

// subjectWords returns the words that tell what a request is about, or nil if
// they are too few for any past work to be sure.
func (q *parsedQuery) subjectWords() []words.Word {
	const fewest = 3
	subject := slices.DeleteFunc(slices.Clone(q.words), func(w words.Word) bool { return isRitual(w) || checkTerms()[w.Key()] })
	if len(subject) < fewest {
		return nil
	}
	return subject
}

// answeredBy reports whether an exchange is surely of use for a request. Nearly all of the
// subject must stand together: in the short request that it answers, or in a sentence of a strong passage.
func (q *parsedQuery) answeredBy(w *work, subject []words.Word) bool {
	const nearlyAll, shortRequest, strong = 0.8, 200, 0.7
	opening, _, _ := strings.Cut(w.passage.Text, " … ")
	known := strings.Contains(text.OneLine(q.Text), opening)
	recurs := w.repeats > 1
	if known || recurs || w.reworked {
		return false
	}
	// Whoever is sure to be pointed to an exchange must hear what became of it.
	if w.overruled != nil && q.answeredBy(w.overruled, subject) {
		return true
	}
	hasSubject := func(s string) bool { return float64(countIn(s, subject)) >= nearlyAll*float64(len(subject)) }
	request := w.Turn.Request()
	askedBefore := len(request) <= shortRequest && hasSubject(request)
	said := slices.ContainsFunc(w.passage.Sentences, hasSubject)
	if w.overruled != nil || w.overruledBy != nil { // its score is no longer its own
		return askedBefore || said
	}
	answered := askedBefore && len(w.passage.Text) >= bareReply
	stated := said && w.score >= strong
	return w.kind == format.Result && (answered || stated)
}
