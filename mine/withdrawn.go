package mine

import (
	"context"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// noteWithdrawn notes that a session took a claim back. Its finding goes with it
// only if that is still in a miner's words, and nothing else bears it out.
func (w *writer) noteWithdrawn(id format.ID, seen *tally.Tally) {
	if !w.Has(id) || seen.Support(id) > 0 {
		return
	}
	f, err := w.Finding(id)
	if err != nil { // it cannot be read, so nobody is told of it
		return
	}
	if mined := f.Miner.IsModel() || f.Miner.IsRule(); mined && f.ID == format.ContentID(f.Content) {
		w.baseless = append(w.baseless, string(id))
	}
}

// forgetWithdrawn forgets the findings that a commit left without a basis, and returns a notice of that, if any.
func (r *run) forgetWithdrawn(ctx context.Context, w *writer) (notice string, err error) {
	if len(w.baseless) == 0 {
		return "", nil
	}
	_, err = r.store.Forget(ctx, "the session took it back", w.baseless...)
	return "Forgot " + text.Count(len(w.baseless), "finding") + " that a session took back", err
}
