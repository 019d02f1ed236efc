package index

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// score puts a document's BM25 on the common scale and, for Hybrid, fuses it
// with the other signals.
func (q *weighedQuery) score(d *document, bm25 float64) float64 {
	// A short document that has every word once gets about this share of the weight.
	const full = 0.7
	lexical := min(1, bm25/(q.total*full))
	if q.Retriever == BM25 {
		return lexical
	}
	has := strengths(d.text())
	match, score := q.coverage(has), 0.0
	if f := d.Finding; f == nil {
		score = (0.8*match + 0.2*lexical) * q.focus(d.Slices[0], match)
	} else {
		match = max(match*min(1, q.total/findingFloor), q.errorMatch(f.Trigger))
		support := f.Confidence * float64(len(f.Sources)+1) / float64(len(f.Sources)+6)
		score = match*(0.72+0.18*support) + 0.1*lexical
	}
	score = q.meaning.raise(d, score)
	// The same error about another flag or tool has another cause.
	if q.subject != "" && has[q.subject] == 0 {
		return score / 3
	}
	return score
}

// strengths returns the terms of a text, each with how fully the text is about
// it. A word that is only a piece of a path or an identifier counts for less.
func strengths(text string) map[string]float64 {
	const ofFew, ofMany, many = 0.9, 0.55, 4
	said := words.Of(text)
	has := make(map[string]float64, len(said))
	for _, w := range said {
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

// coverage is the share of the query's weight that a document's terms account for.
func (q *weighedQuery) coverage(has map[string]float64) float64 {
	const byParts, byRelated = 0.85, 0.75
	holds := func(term string) bool { return has[term] > 0 }
	var covered float64
	for _, w := range q.weighed {
		var found, all float64
		for _, part := range w.Parts {
			if all += q.weight(part); holds(part) {
				found += q.weight(part)
			}
		}
		switch {
		case slices.ContainsFunc(w.Whole, holds):
			covered += w.weight
		case len(w.Whole) == 0 && found > 0:
			covered += w.weight * has[w.Parts[0]]
		case found > 0:
			covered += w.weight * byParts * found / all
		case slices.ContainsFunc(w.related, holds):
			covered += w.weight * byRelated
		}
	}
	return covered / q.total
}

// share is the reverse of coverage: how much of a text's weight the query holds.
func (q *weighedQuery) share(said []words.Word) float64 {
	var found, all float64
	for _, w := range said {
		weight := q.wordWeight(w)
		if all += weight; q.has[w.Terms()[0]] {
			found += weight
		}
	}
	if all == 0 {
		return 0
	}
	return found / all
}

// focus discounts past work that merely mentions the words of a query. A match
// is telling if its words weigh as much as three unheard-of ones, or half that
// if the request has little else in it. "Commit this" is never telling. Whoever
// asks for past work outright is spared the doubt.
func (q *weighedQuery) focus(request format.Slice, match float64) float64 {
	const least, tellingWords = 0.45, 3
	if q.wants != "" || len(q.Filter.Types) > 0 {
		return 1
	}
	telling := match * q.total / (tellingWords * q.smoothed(0))
	telling = min(1, telling*(1+square(q.share(words.Of(request.Content)))))
	return least + (1-least)*square(square(telling))
}

func square(x float64) float64 { return x * x }

var placeholders = strings.NewReplacer("<path>", " ", "<n>", " ", "<id>", " ", "<url>", " ")

// errorMatch says how surely the query holds the error that trigger stands for,
// whatever else was pasted with it. Most of an error is often the same for
// quite another cause, so a partial match counts for little.
func (q *weighedQuery) errorMatch(trigger string) float64 {
	said := words.Of(placeholders.Replace(diagnose.Signature(trigger, "")))
	if len(said) < 2 {
		return 0
	}
	return square(q.share(said))
}

// choose picks the slice that stands for a turn: of the wanted type, or else
// the one that matches best.
func (q *weighedQuery) choose(turn []format.Slice, types []string) (chosen format.Slice) {
	most := -1.0
	for _, slice := range turn {
		match := q.coverage(strengths(slice.Content))
		if slice.Type == q.wants {
			match = 2
		}
		if slices.Contains(types, string(slice.Type)) && match > most {
			chosen, most = slice, match
		}
	}
	return chosen
}
