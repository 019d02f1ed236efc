package mine

import (
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/mine/internal/rules"
)

// reword puts findings whose words came from a forgotten session in those of
// their other sources, where a log of one is at hand. It returns the ids of the rest.
// The caller holds the rules' lock.
func reword(ctx context.Context, store *gitstore.Store, ids []format.ID) (rest []format.ID, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	r := newRun(store, Options{})
	r.dry = true
	r.again = map[string]bool{}
	for _, s := range catalog.Sessions() {
		if slices.ContainsFunc(s.Observed, func(o format.Observation) bool { return slices.Contains(ids, o.ID) }) {
			r.again[s.Name] = true
		}
	}
	if err := r.gather(ctx); err != nil {
		return ids, err
	}
	var sightings []rules.Candidate
	for _, m := range r.mined {
		if r.again[m.Record.Name] {
			sightings = append(sightings, m.Candidates...)
		}
	}
	err = store.Update(ctx, func(change *gitstore.Change) error {
		rest = nil
		change.Message = "Reworded what a forgotten session had put in words"
		for _, id := range ids {
			stored, err := change.Finding(id)
			fresh := rules.Word(id, sightings)
			if err != nil || stored.Edited || fresh == nil {
				rest = append(rest, id)
				continue
			}
			fresh.Confidence, fresh.Supersedes, fresh.Contradicts = stored.Confidence, stored.Supersedes, stored.Contradicts
			if err := change.Revise(fresh); err != nil {
				return err
			}
		}
		return nil
	})
	return rest, err
}
