package index

import (
	"cmp"
)

// frequencies counts the documents that hold a term.
type frequencies struct {
	reader *reader
	all    uint64
	counts map[string]uint64
	err    error // the first that a count met
}

func newFrequencies(r *reader) *frequencies {
	all, err := r.Count()
	return &frequencies{r, all, map[string]uint64{}, err}
}

// smoothed is the idf in a somewhat larger index: in a tiny one every term would seem common.
func (f *frequencies) smoothed(holders uint64) float64 {
	const imagined = 50
	return idf(f.all+imagined, holders)
}

func (f *frequencies) holders(text string) uint64 {
	n, ok := f.counts[text]
	if !ok {
		var err error
		n, err = f.reader.holders(term{textField, text})
		f.counts[text], f.err = n, cmp.Or(f.err, err)
	}
	return n
}
