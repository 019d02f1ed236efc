package index

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// parsedQuery is a query taken apart.
type parsedQuery struct {
	Query
	wants   format.SliceType // the type that the form of the question asks for
	asked   string           // the text without what is not to be searched for
	words   []words.Word     // each once
	has     map[string]bool  // every term of the text
	subject string           // the flag, tool or path that a pasted error is about, as a term
	quoted  []string         // phrases that a result must hold, folded
	meaning meaning
}

// questions are the phrases that ask for one type of slice. They are not search terms.
var questions = []struct {
	wants   format.SliceType
	cue     string
	pattern string
}{
	{format.Prompt, "have ", `have (?:we|i|you) (?:ever |already )?(?:seen|had|done|been asked(?: for| to)?)(?: (?:this|that|a|the))?(?: similar)?(?: (?:request|task))?(?: before)?`},
	{format.ToolPattern, "how d", `how did (?:we|i|you) (?:diagnose|debug|investigate|track down)`},
	{format.Result, "fix", `what (?:was|is) the (?:accepted |final )?fix|how did (?:we|i|you) fix`},
	{format.Result, "solution", `what (?:was|is) the (?:accepted |final )?solution`},
}

// location is where a pasted message arose, which says nothing of its cause.
var location = text.Pattern(`\S+\.\w+(?::\d+)+:?\s`)

// A query is cut to maxQuery bytes, and to its maxWords rarest words.
const maxQuery, maxWords = 8 << 10, 64

func parse(query Query) *parsedQuery {
	q := &parsedQuery{Query: query}
	asked := strings.ToValidUTF8(query.Text[:min(len(query.Text), maxQuery)], " ")
	for _, question := range questions {
		if q.wants == "" && strings.Contains(strings.ToLower(asked), question.cue) {
			if at := regexp.MustCompile(`(?i)\b(?:` + question.pattern + `)\b`).FindStringIndex(asked); at != nil {
				q.wants, asked = question.wants, asked[:at[0]]+asked[at[1]:]
			}
		}
	}
	q.has = words.Set(asked)
	if errs := diagnose.InvocationErrors(asked); len(errs) == 1 && query.Retriever != BM25 {
		if named := words.Of(errs[0].Subject); errs[0].Class == diagnose.BadGlob || errs[0].Class == diagnose.ExtraArgument {
			asked = strings.ReplaceAll(asked, errs[0].Subject, " ") // any other would fail the same way
		} else if len(named) > 0 {
			q.subject = named[0].Key()
		}
	}
	if !query.Unasked {
		q.quoted = quotedPhrases(asked)
	}
	q.asked = location().ReplaceAllString(asked, " ")
	return q
}

// findWords takes the query apart, and keeps its rarest words. Both depend on the terms that the index holds.
func (q *parsedQuery) findWords(counts *frequencies) {
	all := words.Of(q.asked)
	if len(all) <= maxWords { // to look for a longer text's compounds would cost more than the search
		all = words.OfQuestion(q.asked, func(term string) bool { return counts.holders(term) > 0 })
	}
	q.words = nil
	seen := map[string]bool{}
	for _, w := range all {
		key := strings.Join(w.Terms(), " ")
		if !seen[key] {
			q.words = append(q.words, w)
		}
		seen[key] = true
	}
	slices.SortStableFunc(q.words, func(a, b words.Word) int { return cmp.Compare(counts.holders(a.Key()), counts.holders(b.Key())) })
	q.words = q.words[:min(len(q.words), maxWords)]
}

// weighedQuery is a query with the weight of each word, for one sort of document.
type weighedQuery struct {
	*parsedQuery
	*frequencies
	floor   float64 // the least weight of a word that is not vague
	weighed []weighedWord
	total   float64
	sieve   *words.Sieve // for the terms of the words
}

type weighedWord struct {
	words.Word
	weight float64
}

// findingFloor keeps weight on words such as "test" and "lint". Most past work
// mentions them, yet they are just what tells one finding from another.
const findingFloor = 2.5

func (q *parsedQuery) weigh(counts *frequencies, floor float64) *weighedQuery {
	w := &weighedQuery{parsedQuery: q, frequencies: counts, floor: floor}
	for _, word := range q.words {
		weighed := weighedWord{Word: word, weight: w.wordWeight(word)}
		// Among findings, a plain word that the project knows tells little more than any other.
		if floor > 0 && word.Plain() && counts.holders(word.Key()) > 1 {
			weighed.weight = min(weighed.weight, floor+1)
		}
		w.weighed = append(w.weighed, weighed)
	}
	var terms []string
	if q.subject != "" {
		terms = append(terms, q.subject)
	}
	for _, word := range w.weighed {
		w.total += word.weight
		terms = append(terms, word.Terms()...)
	}
	w.sieve = words.NewSieve(terms)
	return w
}

// weight is a term's idf, and for past work its topicality. One that no document holds weighs most, which keeps a
// query about something else from matching.
func (q *weighedQuery) weight(term string) float64 {
	const vague = 0.7
	if vagueTerms()[term] {
		return vague
	}
	if q.floor > 0 {
		return max(q.floor, q.smoothed(q.holders(term)))
	}
	return q.smoothed(q.holders(term)) * q.topicality(term)
}

func (q *weighedQuery) wordWeight(w words.Word) (weight float64) {
	if w.Plain() {
		return q.weight(w.Key())
	}
	for _, term := range w.Terms() {
		weight = max(weight, q.weight(term))
	}
	return weight
}

// candidates returns the BM25 query. The terms of a word share its weight.
func (q *weighedQuery) candidates() (terms []engine.WeighedTerm) {
	add := func(term string, share float64) {
		// A term that thousands hold, and that adds little, would take most of a search's time.
		const many, little = 5000, 0.04
		weight := share * q.weight(term)
		needless := q.floor == 0 && q.holders(term) > many && weight < little*q.total
		if q.holders(term) > 0 && !needless {
			terms = append(terms, engine.WeighedTerm{Text: term, Weight: weight})
		}
	}
	for _, w := range q.weighed {
		for _, term := range w.Terms() {
			share := 1 / float64(len(w.Terms()))
			if w.Plain() && term == w.Key() {
				share = 1
			}
			add(term, share)
		}
	}
	for _, w := range words.Of(strings.Join(q.quoted, " ")) {
		if len(w.Parts) > 0 {
			terms = append(terms, engine.WeighedTerm{Text: w.Parts[0], Required: true})
		}
	}
	return terms
}

// Highlight returns s with mark applied to each word that the query would match.
func Highlight(s, query string, mark func(string) string) string {
	terms := slices.DeleteFunc(slices.Collect(maps.Keys(words.Set(query))), func(term string) bool { return vagueTerms()[term] })
	return words.Highlight(s, terms, mark)
}
