package index

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Retriever is a way of ranking.
type Retriever string

// The retrievers.
const (
	// Hybrid fuses BM25 with how much of the query a result covers, related
	// words, error signatures, support and any embeddings. It is the default.
	Hybrid Retriever = "hybrid"
	BM25   Retriever = "bm25"
)

// Zone says how far to trust a result. Those that miss are not returned.
type Zone string

// The zones.
const (
	Hit  Zone = "hit"
	Grey Zone = "grey"
)

// The least score of each zone. Scores run from 0 to 1, whatever the query.
// There is far more past work than findings, so more of it matches by chance.
const hitScore, greyScore, greyWork = 0.6, 0.25, 0.35

// Query is a search. Any text is valid.
type Query struct {
	Text      string
	Filter    Filter
	Retriever Retriever
	Limit     int // 10 if not set
}

// Result is a finding, or a slice of past work.
type Result struct {
	Type     string    `json:"type"`
	ID       format.ID `json:"id"`
	Content  string    `json:"content"`
	Score    float64   `json:"score"`
	Zone     Zone      `json:"zone"`
	*Finding           // nil for a slice

	// These describe a slice.
	Session string      `json:"session,omitempty"`
	Turn    int         `json:"turn,omitempty"`
	Date    format.Date `json:"date,omitempty"`
	Request string      `json:"request,omitempty"` // the turn's prompt, if the slice is not that
}

// Search returns findings and then past work, each best first. It returns
// nothing rather than results that are probably wrong.
func (ix *Index) Search(ctx context.Context, query Query) ([]Result, error) {
	limit := cmp.Or(query.Limit, 10)
	var findings, work []Result
	q := parse(query)
	q.meaning = ix.meaningOf(ctx, q)
	err := ix.read(ctx, func() (err error) {
		counts := newFrequencies(ix.reader)
		if findings, err = ix.retrieve(q.weigh(counts, findingFloor), []string{findingType}, limit); err != nil {
			return err
		}
		work, err = ix.retrieve(q.weigh(counts, 0), []string{string(format.Prompt), string(format.Result), string(format.ToolPattern)}, limit)
		return cmp.Or(err, counts.err)
	})
	if err != nil {
		return nil, err
	}
	findings = best(findings, 2*limit)
	if err := ix.demoteStale(ctx, findings); err != nil {
		return nil, err
	}
	work = best(slices.DeleteFunc(work, func(r Result) bool { return r.Score < greyWork }), limit)
	if q.wants != "" && len(work) > 0 {
		findings = slices.DeleteFunc(findings, func(r Result) bool { return r.Score < hitScore })
	}
	findings = best(findings, limit-min(len(work), limit/2))
	results := append([]Result{}, slices.Concat(findings, work)...)
	for i := range results {
		r := &results[i]
		if r.Score, r.Zone = math.Round(r.Score*1000)/1000, Grey; r.Score >= hitScore {
			r.Zone = Hit
		}
	}
	return results[:min(len(results), limit)], nil
}

// retrieve scores the documents of some types that BM25 ranks highest, or that are nearest in meaning.
func (ix *Index) retrieve(q *weighedQuery, types []string, limit int) (results []Result, err error) {
	if len(q.Filter.Types) > 0 {
		types = slices.DeleteFunc(types, func(t string) bool { return !slices.Contains(q.Filter.Types, t) })
	}
	if len(types) == 0 {
		return nil, nil
	}
	met := map[documentKey]bool{}
	add := func(d *document, bm25 float64) {
		met[d.key()] = true
		r := Result{Score: q.score(d, bm25)}
		if f := d.Finding; f != nil {
			r.Type, r.ID, r.Content, r.Date, r.Finding = findingType, f.ID, f.Content, f.Date, f
		} else {
			slice := q.choose(d.Slices, types)
			r.Type, r.ID, r.Content, r.Session, r.Turn, r.Date = string(slice.Type), slice.ID, slice.Content, d.Session, slice.Turn, d.Date
			if first := d.Slices[0]; first.Type == format.Prompt && first != slice {
				r.Request = first.Content
			}
			if q.wants != "" && slice.Type != q.wants {
				r.Score *= otherTypeFactor
			}
		}
		results = append(results, r)
	}
	selected, err := q.Filter.selection(ix.reader, types)
	if err == nil && slices.ContainsFunc(q.weighed, q.known) {
		const candidates = 40
		err = ix.best(selected, q.candidates(), max(candidates, 2*limit), add)
	}
	if err == nil {
		err = ix.nearest(q, types, met, func(d *document) { add(d, 0) })
	}
	return results, err
}

const (
	staleFactor     = 0.7
	otherTypeFactor = 0.7
	// Results this far below the best of their sort would only pad.
	paddingFactor = 0.55
)

func (ix *Index) demoteStale(ctx context.Context, results []Result) error {
	var findings []*Finding
	for _, r := range results {
		findings = append(findings, r.Finding)
	}
	err := annotate(ctx, ix.store, findings)
	for i := range results {
		if results[i].Stale {
			results[i].Score = max(greyScore, results[i].Score*staleFactor)
		}
	}
	return err
}

// best sorts results and keeps at most limit of them, without misses or repeats.
func best(results []Result, limit int) (kept []Result) {
	slices.SortFunc(results, func(a, b Result) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Date, a.Date), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Session, b.Session))
	})
	for _, r := range results {
		padding := r.Score < results[0].Score*paddingFactor && (r.Finding == nil || !r.Stale)
		if len(kept) < limit && r.Score >= greyScore && !padding && !slices.ContainsFunc(kept, func(k Result) bool { return k.ID == r.ID }) {
			kept = append(kept, r)
		}
	}
	return kept
}
