package gitstore

import (
	"context"
	"errors"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Behind reports whether git has fetched knowledge that is not merged yet.
func (s *Store) Behind() bool {
	remote, _ := s.resolve(s.tracking(s.ref))
	if remote == "" || remote == s.standIn {
		return false
	}
	merged, _ := s.resolve(s.bookmark(mergedMark))
	tip, _ := s.resolve(s.ref)
	return tip == "" || remote != merged && remote != tip
}

// Refresh merges what git has already fetched from the remote, so that a clone
// or an ordinary pull is enough to know what the team knows. It uses no
// network. If it fails, the ref serves as it is, and [Store.Unmerged] says why.
func (s *Store) Refresh(ctx context.Context) {
	s.unmerged = nil
	if !s.Behind() {
		return
	}
	err := s.exclusively(ctx, func() error {
		remote, err := s.resolve(s.tracking(s.ref))
		if err == nil && remote != "" {
			_, err = s.rebase(ctx, remote)
		}
		return err
	})
	// A team may have a branch of that name for something else.
	if err != nil && !errors.Is(err, errForeignRef) && !s.readRemoteInstead(ctx) {
		s.unmerged = err
	}
}

// readRemoteInstead serves readers who cannot write, as in an agent's sandbox:
// with nothing unshared, the remote's commit is what a merge would give.
func (s *Store) readRemoteInstead(ctx context.Context) bool {
	remote, _ := s.resolve(s.tracking(s.ref))
	tip, err := s.resolve(s.ref)
	known := err == nil && remote != ""
	allShared := known && (tip == "" || s.isAncestor(ctx, tip, remote))
	if allShared && s.vet(s.remoteRef(), remote) == nil {
		s.standIn = remote
	}
	return s.standIn != ""
}

// Unmerged returns why the last [Store.Refresh] failed, or nil.
func (s *Store) Unmerged() error { return s.unmerged }

// sharedBase returns the last of the ref's commits that is known to have been
// on the remote, or "", and whether the remote has since dropped it.
func (s *Store) sharedBase(ctx context.Context, tip, remote string) (base string, rewritten bool, err error) {
	merged, err := s.resolve(s.bookmark(mergedMark))
	if err != nil {
		return "", false, err
	}
	inRef := merged != "" && tip != "" && s.isAncestor(ctx, merged, tip)
	if inRef && (remote == "" || !s.isAncestor(ctx, merged, remote)) {
		return merged, true, nil
	}
	base, err = s.mergeBase(ctx, tip, remote)
	return base, false, err
}

// A rebasing is a merge of the ref with the remote's commit, not yet written.
type rebasing struct {
	merge
	merged *view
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
	r := &rebasing{merge: merge{ours: sc.local(), theirs: sc.at(remote), rewritten: rewritten}}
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
	proposed, err := s.resolve(s.bookmark(proposedMark))
	sc.check(err)
	if proposed != "" {
		if parent, _ := s.resolve(proposed + "^"); parent != "" && s.isAncestor(ctx, parent, catalog.Tip) {
			r.proposed = merge{base: sc.at(parent), ours: sc.at(proposed), theirs: r.base}.result()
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
	if remote != "" && (remote != r.base.commit || r.rewritten) {
		if next, err = r.write(); err != nil {
			return nil, err
		}
	}
	if next != tip {
		if err := s.checkMovable(ctx, tip); err != nil {
			return nil, err
		}
		if err := s.move(ctx, tip, next, "merged "+s.remoteRef()); err != nil {
			return nil, err
		}
		err = r.keepNews(ctx)
	}
	r.merged.commit = next
	return r, errors.Join(err, s.note(ctx, s.bookmark(mergedMark), remote), r.carryProposal())
}

// write replays the unshared commits on the remote's. The changes to an id that
// the remote changed too are left to a last commit, which holds their outcome.
func (r *rebasing) write() (string, error) {
	sc := r.ours.scene
	if r.ours.commit == "" {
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

// keepUndoable saves the unshared findings that the remote has rejected, as no
// commit will hold them, and lets go of saved ones that are back.
func (r *rebasing) keepUndoable() error {
	bin := openTrash(r.ours.store)
	for id := range bin.Items {
		if r.merged.state(id).present() {
			bin.remove(id)
		}
	}
	ids, _ := r.ours.sort(r.base.changesTo(r.ours))
	for _, id := range ids {
		if ours := r.ours.state(id); ours.present() && !r.merged.state(id).present() {
			if err := bin.add(r.ours.catalog, id, 0); err != nil {
				return err
			}
		}
	}
	return bin.save()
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
