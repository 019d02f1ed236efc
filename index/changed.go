package index

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/checkout"
)

// dateWork tells of each passage which commits its turn led to, and which of its files have changed since.
func (ix *Index) dateWork(ctx context.Context, results []Result) {
	var files []string
	since := time.Now()
	for _, r := range results {
		if r.Passage == nil {
			continue
		}
		r.Commits = slices.Clone(r.work.Turn.Commits)
		files = append(files, r.work.files()...)
		if started := r.work.when(); started.Before(since) {
			since = started
		}
	}
	if ix.store == nil {
		return
	}
	slices.Sort(files)
	changes := checkout.Changes(ctx, ix.store.Repo(), slices.Compact(files), since)
	for _, r := range results {
		if r.Passage == nil || r.work.when().IsZero() {
			continue
		}
		for _, file := range r.work.files() {
			own, later := r.work.split(file, changes[file])
			if len(later) > 0 {
				r.ChangedSince = append(r.ChangedSince, file)
			}
			if own != "" && len(r.work.Turn.Commits) == 0 && !slices.Contains(r.Commits, own) {
				r.Commits = append(r.Commits, own)
			}
		}
	}
}

// files returns those that a passage is about: the ones that it names of all
// that its turn edited or read; or else those edited; or else the few that were read.
func (w *work) files() []string {
	const most, few = 10, 3
	edited := w.Turn.Edited()
	files := slices.DeleteFunc(slices.Concat(edited, w.Turn.Read), func(file string) bool { return !strings.Contains(w.passage.Text, path.Base(file)) })
	if len(files) == 0 {
		files = edited
	}
	if len(files) == 0 && len(w.Turn.Read) <= few {
		files = slices.Clone(w.Turn.Read)
	}
	// Paths come from logs and from the ref, and are handed to git a line each.
	files = slices.DeleteFunc(files, func(file string) bool { return !filepath.IsLocal(file) || strings.ContainsAny(file, "\r\n") })
	return files[:min(len(files), most)]
}

// An edit that was not committed in its turn is taken to be in the file's next
// commit. That may be a squash of its branch, long after.
const committedWithin, landedWithin = 24 * time.Hour, 14 * 24 * time.Hour

// split returns the commit that holds the turn's edit of a file, if one is known, and the changes after that.
func (w *work) split(file string, changes []checkout.Change) (own string, later []checkout.Change) {
	started := w.when().Truncate(time.Second)
	ended := w.Turn.Ended
	if ended.IsZero() {
		ended = w.Header.Ended
	}
	later = slices.DeleteFunc(slices.Clone(changes), func(c checkout.Change) bool { return c.Time.Before(started) })
	isOwn := func(c checkout.Change) bool {
		return c.Time.Before(ended) || slices.ContainsFunc(w.Turn.Commits, func(id string) bool { return strings.HasPrefix(c.Commit, id) })
	}
	if first := slices.IndexFunc(later, isOwn); first >= 0 {
		own = later[first].Commit
		return own, slices.DeleteFunc(later, isOwn)
	}
	if len(later) == 0 || !slices.Contains(w.Turn.Edited(), file) {
		return "", later
	}
	switch wait := later[0].Time.Sub(ended); {
	case wait <= committedWithin:
		return later[0].Commit, later[1:]
	case wait <= landedWithin:
		return "", later[1:]
	}
	return "", later
}
