package index

import (
	"math"

	"github.com/blugelabs/bluge/search"
	"github.com/blugelabs/bluge/search/similarity"
	segment "github.com/blugelabs/bluge_segment_api"
)

const k1, lengthWeight = 1.2, 0.75

// bm25 is bluge's similarity with the inverse document frequency put right.
// bluge misplaces a bracket in it, so that rarity hardly counts.
type bm25 struct{ *similarity.BM25Similarity }

func newBM25() bm25 { return bm25{similarity.NewBM25SimilarityBK1(lengthWeight, k1)} }

func (s bm25) Scorer(boost float64, all segment.CollectionStats, term segment.TermStats) search.Scorer {
	var documents uint64
	if all != nil {
		documents = all.DocumentCount()
	}
	rarity := search.NewExplanation(idf(documents, term.DocumentFrequency()), "idf")
	return similarity.NewBM25Scorer(boost, k1, lengthWeight, s.AverageFieldLength(all), rarity)
}

// idf is the weight of a term that holders of all documents have.
func idf(all, holders uint64) float64 {
	n := float64(min(holders, all))
	return math.Log(1 + (float64(all)-n+0.5)/(n+0.5))
}
