package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/index/internal/engine"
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
	if !ix.mayEmbed() || q.Retriever == BM25 || len(q.words) == 0 {
		return nil
	}
	v, _ := openVectors(ix.store) // status reports bad settings
	if v == nil || time.Since(v.outage().Time).Abs() < outagePause {
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, searchPatience)
	defer cancel()
	asked, err := v.embed(limited, []string{q.Text})
	v.note(err)
	if err != nil {
		return nil
	}
	limited, cancel = context.WithTimeout(ctx, searchPatience)
	defer cancel()
	if err := v.fill(limited, ix); limited.Err() == nil {
		v.note(err)
	}
	return v.near(asked[0])
}

func (v *vectors) near(asked []float32) meaning {
	// Between these, as shares of the way from unrelated to identical, nearness runs from 0 to 1.
	const far, near = 0.25, 0.75
	var unrelated float64
	for _, decoy := range decoys {
		known, ok := v.ByText[hashText(decoy)]
		if !ok {
			return nil
		}
		unrelated += known.cosine(asked) / float64(len(decoys))
	}
	m := meaning{}
	for _, p := range v.Places {
		if share := (v.ByText[p.Text].cosine(asked) - unrelated) / max(1-unrelated, 0.01); share > far {
			m[p.Document] = min(1, (share-far)/(near-far))
		}
	}
	return m
}

// raise returns a score with the document's nearness added. Alone, only the nearest make a hit.
func (m meaning) raise(d *document, score float64) float64 {
	weight := 0.75
	if d.Finding == nil {
		weight = 0.6
	}
	return score + (1-score)*weight*m[d.key()]
}

// nearest visits the documents of some types that are nearest in meaning, apart from those met already.
func (ix *Index) nearest(q *weighedQuery, types []string, met map[documentKey]bool, visit func(*document)) error {
	const most = 20
	var owners []string
	for _, key := range slices.SortedFunc(maps.Keys(q.meaning), func(a, b documentKey) int {
		return cmp.Or(cmp.Compare(q.meaning[b], q.meaning[a]), cmp.Compare(a.Owner, b.Owner))
	}) {
		if !met[key] && len(owners) < most && (key.Turn == 0) == (types[0] == findingType) {
			owners = append(owners, key.Owner)
		}
	}
	if len(owners) == 0 {
		return nil
	}
	return ix.documents(q.Filter, types, owners, func(d *document) {
		if key := d.key(); q.meaning[key] > 0 && !met[key] {
			visit(d)
		}
	})
}

// documents visits those of some types that pass a filter and, if any are given, belong to the owners.
func (ix *Index) documents(filter Filter, types, owners []string, visit func(*document)) error {
	selected, err := filter.selection(ix.reader, types)
	if err != nil {
		return err
	}
	if len(owners) > 0 {
		selected[engine.IDField] = owners
	}
	return ix.each(selected, visit)
}
