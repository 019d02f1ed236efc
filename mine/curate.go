package mine

import (
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Forget rejects the findings whose ids start with the prefixes: all of them,
// or none if any prefix is not unique. They will not be mined again.
func Forget(ctx context.Context, store *gitstore.Store, prefixes ...string) (ids []format.ID, err error) {
	err = store.Update(ctx, func(change *gitstore.Change) error {
		ids = nil
		lines := ""
		for _, prefix := range prefixes {
			id, err := change.Resolve(prefix)
			if err != nil {
				return err
			}
			if !slices.Contains(ids, id) {
				change.Forget(id)
				ids, lines = append(ids, id), lines+"\n  "+string(id)
			}
		}
		change.Message = "Forgot " + text.Count(len(ids), "finding") + "\n" + lines
		return nil
	})
	return ids, err
}
