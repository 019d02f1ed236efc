package index

import (
	"cmp"

	"github.com/git-knowledge/git-knowledge/index/internal/engine"
)

// frequencies counts the documents that hold a term.
type frequencies struct {
	reader *engine.Reader
	all    uint64
	counts map[string]uint64
	err    error // the first that a count met
}

func newFrequencies(r *engine.Reader) *frequencies {
	all, err := r.Count()
	return &frequencies{r, all, map[string]uint64{}, err}
}

// smoothed is the idf in a somewhat larger index: in a tiny one every term would seem common.
func (f *frequencies) smoothed(holders uint64) float64 {
	const imagined = 50
	return engine.IDF(f.all+imagined, holders)
}

func (f *frequencies) holders(text string) uint64 {
	n, ok := f.counts[text]
	if !ok {
		var err error
		n, err = f.reader.Holders(text)
		f.counts[text] = n
		f.err = cmp.Or(f.err, err)
	}
	return n
}
