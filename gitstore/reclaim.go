package gitstore

import (
	"context"
	"slices"
	"strings"
)

// twin is a ref of our own that follows the ref. It outlives `git branch -D`
// and a fetch that overwrites the ref, and keeps gc from what they dropped.
func (s *Store) twin() string {
	return "refs/knowledge-sync/local/" + strings.TrimPrefix(s.ref, "refs/") + "/twin"
}

// strayed returns where the ref and its twin stand, and whether something else has moved the ref.
func (s *Store) strayed() (tip, twin string, strayed bool) {
	tip, _ = s.resolve(s.ref)
	twin, _ = s.resolve(s.twin())
	onlyServed := twin == "" && s.repo.Top == "" // a bare repository that we never wrote to is for others to push to
	return tip, twin, tip != twin && !onlyServed
}

// reclaim puts back what the ref lost by being deleted or overwritten. If a
// person has changed it on purpose, the twin follows instead. The caller holds the lock.
func (s *Store) reclaim(ctx context.Context) error {
	tip, twin, strayed := s.strayed()
	if !strayed {
		return nil
	}
	if _, err := s.Tip(); err != nil {
		return err
	}
	if !s.displaced(ctx, tip, twin) {
		return s.note(ctx, s.twin(), tip)
	}
	if err := s.checkMovable(ctx, tip); err != nil {
		return err
	}
	next := twin
	// What the remote has is merged in the usual way afterwards.
	bringsMore := tip != "" && !s.isAncestor(ctx, tip, twin) && !s.isAncestor(ctx, tip, s.tracking(s.ref))
	if bringsMore {
		var err error
		if next, err = s.twinOnto(ctx, twin, tip); err != nil {
			return err
		}
	}
	if err := s.move(ctx, tip, next, reclaimedStep); err != nil {
		return err
	}
	return s.addNews(News{Reclaimed: true})
}

// displaced reports whether the ref has dropped its twin's commit by no one's
// choice. An amend, a rebase or a reset to an unshared commit is a choice.
func (s *Store) displaced(ctx context.Context, tip, twin string) bool {
	if twin == "" || tip == "" {
		return twin != ""
	}
	if s.isAncestor(ctx, twin, tip) {
		return false
	}
	steps, _ := s.steps(ctx, s.ref)
	if len(steps) == 0 { // a reflog goes with its ref
		return !s.hasReflog(ctx) || s.onRemote(ctx, tip)
	}
	if last := slices.IndexFunc(steps, func(st step) bool { return st.commit == twin || st.ours() }); last >= 0 {
		steps = steps[:last]
	}
	return len(steps) > 0 && (slices.ContainsFunc(steps, step.overwrote) || s.onRemote(ctx, tip))
}

func (s *Store) hasReflog(ctx context.Context) bool {
	_, err := s.repo.Run(ctx, "reflog", "exists", s.ref)
	return err == nil
}

func (s *Store) onRemote(ctx context.Context, commit string) bool {
	unshared, err := s.repo.Run(ctx, "rev-list", "-1", "--ignore-missing", commit, "--not", "--remotes", s.tracking(s.ref), "--")
	return err == nil && unshared == ""
}

// twinOnto returns a commit from elsewhere with the twin's changes on it.
func (s *Store) twinOnto(ctx context.Context, twin, commit string) (string, error) {
	s.standIn = twin
	defer func() { s.standIn = "" }()
	r, err := s.planRebase(ctx, commit)
	if err != nil {
		return "", err
	}
	if r.rewritten { // the commit may be another remote's, so ours is to be merged again
		if err := s.note(ctx, s.bookmark(mergedMark), ""); err != nil {
			return "", err
		}
	}
	return r.write()
}
