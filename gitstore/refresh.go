package gitstore

import (
	"context"
	"errors"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Behind reports whether git has fetched knowledge that is not merged yet, or
// has deleted the ref or moved it.
func (s *Store) Behind() bool {
	if s.standIn != "" {
		return false
	}
	tip, _, strayed := s.strayed()
	remote, _ := s.resolve(s.tracking(s.ref))
	merged, _ := s.resolve(s.bookmark(mergedMark))
	return strayed || remote != "" && (tip == "" || remote != merged)
}

// Refresh merges what git has already fetched from the remote, so that a clone
// or an ordinary pull is enough to know what the team knows. It uses no
// network. If it fails, the ref serves as it is, and [Store.Unmerged] says why.
// It also takes out of the unshared commits what is to stay in this clone.
func (s *Store) Refresh(ctx context.Context) {
	defer s.trySettling(ctx)
	s.unmerged = nil
	s.standIn = ""
	if !s.Behind() {
		return
	}
	err := s.exclusively(ctx, func() error {
		remote, err := s.resolve(s.tracking(s.ref))
		switch {
		case err != nil || remote == "":
		case s.untouched():
			err = s.takeOver(ctx, remote)
		default:
			_, err = s.rebase(ctx, remote)
		}
		return err
	})
	// A team may have a branch of that name for something else.
	if err != nil && !errors.Is(err, errForeignRef) && !s.readInstead(ctx) {
		s.unmerged = err
	}
}

// untouched reports whether this clone has never had the ref.
func (s *Store) untouched() bool {
	return !slices.ContainsFunc([]string{s.ref, s.bookmark(mergedMark), s.bookmark(proposedMark)}, func(ref string) bool {
		commit, err := s.resolve(ref)
		return commit != "" || err != nil
	})
}

// takeOver is [Store.rebase] for an untouched clone. It reads each file once, for the catalog.
func (s *Store) takeOver(ctx context.Context, remote string) error {
	if err := s.vet(s.remoteRef(), remote); err != nil {
		return err
	}
	s.standIn = remote
	catalog, err := s.current(ctx)
	s.standIn = ""
	if err != nil {
		return err
	}
	theirs := newScene(ctx, catalog).local()
	if len(theirs.revivedSince("")) > 0 || theirs.err != nil {
		_, err := s.rebase(ctx, remote)
		return err
	}
	if err := s.checkMovable(ctx, ""); err != nil {
		return err
	}
	if err := s.move(ctx, "", remote, mergedStep+s.remoteRef()); err != nil {
		return err
	}
	s.follow(ctx)
	return s.note(ctx, s.bookmark(mergedMark), remote)
}

// readInstead serves readers who cannot write, as in an agent's sandbox, and
// reports whether they miss nothing. They read the twin of a displaced ref; and
// with nothing unshared, the remote's commit is what a merge would give.
func (s *Store) readInstead(ctx context.Context) bool {
	tip, twin, strayed := s.strayed()
	if strayed && s.displaced(ctx, tip, twin) {
		s.standIn, tip = twin, twin
	}
	remote, _ := s.resolve(s.tracking(s.ref))
	base, _, err := s.sharedBase(ctx, tip, remote)
	switch {
	case err != nil:
		return false
	case remote == "" || remote == base:
		return true
	case tip == base && s.vet(s.remoteRef(), remote) == nil:
		s.standIn = remote
		return true
	}
	return false
}

// Preview is like [Store.Catalog], but takes no lock and moves no ref. It has
// what git has fetched only if nothing here is unshared.
func (s *Store) Preview(ctx context.Context) (*Catalog, error) {
	if s.Behind() {
		s.readInstead(ctx)
	}
	return s.current(ctx)
}

// Unmerged returns why the last [Store.Refresh] failed, or nil.
func (s *Store) Unmerged() error { return s.unmerged }

// sharedBase returns the last of the ref's commits that is known to have been
// on the remote, or "", and whether the remote has since dropped it.
func (s *Store) sharedBase(ctx context.Context, tip, remote string) (base string, rewritten bool, err error) {
	known, err := s.resolve(s.bookmark(mergedMark))
	if err != nil || tip == "" {
		return "", false, err
	}
	if known != "" && !s.isAncestor(ctx, known, tip) {
		known = ""
	}
	if known != tip && remote != "" { // git's own push and fetch move no bookmark
		if fork := s.forkPoint(ctx, tip); fork != "" && (known == "" || s.isAncestor(ctx, known, fork)) {
			known = fork
		}
	}
	if known != "" && (remote == "" || !s.isAncestor(ctx, known, remote)) {
		return known, true, nil
	}
	base, err = s.mergeBase(ctx, tip, remote)
	return base, false, err
}

// A rebasing is a merge of the ref with the remote's commit, not yet written.
type rebasing struct {
	merge
	merged    *view
	rewritten bool // theirs does not descend from base
}

func (s *Store) planRebase(ctx context.Context, remote string) (*rebasing, error) {
	catalog, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	base, rewritten, err := s.sharedBase(ctx, catalog.Tip, remote)
	if err != nil {
		return nil, err
	}
	if remote != "" && (remote != base || rewritten) {
		if err := s.vet(s.remoteRef(), remote); err != nil {
			return nil, err
		}
	}
	sc := newScene(ctx, catalog)
	r := &rebasing{merge: merge{ours: sc.local(), theirs: sc.at(remote)}, rewritten: rewritten}
	r.base = r.theirs
	if remote != base {
		r.base = sc.at(base)
	}
	if remote == "" { // then all is unshared, the first files too
		r.base = r.theirs
		r.rewritten = false
	} else if remote != base {
		r.theirs.deleted = map[format.ID]bool{}
		sc.check(s.addDeleted(ctx, r.theirs.deleted, base, remote))
	}
	if r.rewritten {
		if r.purge, err = s.readPurge(ctx); err != nil {
			return nil, err
		}
		r.purge.ours = s.forcedHere(ctx, base)
	}
	merged, err := s.resolve(s.bookmark(mergedMark))
	sc.check(err)
	r.revived = r.theirs.revivedSince(merged)
	proposed, err := s.resolve(s.bookmark(proposedMark))
	sc.check(err)
	if proposed != "" {
		if parent, _ := s.resolve(proposed + "^"); parent != "" && s.isAncestor(ctx, parent, catalog.Tip) {
			r.proposed = merge{base: sc.at(parent), ours: sc.at(proposed), theirs: r.base}.result()
			r.landed = r.theirs.entry(s.stampPath()) != r.base.entry(s.stampPath())
		}
	}
	r.merged = r.result()
	return r, sc.err
}

// rebase makes the ref the remote's commit plus what is unshared. The caller holds the lock.
func (s *Store) rebase(ctx context.Context, remote string) (*rebasing, error) {
	r, err := s.planRebase(ctx, remote)
	if err != nil {
		return nil, err
	}
	tip := r.ours.commit
	next := r.ours.commit
	if remote != "" && (remote != r.base.commit || r.rewritten || len(r.revived) > 0) {
		if next, err = r.write(); err != nil {
			return nil, err
		}
	}
	if next != tip {
		if err := s.checkMovable(ctx, tip); err != nil {
			return nil, err
		}
		if err := s.move(ctx, tip, next, mergedStep+s.remoteRef()); err != nil {
			return nil, err
		}
		err = r.keepNews(ctx)
	}
	if r.rewritten {
		s.unsettle()
	}
	r.merged.commit = next
	if remote == "" { // the bookmark stays, to tell what was received from a ref that is now deleted
		return r, err
	}
	s.follow(ctx)
	return r, errors.Join(err, s.note(ctx, s.bookmark(mergedMark), remote), r.carryProposal())
}

// write replays the unshared commits on the remote's. The changes to an id that
// the remote changed too are left to a last commit, which holds their outcome.
func (r *rebasing) write() (string, error) {
	sc := r.ours.scene
	if r.ours.commit == "" && len(r.revived) == 0 {
		return r.theirs.commit, nil
	}
	commits, err := sc.store.history(sc.ctx, r.base.commit, r.ours.commit)
	if err != nil {
		return "", err
	}
	dropped := map[format.ID]bool{}
	for _, commit := range commits {
		ids, _ := sc.sort(commit.changes)
		for _, id := range ids {
			if !r.theirs.state(id).equal(r.base.state(id)) || !r.merged.state(id).equal(r.ours.state(id)) {
				dropped[id] = true
			}
		}
	}
	sc.check(r.keepUndoable())
	if len(r.theirs.changesTo(r.merged)) == 0 {
		return r.theirs.commit, sc.err
	}
	return newReplay(commits, r.merged, dropped, "Merged with "+sc.store.remoteRef()).onto(r.theirs)
}

// keepUndoable saves the unshared findings that the remote has rejected and the
// purged ones, as no commit will hold them, and lets go of saved ones that are back.
func (r *rebasing) keepUndoable() error {
	bin := openTrash(r.ours.store)
	for id := range bin.Items {
		if r.merged.state(id).present() {
			bin.remove(id)
		}
	}
	ids, _ := r.ours.sort(r.base.changesTo(r.ours))
	for _, id := range append(ids, r.purged()...) {
		if ours := r.ours.state(id); ours.present() && !r.merged.asRead(id).present() {
			if err := bin.add(r.ours.catalog, id, 0); err != nil {
				return err
			}
		}
	}
	return bin.save()
}

// purged returns the findings that go because a forced push took them off the remote.
func (r *rebasing) purged() []format.ID {
	if !r.rewritten {
		return nil
	}
	ids, _ := r.ours.sort(r.ours.changesTo(r.merged))
	return slices.DeleteFunc(ids, func(id format.ID) bool {
		return r.ours.catalog.findings[id] == nil || r.theirs.state(id).seen || r.merged.state(id).present()
	})
}

// carryProposal moves the record of what was proposed onto the remote's commit.
// It goes once the remote has decided on all of it.
func (r *rebasing) carryProposal() error {
	if r.proposed == nil || r.theirs.commit == r.base.commit {
		return nil
	}
	return r.theirs.noteProposal(merge{base: r.base, ours: r.proposed, theirs: r.theirs}.result())
}

// noteProposal records that a tree was proposed on top of v's commit.
func (v *view) noteProposal(proposed *view) error {
	ref := v.store.bookmark(proposedMark)
	d := v.draftTo(proposed, "Proposed")
	if v.err != nil {
		return v.err
	}
	if len(d.entries) == 0 {
		return v.store.note(v.ctx, ref, "")
	}
	commit, err := v.store.write(v.ctx, v.commit, d)
	if err != nil {
		return err
	}
	return v.store.guarded(v.ctx, v.commit, commit, func() error { return v.store.note(v.ctx, ref, commit) }, func() error { return v.store.note(v.ctx, ref, "") })
}
