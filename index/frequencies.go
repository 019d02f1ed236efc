package index

import (
	"cmp"

	"github.com/git-knowledge/git-knowledge/index/internal/engine"
)

// frequencies counts the documents that hold a term, in the ref's index and the archive's.
type frequencies struct {
	readers []*engine.Reader
	all     uint64
	counts  map[string]uint64
	err     error // the first that a count met
}

func newFrequencies(readers ...*engine.Reader) *frequencies {
	f := &frequencies{counts: map[string]uint64{}}
	for _, r := range readers {
		if r != nil {
			count, err := r.Count()
			f.readers = append(f.readers, r)
			f.all += count
			f.err = cmp.Or(f.err, err)
		}
	}
	return f
}

// smoothed is the idf in a somewhat larger index: in a tiny one every term would seem common.
func (f *frequencies) smoothed(holders uint64) float64 {
	const imagined = 50
	return engine.IDF(f.all+imagined, holders)
}

func (f *frequencies) holders(text string) uint64 {
	sum, known := f.counts[text]
	if known {
		return sum
	}
	for _, r := range f.readers {
		n, err := r.Holders(text)
		sum += n
		f.err = cmp.Or(f.err, err)
	}
	f.counts[text] = sum
	return sum
}
