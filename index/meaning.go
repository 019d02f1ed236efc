package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"
)

// meaning holds the documents that are near a query in meaning, each with how
// near, from 0 to 1.
type meaning map[documentKey]float64

// decoys are about software, and about nothing in particular. Models differ
// widely in the cosine that they give unrelated texts, which these measure.
var decoys = []string{
	"The function returns a list of items.",
	"Update the file and try again.",
	"This project has several modules and a few scripts.",
	"The user asked for a small change to the layout.",
	"An option controls how the program starts.",
	"The value was moved to another place in the code.",
	"Some work remains to be done next week.",
	"A new version was made available to the team.",
}

// A search waits so long for its own vector, as long again for those of new
// documents, and after a failure does without for a while.
const searchPatience, outagePause = time.Second, time.Minute

// meaningOf returns nil if vectors are off or the server does not answer. An
// index for an agent's hook never reaches the network.
func (ix *Index) meaningOf(ctx context.Context, q *parsedQuery) meaning {
	if !ix.mayEmbed() || q.Retriever == BM25 || len(q.has) == 0 {
		return nil
	}
	caches, _ := ix.vectorCaches() // status reports bad settings
	if len(caches) == 0 || time.Since(caches[0].outage().Time).Abs() < outagePause {
		return nil
	}
	first := caches[0]
	limited, cancel := context.WithTimeout(ctx, searchPatience)
	defer cancel()
	asked, err := first.embed(limited, []string{q.Text})
	first.note(err)
	if err != nil {
		return nil
	}
	limited, cancel = context.WithTimeout(ctx, searchPatience)
	defer cancel()
	for _, v := range caches {
		v.dropUnlike(asked[0])
		err = cmp.Or(err, v.fill(limited))
	}
	if limited.Err() == nil {
		first.note(err)
	}
	return near(caches, asked[0])
}

func near(caches []*vectors, asked []float32) meaning {
	// Between these, as shares of the way from unrelated to identical, nearness runs from 0 to 1.
	const far, near = 0.25, 0.75
	var unrelated float64
	for _, decoy := range decoys {
		known, ok := caches[0].ByText[hashText(decoy)]
		if !ok {
			return nil
		}
		unrelated += known.cosine(asked) / float64(len(decoys))
	}
	m := meaning{}
	for _, v := range caches {
		for _, p := range v.Places {
			if share := (v.ByText[p.Text].cosine(asked) - unrelated) / max(1-unrelated, 0.01); share > far {
				m[p.Document] = max(m[p.Document], min(1, (share-far)/(near-far)))
			}
		}
	}
	return m
}

// raise returns a score with the document's nearness added. Alone, only the nearest make a hit.
func (m meaning) raise(key documentKey, score float64) float64 {
	weight := 0.75
	if key.Turn > 0 {
		weight = 0.6
	}
	return score + (1-score)*weight*m[key]
}

// nearest returns the wanted documents that are nearest in meaning.
func (m meaning) nearest(wanted func(documentKey) bool) []documentKey {
	const most = 20
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(m)), func(key documentKey) bool { return !wanted(key) })
	slices.SortFunc(keys, func(a, b documentKey) int {
		return cmp.Or(cmp.Compare(m[b], m[a]), cmp.Compare(a.Owner, b.Owner), a.Turn-b.Turn)
	})
	return keys[:min(len(keys), most)]
}
