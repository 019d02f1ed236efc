package index

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// lexical puts a document's BM25 on the common scale.
func (q *weighedQuery) lexical(bm25 float64) float64 {
	// A short document that has every word once gets about this share of the weight.
	const full = 0.7
	return min(1, bm25/(q.total*full))
}

// scoreFinding fuses a finding's BM25 with the other signals, for Hybrid.
func (q *weighedQuery) scoreFinding(f *Finding, bm25 float64) float64 {
	lexical := q.lexical(bm25)
	if q.Retriever == BM25 {
		return lexical
	}
	has := strengths(q.sieve.Words(f.text()))
	if !q.Unasked { // an agent is told the finding without its evidence
		has = withWeaker(has, strengths(q.sieve.Words(f.quotes())))
	}
	match := max(q.coverage(has)*min(1, q.total/findingFloor), q.errorMatch(f.Trigger))
	support := f.Confidence * float64(len(f.Sources)+1) / float64(len(f.Sources)+6)
	score := q.meaning.raise(documentKey{Owner: string(f.ID)}, match*(0.72+0.18*support)+0.1*lexical)
	// The same error about another flag or tool has another cause.
	if q.subject != "" && has[q.subject] == 0 {
		return score / 3
	}
	return score
}

// strengths returns the terms of some words, each with how fully they are about
// it. A word that is only a piece of a path or an identifier counts for less.
func strengths(said iter.Seq[words.Word]) (has map[string]float64) {
	const ofFew, ofMany, many = 0.9, 0.55, 4
	for w := range said {
		if has == nil {
			has = map[string]float64{}
		}
		strength := 1.0
		if len(w.Parts) >= many {
			strength = ofMany
		} else if len(w.Parts) > 1 {
			strength = ofFew
		}
		for _, term := range w.Parts {
			has[term] = max(has[term], strength)
		}
		for _, term := range w.Whole {
			has[term] = 1
		}
	}
	return has
}

// withWeaker adds to some terms those that count for a little less.
func withWeaker(has, weaker map[string]float64) map[string]float64 {
	const less = 0.85
	for term, strength := range weaker {
		weaker[term] = max(has[term], less*strength)
	}
	if has == nil {
		return weaker
	}
	maps.Copy(has, weaker)
	return has
}

// coverage is the share of the query's weight that some terms account for.
func (q *weighedQuery) coverage(has map[string]float64) (covered float64) {
	for _, w := range q.weighed {
		covered += w.weight * q.credit(w, has)
	}
	return covered / q.total
}

// credit says how fully some terms hold a word of the query, from 0 to 1.
func (q *weighedQuery) credit(w weighedWord, has map[string]float64) float64 {
	const byParts = 0.85
	holds := func(term string) bool { return has[term] > 0 }
	switch {
	case slices.ContainsFunc(w.Whole, holds):
		return 1
	case !slices.ContainsFunc(w.Parts, holds):
		return 0
	case w.Plain():
		return has[w.Parts[0]]
	}
	var found, all float64
	for _, part := range w.Parts {
		all += q.weight(part)
		if holds(part) {
			found += q.weight(part)
		}
	}
	return byParts * found / all
}

// share is the reverse of coverage: how much of a text's weight the query holds.
func (q *weighedQuery) share(said []words.Word) float64 {
	var found, all float64
	for _, w := range said {
		weight := q.wordWeight(w)
		all += weight
		if q.has[w.Key()] {
			found += weight
		}
	}
	if all == 0 {
		return 0
	}
	return found / all
}

var placeholders = strings.NewReplacer("<path>", " ", "<n>", " ", "<id>", " ", "<url>", " ")

// errorMatch says how surely the query holds the error that trigger stands for,
// whatever else was pasted with it. Most of an error is often the same for
// quite another cause, so a partial match counts for little.
func (q *weighedQuery) errorMatch(trigger string) float64 {
	said := words.Of(placeholders.Replace(diagnose.Signature(trigger, "")))
	if len(said) < 2 {
		return 0
	}
	share := q.share(said)
	return share * share
}
