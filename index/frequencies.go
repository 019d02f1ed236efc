package index

import (
	"cmp"
	"math"

	"github.com/git-knowledge/git-knowledge/index/internal/engine"
)

// frequencies counts the documents that hold a term, in the ref's index and the archive's.
type frequencies struct {
	readers []*engine.Reader
	all     uint64
	topical map[string]float64
	counts  map[string]uint64
	err     error // the first that a count met
}

func newFrequencies(readers ...*engine.Reader) *frequencies {
	f := &frequencies{topical: map[string]float64{}, counts: map[string]uint64{}}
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

// topicality tells a subject from a word that is merely rare, such as "anyway":
// a text that has a subject once tends to have it again. It is at most 1.
func (f *frequencies) topicality(text string) float64 {
	if known, ok := f.topical[text]; ok {
		return known
	}
	if f.holders(text) == 0 {
		return 1
	}
	// Before any text is seen, a term counts as a middling one of so many.
	const imagined, middling, least, full, damping = 4.0, 0.4, 0.1, 0.6, 0.75
	sampled, again := imagined, imagined*middling
	for _, r := range f.readers {
		n, m, err := r.Recurrence(text)
		sampled += float64(n)
		again += float64(m)
		f.err = cmp.Or(f.err, err)
	}
	f.topical[text] = math.Pow(min(max(again/sampled, least), full)/full, damping)
	return f.topical[text]
}
