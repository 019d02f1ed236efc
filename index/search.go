package index

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/index/internal/engine"
)

// Retriever is a way of ranking.
type Retriever string

// The retrievers.
const (
	// Hybrid fuses BM25 with how much of the query a result covers, error
	// signatures, support and any embeddings. It is the default.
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
const hitScore, greyScore, greyWork = 0.6, 0.25, 0.22

const defaultLimit = 10

// Query is a search. Any text is valid.
type Query struct {
	Text      string
	Filter    Filter
	Retriever Retriever
	Limit     int    // 10 if not set
	Except    string // a session to leave out, as it is the one that asks
	// Unasked says that the text is a request or an error, and nobody wants a
	// search. Only what is sure is then a hit, and only what nearly is, grey.
	Unasked bool
	Failed  bool // that text is the error of a command
}

// Search returns findings and passages in one ranking, best first.
func (ix *Index) Search(ctx context.Context, query Query) ([]Result, error) {
	query.Limit = cmp.Or(query.Limit, defaultLimit)
	query.Filter.keptOnly = ix.keptOnly
	if query.Unasked && routine(query.Text) {
		return []Result{}, nil
	}
	q := parse(query)
	q.meaning = ix.meaningOf(ctx, q)
	var findings []Result
	var found []*work
	err := ix.read(ctx, func() (err error) {
		counts := newFrequencies(ix.reader, ix.notes.reader, ix.conversations.reader)
		q.findWords(counts)
		if findings, err = ix.findFindings(q.weigh(counts, findingFloor)); err != nil {
			return err
		}
		weighed := q.weigh(counts, 0)
		if found, err = ix.findWork(weighed); err != nil {
			return err
		}
		found = ix.lastWord(weighed, distinctPassages(found))
		return counts.err
	})
	if err != nil {
		return nil, err
	}
	findings = withoutPadding(findings, 2*query.Limit)
	if err := ix.demoteStale(ctx, findings); err != nil {
		return nil, err
	}
	results := withoutPadding(append(findings, passagesOf(found)...), query.Limit)
	for i := range results {
		results[i].settle()
	}
	if query.Unasked {
		results = q.onlySure(results)
	}
	ix.dateWork(ctx, results)
	return ix.historyResult(ctx, query, results)
}

func (ix *Index) findFindings(q *weighedQuery) (results []Result, err error) {
	if !q.Filter.allows(findingType) {
		return nil, nil
	}
	for _, reader := range ix.findingReaders() {
		found, err := q.findingsIn(reader)
		if err != nil {
			return nil, err
		}
		results = append(results, found...)
	}
	return slices.DeleteFunc(results, func(r Result) bool { return ix.isSettled(r.Finding) }), nil
}

// findingsIn scores the findings that BM25 ranks highest, or that are nearest in meaning.
func (q *weighedQuery) findingsIn(reader *engine.Reader) (results []Result, err error) {
	selected, err := q.Filter.selection(reader, []string{findingType})
	if err != nil {
		return nil, err
	}
	met := map[documentKey]bool{}
	add := func(d *document, bm25 float64) {
		met[d.key()] = true
		f := d.Finding
		score := q.scoreFinding(f, bm25)
		// A question about past work is answered by a finding only if that is sure.
		wanted := q.wants == "" || score >= hitScore
		if wanted && q.quotedIn(f.text()) {
			results = append(results, Result{Type: findingType, ID: f.ID, Content: f.Content, Score: score, Date: f.Date, Finding: f})
		}
	}
	const candidates = 40
	for match, err := range reader.Ranked(selected, q.candidates()) {
		if err != nil {
			return nil, err
		}
		d, err := decode(match.Stored)
		if err != nil {
			return nil, err
		}
		add(d, match.Score)
		if len(met) == max(candidates, 2*q.Limit) {
			break
		}
	}
	near := q.meaning.nearest(func(key documentKey) bool { return key.Turn == 0 && !met[key] })
	if len(near) == 0 {
		return results, nil
	}
	for _, key := range near {
		selected[engine.IDField] = append(selected[engine.IDField], key.Owner)
	}
	err = each(reader, selected, func(d *document) { add(d, 0) })
	return results, err
}

const (
	staleFactor     = 0.7
	otherTypeFactor = 0.7
	// Results this far below the best would only pad.
	paddingFactor = 0.55
)

func (ix *Index) demoteStale(ctx context.Context, results []Result) error {
	var findings []*Finding
	for _, r := range results {
		findings = append(findings, r.Finding)
	}
	err := annotate(ix.store, ix.checker(ctx), findings)
	for i := range results {
		if results[i].Stale {
			results[i].Score = max(greyScore, results[i].Score*staleFactor)
		}
	}
	return err
}

// withoutPadding sorts results and keeps at most limit of them, without those
// that miss or lie far below the best.
func withoutPadding(results []Result, limit int) []Result {
	slices.SortStableFunc(results, func(a, b Result) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Date, a.Date), cmp.Compare(a.ID, b.ID))
	})
	kept := []Result{}
	for _, r := range results {
		least := greyScore
		if r.Passage != nil {
			least = greyWork
		}
		if len(kept) < limit && r.Score >= least && !r.Pads(results[0]) {
			kept = append(kept, r)
		}
	}
	return kept
}
