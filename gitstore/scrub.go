package gitstore

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// scrub returns a commit in place of next, which is the change as written. Its
// history after base holds nothing that was taken back: no file of a finding, a
// rejected session or a marker that next does not hold, no earlier record of
// those in c.forgotten, and no sketch of a wording that is shared nowhere.
// Commits before the first that did are kept. If there is none, it returns next.
//
// A plain `git push` sends every commit, so this is what keeps words back.
func (c *Change) scrub(base, next string) (string, error) {
	if base == next {
		return next, nil
	}
	sc := newScene(c.ctx, c.Catalog)
	target, err := sc.at(next).withoutPrivateSketches(sc.at(base))
	if err != nil {
		return "", err
	}
	commits, err := c.store.history(c.ctx, base, c.Tip)
	if err != nil {
		return "", err
	}
	dropped := maps.Clone(c.forgotten)
	maps.Copy(dropped, target.takenBack(commits))
	r := newReplay(commits, target, dropped, c.notes.appendTo(c.Message))
	onto := base
	// After a merge by hand, only a replay of them all still descends from the remote's commit.
	for len(r.commits) > 0 {
		oldest := r.commits[len(r.commits)-1]
		if oldest.parent != onto || r.touches(oldest) {
			break
		}
		onto, r.commits = oldest.id, r.commits[:len(r.commits)-1]
	}
	if target.commit == next && !slices.ContainsFunc(r.commits, r.touches) {
		return next, sc.err
	}
	if err := c.keepUndoable(target, r.commits); err != nil {
		return "", err
	}
	return r.onto(sc.at(onto))
}

// takenBack returns the ids of which the commits hold something that v does not.
// An earlier record of a present session does not count: it has only grown.
func (v *view) takenBack(commits []revision) map[format.ID]bool {
	ids := map[format.ID]bool{}
	for _, commit := range commits {
		for _, c := range commit.changes {
			if !c.to.exists() || v.entry(c.path) == c.to {
				continue
			}
			if id := markedBy(c.path); id != "" {
				ids[id] = true
			}
			id := v.owner(c.path, c.to)
			if id == "" || v.isBroken(id) {
				continue
			}
			if isFinding(c.path) || !v.state(id).present() {
				ids[id] = true
			}
		}
	}
	return ids
}

// isBroken reports whether an id's file cannot be read. A slip of the hand takes nothing back.
func (v *view) isBroken(id format.ID) bool {
	now := v.state(id)
	return now.present() && !readable(now.files)
}

// keepUndoable saves the findings that were deleted by hand, and that only these commits hold.
func (c *Change) keepUndoable(target *view, commits []revision) error {
	bin := openTrash(c.store)
	for _, commit := range commits {
		for _, change := range commit.changes {
			id := target.owner(change.path, change.to)
			_, saved := bin.Items[id]
			deleted := id != "" && isFinding(change.path) && !target.state(id).present()
			if !deleted || saved || c.forgotten[id] {
				continue
			}
			if err := bin.addFiles(c.Catalog, id, []file{target.describe(change.path, change.to)}, 0); err != nil {
				return err
			}
		}
	}
	return bin.save()
}

// withoutPrivateSketches returns v with an empty marker wherever an unshared one
// would spell out a wording that is neither shared nor about to be: a list of
// words turns a sketch back into its text. The archive keeps those sketches.
func (v *view) withoutPrivateSketches(shared *view) (*view, error) {
	private := v.privateSketches(shared)
	if len(private) == 0 || v.err != nil {
		return v, v.err
	}
	kept := archive.Of(v.store.repo)
	all := kept.Sketches()
	maps.Copy(all, private)
	if err := kept.SetSketches(all); err != nil {
		return nil, err
	}
	d := draft{writes: map[string][]byte{}}
	for id := range private {
		d.writes[format.MarkerPath(id)] = nil
	}
	commit, err := v.store.write(v.ctx, v.commit, d)
	if err != nil {
		return nil, err
	}
	return v.at(commit), nil
}

func (v *view) privateSketches(shared *view) map[format.ID]format.Sketch {
	proposed := shared
	commit, err := v.store.resolve(v.store.bookmark(proposedMark))
	v.check(err)
	if commit != "" {
		proposed = v.at(commit)
	}
	changes := shared.changesTo(v)
	ids, _ := v.sort(changes)
	told := map[format.Sketch]bool{}
	for _, id := range ids {
		for _, f := range slices.Concat(shared.state(id).files, proposed.state(id).files, v.state(id).files) {
			told[f.Wording] = true
		}
	}
	private := map[format.ID]format.Sketch{}
	for _, c := range changes {
		id := markedBy(c.path)
		if id == "" || c.from.exists() || !c.to.regular() || proposed.entry(c.path) == c.to {
			continue
		}
		sketch, err := v.catalog.sketchAt(c.path, c.to.blob)
		v.check(err)
		if len(sketch.Words()) > 0 && !told[sketch] && !v.isBroken(id) {
			private[id] = sketch
		}
	}
	return private
}

// expireReflogs empties those of our refs, by which git would keep what scrub left behind.
func (s *Store) expireReflogs(ctx context.Context) error {
	if err := s.keepAuthorship(ctx); err != nil {
		return err
	}
	bookmarks, err := s.repo.Run(ctx, "for-each-ref", "--format=%(refname)", "refs/knowledge-sync/")
	if err != nil {
		return err
	}
	for _, ref := range append(strings.Fields(bookmarks), s.ref) {
		if _, err := s.repo.Run(ctx, "reflog", "exists", ref); err != nil {
			continue
		}
		s.clearLock(ctx, ref)
		s.clearLock(ctx, "logs/"+ref)
		if _, err := s.repo.Run(ctx, "reflog", "expire", "--expire=all", ref); err != nil {
			return s.unwritable(err)
		}
	}
	return nil
}

// TookBack reports whether a finding's wording or a session has gone since an
// earlier commit, or if that cannot be told.
func (c *Catalog) TookBack(since string) (gone bool) {
	err := c.store.walkChanges(since, c.Tip, func(change pathChange) error {
		wasRecord := change.from.exists() && isRecord(change.path)
		gone = gone || wasRecord && (isFinding(change.path) || !c.Has(format.PathID(change.path)))
		batched, err := c.batchedIn(change)
		batched = append(batched, c.batched[markedBy(change.path)]...)
		gone = gone || slices.ContainsFunc(batched, func(f file) bool { return !c.Has(f.ID) })
		return err
	})
	return gone || err != nil
}
