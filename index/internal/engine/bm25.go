package engine

import (
	"cmp"
	"container/heap"
	"iter"
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring"
)

const k1, lengthWeight = 1.2, 0.75

// IDF is the weight of a term that holders of all documents have. bluge's own
// has a misplaced bracket, so that rarity hardly counts.
func IDF(all, holders uint64) float64 {
	n := float64(min(holders, all))
	return math.Log(1 + (float64(all)-n+0.5)/(n+0.5))
}

// A field's norm is its length, in the bits of a float.
func lengthOf(norm float64) float64 { return float64(math.Float32bits(float32(norm))) }

// textLength is a term that each document holds as often as its text has terms.
// bluge's own statistics count deleted documents, and change when segments merge.
var textLength = term{"length", "text"}

// measure returns the average length of the documents' texts.
func (r *Reader) measure() (float64, error) {
	var sum, count int
	for _, p := range r.parts {
		err := p.scan(textLength, p.deleted, func(_ uint64, frequency int, _ float64) {
			sum += frequency
			count++
		})
		if err != nil {
			return 0, err
		}
	}
	return float64(sum) / float64(max(count, 1)), nil
}

// scan visits the postings of a term, without those in except.
func (p *part) scan(t term, except *roaring.Bitmap, visit func(doc uint64, frequency int, norm float64)) error {
	return p.scanWhile(t, except, func(doc uint64, frequency int, norm float64) bool {
		visit(doc, frequency, norm)
		return true
	})
}

func (p *part) scanWhile(t term, except *roaring.Bitmap, visit func(doc uint64, frequency int, norm float64) bool) error {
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
		if !visit(posting.Number(), posting.Frequency(), posting.Norm()) {
			return nil
		}
	}
	return err
}

// Recurrence samples the documents that hold a term, and counts those that hold it more than once.
func (r *Reader) Recurrence(text string) (sampled, again int, err error) {
	const sample = 200
	for _, p := range r.parts {
		seen := 0
		err := p.scanWhile(term{textField, text}, p.deleted, func(_ uint64, frequency int, _ float64) bool {
			seen++
			if frequency > 1 {
				again++
			}
			return seen < sample
		})
		if err != nil {
			return 0, 0, err
		}
		sampled += seen
	}
	return sampled, again, nil
}

// WeighedTerm is a term of the text, with what stands for its IDF.
type WeighedTerm struct {
	Text     string
	Weight   float64
	Required bool // a document without it is not found
}

// Match is a document that was found.
type Match struct {
	Stored []byte
	Score  float64
}

// Ranked yields the documents of a selection that hold any of the terms, by
// BM25, best first. A document is read only when its turn comes.
func (r *Reader) Ranked(s Selection, terms []WeighedTerm) iter.Seq2[Match, error] {
	return func(yield func(Match, error) bool) {
		var queue ranking
		for i, p := range r.parts {
			scores, err := p.scores(s, terms, r.averageLength)
			if err != nil {
				yield(Match{}, err)
				return
			}
			queue = slices.Grow(queue, len(scores))
			for doc, score := range scores {
				if score > 0 {
					queue = append(queue, scored{score, uint32(i), uint32(doc)})
				}
			}
		}
		heap.Init(&queue)
		for len(queue) > 0 {
			best := heap.Pop(&queue).(scored)
			stored, err := r.parts[best.part].stored(best.doc)
			if !yield(Match{stored, best.score}, err) {
				return
			}
		}
	}
}

type scored struct {
	score     float64
	part, doc uint32
}

// ranking is a heap with the best document on top, and of equals the earliest.
type ranking []scored

func (r ranking) Len() int      { return len(r) }
func (r ranking) Swap(i, j int) { r[i], r[j] = r[j], r[i] }
func (r *ranking) Push(x any)   { *r = append(*r, x.(scored)) }

func (r ranking) Less(i, j int) bool {
	if r[i].score != r[j].score {
		return r[i].score > r[j].score
	}
	return cmp.Or(cmp.Compare(r[i].part, r[j].part), cmp.Compare(r[i].doc, r[j].doc)) < 0
}

func (r *ranking) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}

// scores returns the BM25 of the selected documents, by number.
func (p *part) scores(s Selection, terms []WeighedTerm, averageLength float64) ([]float64, error) {
	docs, err := p.selected(s)
	if err != nil {
		return nil, err
	}
	for _, t := range terms {
		if !t.Required {
			continue
		}
		holding, err := p.selected(Selection{textField: {t.Text}})
		if err != nil {
			return nil, err
		}
		docs.And(holding)
	}
	if docs.IsEmpty() {
		return nil, nil
	}
	scores, others := make([]float64, p.Count()), roaring.Flip(docs, 0, p.Count())
	// Postings are read faster without exceptions, which pay only if they are many.
	except := others
	if others.GetCardinality() < p.Count()/2 {
		except = nil
	}
	for _, t := range terms {
		err := p.scan(term{textField, t.Text}, except, func(doc uint64, frequency int, norm float64) {
			saturation := k1 * (1 - lengthWeight + lengthWeight*lengthOf(norm)/averageLength)
			scores[doc] += t.Weight * float64(frequency) / (float64(frequency) + saturation)
		})
		if err != nil {
			return nil, err
		}
	}
	for _, doc := range others.ToArray() {
		scores[doc] = 0
	}
	return scores, nil
}
