package why

import (
	"context"
	"slices"
	"time"
)

// An edit is committed soon. Its branch may be squashed long after, with a new date.
const committedWithin, squashedWithin = 24 * time.Hour, 14 * 24 * time.Hour

// reformattedWithin is how soon a commit must follow to pass for an edit of which it has no line.
const reformattedWithin = 2 * time.Hour

// guess returns the commits whose times and files fit a work of which nothing more is known.
func (h *history) guess(ctx context.Context, w *work, later, amended []*commit) (fitting []*commit) {
	share := func(c *commit) float64 {
		files := h.filesOf(ctx, c)
		shared := slices.DeleteFunc(slices.Clone(w.files), func(file string) bool { return !slices.Contains(files, file) })
		return float64(len(shared)) / float64(len(w.files))
	}
	for _, c := range later {
		wait := c.authored.Sub(w.ended)
		if wait <= 0 {
			fitting = append(fitting, c)
			continue
		}
		if len(fitting) > 0 || wait > squashedWithin {
			break
		}
		// A teammate's work may never have reached this branch, let alone this work tree.
		soon := wait <= committedWithin && (w.turn != wholeSession || share(c) >= 0.5)
		squashed := len(w.commits) > 0 && c.isSquash() && share(c) > 0.5
		if soon || squashed {
			return []*commit{c}
		}
	}
	if len(fitting) > 0 || len(w.commits) == 0 {
		return fitting
	}
	for _, c := range amended {
		if c.committed.Sub(w.ended) <= squashedWithin && share(c) == 1 {
			return []*commit{c}
		}
	}
	return nil
}
