package index

import (
	"cmp"
	"context"

	"github.com/blugelabs/bluge"
	"github.com/blugelabs/bluge/search"
)

// frequencies counts the documents that hold a term.
type frequencies struct {
	reader *bluge.Reader
	all    uint64
	counts map[string]uint64
	err    error // the first that a count met
}

func newFrequencies(reader *bluge.Reader) *frequencies {
	all, err := reader.Count()
	return &frequencies{reader, all, map[string]uint64{}, err}
}

// smoothed is the idf in a somewhat larger index: in a tiny one every term would seem common.
func (f *frequencies) smoothed(holders uint64) float64 {
	const imagined = 50
	return idf(f.all+imagined, holders)
}

func (f *frequencies) holders(term string) uint64 {
	n, ok := f.counts[term]
	if !ok {
		var err error
		n, err = f.count(term)
		f.counts[term], f.err = n, cmp.Or(f.err, err)
	}
	return n
}

// count asks the postings, as the dictionary still counts deleted documents.
func (f *frequencies) count(term string) (uint64, error) {
	var n uint64
	probe := &countQuery{term, &n}
	_, err := f.reader.Search(context.Background(), bluge.NewAllMatches(probe))
	return n, err
}

// countQuery matches nothing, and notes how many documents hold a term.
type countQuery struct {
	term  string
	count *uint64
}

func (c *countQuery) Searcher(reader search.Reader, options search.SearcherOptions) (search.Searcher, error) {
	postings, err := reader.PostingsIterator([]byte(c.term), textField, false, false, false)
	if err != nil {
		return nil, err
	}
	*c.count = postings.Count()
	if err := postings.Close(); err != nil {
		return nil, err
	}
	return bluge.NewMatchNoneQuery().Searcher(reader, options)
}
