package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/tally"
)

// Glimpse serves until the ref is first indexed, as in a fresh clone. If [Peek]
// found no index of it, Glimpse makes one in memory, of the findings that most
// sessions met and of no past work. It takes no lock.
func (ix *Index) Glimpse(ctx context.Context) error {
	const most = 1000
	if ix.reader != nil {
		return nil
	}
	catalog, err := ix.store.Preview(ctx)
	if err != nil || len(catalog.Findings()) == 0 {
		return nil //nolint:nilerr // the run that builds the index says what is wrong
	}
	seen := tally.New(catalog.Records())
	ids := catalog.Findings()
	sources := map[format.ID]int{}
	for _, id := range ids {
		sources[id] = len(seen.Sources(id))
	}
	slices.SortStableFunc(ids, func(a, b format.ID) int { return cmp.Compare(sources[b], sources[a]) })
	if ix.mark, err = ix.markOf(catalog); err == nil {
		ix.reader, err = engine.InMemory(func(w *engine.Writer) error {
			b := documenter{add: w.Add, from: catalog, seen: seen}
			return b.put(ids[:min(len(ids), most)], nil)
		})
	}
	if err != nil {
		return fmt.Errorf("read the findings: %w", err)
	}
	return nil
}
