package gitstore

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// A purge is a forced push, as a clone sees it. Nothing tells whether it was
// meant, so each clone sends again only what it wrote itself: an accident then
// loses nothing, and no bystander undoes what an author took back.
type purge struct {
	authorship
	ours bool // this clone forced the push
}

func (s *Store) readPurge(ctx context.Context) (*purge, error) {
	a, err := s.readAuthorship(ctx)
	return &purge{authorship: a}, err
}

// forcedHere reports whether a push from this clone took a commit off the remote.
func (s *Store) forcedHere(ctx context.Context, commit string) bool {
	steps, _ := s.steps(ctx, s.tracking(s.ref)) // without a reflog, it cannot be told
	if last := slices.IndexFunc(steps, func(st step) bool { return s.isAncestor(ctx, commit, st.commit) }); last >= 0 {
		steps = steps[:last]
	}
	return len(steps) > 0 && steps[len(steps)-1].pushed()
}

// own reports whether this clone wrote what the remote had as base, and lost by going back to theirs.
func (p *purge) own(base, theirs state) bool {
	lost := base.files[0]
	if !theirs.seen { // it is ours even if a reviewer corrected it
		return p.created(lost.path)
	}
	return p.wrote(lost.path, lost.entry)
}

// resolve is like the function of that name, where theirs may be older than base.
func (p *purge) resolve(base, ours, theirs state) state {
	switch {
	case !base.present() || ours.rejected() || p.own(base, theirs) && !p.ours:
		return resolve(state{}, ours, theirs)
	case theirs.seen:
		return resolve(base, ours, theirs)
	}
	// A finding that its author purged is rejected, or the next run would mine it again.
	return state{seen: p.own(base, theirs) && isFinding(base.files[0].path)}
}

// holdsReceived reports whether the ref has anything that it got from the remote and did not write.
func (s *Store) holdsReceived(ctx context.Context) (bool, error) {
	catalog, err := s.current(ctx)
	if err != nil {
		return false, err
	}
	base, _, err := s.sharedBase(ctx, catalog.Tip, "")
	if err != nil || base == "" {
		return false, err
	}
	p, err := s.readPurge(ctx)
	if err != nil {
		return false, err
	}
	for _, group := range []map[format.ID][]file{catalog.findings, catalog.sessions} {
		for _, files := range group {
			if !p.created(files[0].path) {
				return true, nil
			}
		}
	}
	return len(catalog.batches) > 0, nil // they only ever come from the remote
}

// checkRestart is for sharing with a remote that has no knowledge. If it had
// some, deleting that may have been a purge, which only a person may undo.
func (s *Store) checkRestart(ctx context.Context, opts ShareOptions) error {
	return s.exclusively(ctx, func() error {
		received, err := s.holdsReceived(ctx)
		switch {
		case err != nil:
			return err
		case received && !opts.Restart:
			return hint.With(fmt.Errorf("%s was deleted, and this clone has what others had put there", s.remoteRef()),
				"ask why it was deleted and forget what must stay out; then --restart sends all the rest again")
		case opts.DryRun:
			return nil
		}
		return s.note(ctx, s.bookmark(mergedMark), "")
	})
}
