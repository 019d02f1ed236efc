package index

import (
	"math"
	"slices"
	"sort"

	"github.com/RoaringBitmap/roaring"
)

const k1, lengthWeight = 1.2, 0.75

// idf is the weight of a term that holders of all documents have. bluge's own
// has a misplaced bracket, so that rarity hardly counts.
func idf(all, holders uint64) float64 {
	n := float64(min(holders, all))
	return math.Log(1 + (float64(all)-n+0.5)/(n+0.5))
}

// A field's norm is its length, in the bits of a float.
func normOf(_ string, length int) float32 { return math.Float32frombits(uint32(length)) }
func lengthOf(norm float64) float64       { return float64(math.Float32bits(float32(norm))) }

// textLength is a term that each document holds as often as its text has terms.
// bluge's own statistics count deleted documents, and change when segments merge.
var textLength = term{"length", "text"}

// averageLength is that of the documents' texts.
func (r *reader) averageLength() (float64, error) {
	var sum, count int
	for _, p := range r.parts {
		err := p.scan(textLength, p.deleted, func(_ uint64, frequency int, _ float64) { sum, count = sum+frequency, count+1 })
		if err != nil {
			return 0, err
		}
	}
	return float64(sum) / float64(max(count, 1)), nil
}

// scan visits the postings of a term, without those in except.
func (p *part) scan(t term, except *roaring.Bitmap, visit func(doc uint64, frequency int, norm float64)) error {
	list, err := p.postings(t, except)
	if err != nil {
		return err
	}
	postings, err := list.Iterator(true, true, false, nil)
	for err == nil {
		posting, err := postings.Next()
		if err != nil || posting == nil {
			return err
		}
		visit(posting.Number(), posting.Frequency(), posting.Norm())
	}
	return err
}

// A weighedTerm is a term of the text, with what stands for its idf.
type weighedTerm struct {
	text   string
	weight float64
}

// best calls visit for the documents of a selection that BM25 ranks highest, best first.
func (ix *Index) best(s selection, terms []weighedTerm, limit int, visit func(d *document, bm25 float64)) error {
	type match struct {
		*part
		doc   uint32
		score float64
	}
	var top []match
	for _, p := range ix.reader.parts {
		scores, err := p.scores(s, terms, ix.manifest.AverageLength)
		if err != nil {
			return err
		}
		for doc, score := range scores {
			if score > 0 && (len(top) < limit || score > top[limit-1].score) {
				at := sort.Search(len(top), func(i int) bool { return top[i].score < score })
				top = slices.Insert(top[:min(len(top), limit-1)], at, match{p, uint32(doc), score})
			}
		}
	}
	for _, m := range top {
		d, err := m.document(m.doc)
		if err != nil {
			return err
		}
		visit(d, m.score)
	}
	return nil
}

// scores returns the BM25 of the selected documents, by number.
func (p *part) scores(s selection, terms []weighedTerm, averageLength float64) ([]float64, error) {
	docs, err := p.selected(s)
	if err != nil || docs.IsEmpty() {
		return nil, err
	}
	scores, others := make([]float64, docs.Maximum()+1), roaring.Flip(docs, 0, p.Count())
	for _, t := range terms {
		err := p.scan(term{textField, t.text}, others, func(doc uint64, frequency int, norm float64) {
			saturation := k1 * (1 - lengthWeight + lengthWeight*lengthOf(norm)/averageLength)
			scores[doc] += t.weight * float64(frequency) / (float64(frequency) + saturation)
		})
		if err != nil {
			return nil, err
		}
	}
	return scores, nil
}
