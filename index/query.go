package index

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/blugelabs/bluge"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

// parsedQuery is a query with the weight of each word in this index.
type parsedQuery struct {
	Query
	wants     format.SliceType // the type that the form of the question asks for
	words     []queryWord
	total     float64         // the weight of all words
	signature map[string]bool // the terms of the text, read as an error message
	weight    func(term string) float64
}

type queryWord struct {
	word
	weight  float64
	related []string
}

// questions are the openings that ask for one type of slice. They are not search terms.
var questions = []struct {
	wants   format.SliceType
	cue     string
	pattern string
}{
	{format.Prompt, "have ", `have (?:we|i|you) (?:ever |already )?(?:seen|had|done|been asked(?: for| to)?)(?: (?:this|that|a|the))?(?: similar)?(?: (?:request|task))?(?: before)?`},
	{format.ToolPattern, "how d", `how d(?:id|o) (?:we|i|you) (?:diagnose|debug|investigate|track down)`},
	{format.Result, "fix", `what (?:was|is) the (?:accepted |final )?fix|how did (?:we|i|you) fix`},
	{format.Result, "solution", `what (?:was|is) the (?:accepted |final )?solution`},
}

// A query is cut to maxQuery bytes, and to its maxWords rarest words.
const maxQuery, maxWords = 8 << 10, 64

func (ix *Index) parse(query Query) (*parsedQuery, error) {
	q := &parsedQuery{Query: query}
	text := strings.ToValidUTF8(query.Text[:min(len(query.Text), maxQuery)], " ")
	for _, question := range questions {
		if q.wants == "" && strings.Contains(strings.ToLower(text), question.cue) {
			if at := regexp.MustCompile(`(?i)\b(?:` + question.pattern + `)\b`).FindStringIndex(text); at != nil {
				q.wants, text = question.wants, text[:at[0]]+text[at[1]:]
			}
		}
	}
	var err error
	if q.weight, err = ix.weights(); err != nil {
		return nil, err
	}
	q.signature = termSet(text)
	seen := map[string]bool{}
	for _, w := range analyze(text) {
		if key := strings.Join(w.terms(), " "); !seen[key] {
			seen[key] = true
			q.words = append(q.words, q.weigh(w))
		}
	}
	slices.SortStableFunc(q.words, func(a, b queryWord) int { return cmp.Compare(b.weight, a.weight) })
	q.words = q.words[:min(len(q.words), maxWords)]
	for _, w := range q.words {
		q.total += w.weight
	}
	return q, nil
}

// weights returns a function that gives the idf of a term. One that no document
// holds weighs most, which is what keeps a query about something else from matching.
func (ix *Index) weights() (func(string) float64, error) {
	all, err := ix.reader.Count()
	known := map[string]float64{}
	return func(term string) float64 {
		if _, ok := known[term]; !ok {
			known[term] = idf(all, ix.holders(term))
		}
		return known[term]
	}, err
}

// holders counts the documents that have a term. A fault in the index shows in the search that follows.
func (ix *Index) holders(term string) uint64 {
	terms, err := ix.reader.DictionaryIterator(textField, nil, []byte(term), []byte(term+"\x00"))
	if err != nil {
		return 0
	}
	defer func() { _ = terms.Close() }()
	if entry, err := terms.Next(); err == nil && entry != nil && entry.Term() == term {
		return entry.Count()
	}
	return 0
}

func (q *parsedQuery) weigh(w word) queryWord {
	weighed := queryWord{word: w}
	for _, term := range w.terms() {
		weighed.weight = max(weighed.weight, q.weight(term))
	}
	if q.Retriever != BM25 && len(w.parts) == 1 {
		weighed.related = relatedTerms()[w.parts[0]]
	}
	return weighed
}

// terms returns the query that finds candidates.
func (q *parsedQuery) terms() bluge.Query {
	either := bluge.NewBooleanQuery()
	for _, w := range q.words {
		for _, term := range w.terms() {
			either.AddShould(bluge.NewTermQuery(term).SetField(textField).SetBoost(1 / float64(len(w.terms()))))
		}
		for _, term := range w.related {
			either.AddShould(bluge.NewTermQuery(term).SetField(textField).SetBoost(0.3))
		}
	}
	return either
}

// score puts a document's BM25 on the common scale and, for Hybrid, fuses it
// with the other signals.
func (q *parsedQuery) score(d *document, bm25 float64) float64 {
	// A short document that has every word once gets about this share of the weight.
	const full = 0.7
	lexical := min(1, bm25/(q.total*full))
	if q.Retriever == BM25 {
		return lexical
	}
	match := q.coverage(termSet(d.text()))
	f := d.Finding
	if f == nil {
		return 0.6*match + 0.4*lexical
	}
	match = max(match, q.errorMatch(f.Trigger))
	support := f.Confidence * float64(len(f.Sources)+1) / float64(len(f.Sources)+6)
	return match*(0.75+0.15*support) + 0.1*lexical
}

// coverage is the share of the query's weight that a document's terms account for.
func (q *parsedQuery) coverage(has map[string]bool) float64 {
	const byParts, byRelated = 0.85, 0.75
	holds := func(term string) bool { return has[term] }
	var covered float64
	for _, w := range q.words {
		var found, all float64
		for _, part := range w.parts {
			if all += q.weight(part); has[part] {
				found += q.weight(part)
			}
		}
		switch {
		case slices.ContainsFunc(w.whole, holds), len(w.whole) == 0 && found > 0:
			covered += w.weight
		case found > 0:
			covered += w.weight * byParts * found / all
		case slices.ContainsFunc(w.related, holds):
			covered += w.weight * byRelated
		}
	}
	return covered / q.total
}

var placeholders = strings.NewReplacer("<path>", " ", "<n>", " ", "<id>", " ", "<url>", " ")

// errorMatch says how surely the query holds the error that trigger stands
// for, whatever else was pasted with it.
func (q *parsedQuery) errorMatch(trigger string) float64 {
	var found, all float64
	words := analyze(placeholders.Replace(diagnose.Signature(trigger, "")))
	for _, w := range words {
		weight := q.weigh(w).weight
		if all += weight; q.signature[w.terms()[0]] {
			found += weight
		}
	}
	if len(words) < 2 {
		return 0
	}
	// Most of an error is often the same for quite another cause.
	share := found / all
	return share * share
}

// choose picks the slice that stands for a turn: of the wanted type, or else
// the one that matches best.
func (q *parsedQuery) choose(turn []format.Slice, types []string) (chosen format.Slice) {
	most := -1.0
	for _, slice := range turn {
		match := q.coverage(termSet(slice.Content))
		if slice.Type == q.wants {
			match = 2
		}
		if slices.Contains(types, string(slice.Type)) && match > most {
			chosen, most = slice, match
		}
	}
	return chosen
}
