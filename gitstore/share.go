package gitstore

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Pulled says what [Store.Pull] did.
type Pulled struct {
	Remote   string `json:"remote"`
	Absent   bool   `json:"absent"`   // the remote has no knowledge yet
	Received *Diff  `json:"received"` // how the ref changed
	Unshared *Diff  `json:"-"`
	News
	Problems []Problem `json:"problems"` // files that cannot be read, and are skipped
}

// Pull fetches the remote's knowledge and merges it by meaning. The ref is then
// the remote's commit plus what is unshared.
func (s *Store) Pull(ctx context.Context) (*Pulled, error) {
	remote, err := s.fetch(ctx, s.ref)
	if err != nil {
		return nil, err
	}
	var r *rebasing
	if err := s.exclusively(ctx, func() (err error) { r, err = s.rebase(ctx, remote); return err }); err != nil {
		return nil, err
	}
	sc := r.ours.scene
	p := &Pulled{Remote: s.Remote(), Absent: remote == "", News: s.TakeNews(),
		Received: r.ours.diff(r.merged, sc.notesBetween(r.base.commit, remote)), Unshared: r.theirs.diff(r.merged, sc.notesBetween(remote, r.merged.commit))}
	// A teammate's file of a finding that we mined too is no news.
	p.Received.Findings = slices.DeleteFunc(p.Received.Findings, func(c FindingChange) bool {
		sameWords := c.Before != nil && c.After != nil && c.Before.Content == c.After.Content
		return c.Action == Edited && sameWords && !r.merged.state(c.ID).files[0].Edited
	})
	catalog, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	p.Problems = append([]Problem{}, catalog.Problems...)
	return p, sc.err
}

// ShareOptions configure [Store.Push] and [Store.Propose].
type ShareOptions struct {
	DryRun   bool // fetch and check, but send nothing and leave the ref as it is
	NoVerify bool // skip the user's pre-push hook
}

// Pushed says what [Store.Push] sent, or would send.
type Pushed struct {
	Remote string `json:"remote"`
	Commit string `json:"commit"` // "" if nothing was sent
	// Contested names what is sent although a reviewer has changed or deleted it in the user's open proposal.
	Contested []format.ID `json:"contested"`
	*Diff
}

// Push merges the remote's knowledge, then sends what is unshared as one commit
// on top of it. It never forces, and starts again if someone else pushes first.
// Nothing is sent if a secret is found.
func (s *Store) Push(ctx context.Context, opts ShareOptions) (pushed *Pushed, err error) {
	refs := []string{s.ref}
	if proposed, _ := s.resolve(s.bookmark(proposedMark)); proposed != "" {
		refs = append(refs, "refs/heads/"+s.reviewBranch())
	}
	err = s.racing(ctx, refs, func(remotes []string) error {
		pushed = &Pushed{Remote: s.Remote(), Contested: []format.ID{}}
		err := s.outgoing(ctx, remotes[0], opts, func(r *rebasing, n notes) (err error) {
			pushed.Diff = r.theirs.diff(r.merged, n)
			if len(remotes) > 1 {
				pushed.Contested = append(pushed.Contested, r.contested(remotes[1], pushed.Diff)...)
			}
			if err := pushed.checkSecrets(); err != nil || opts.DryRun || len(pushed.changes) == 0 {
				return err
			}
			// The ref takes the commit first. If we never learn whether it
			// arrived, git's history will tell the next merge.
			pushed.Commit, err = s.seal(ctx, r.merged.commit, remotes[0], n.appendTo("Share "+pushed.Summary()))
			if err != nil {
				return err
			}
			if err := s.checkMovable(ctx, r.merged.commit); err != nil {
				return err
			}
			return s.move(ctx, r.merged.commit, pushed.Commit, "joined the unshared commits")
		})
		if err != nil || pushed.Commit == "" {
			return err
		}
		if err := s.send(ctx, pushed.Commit, s.ref, opts); err != nil {
			return sendError{err}
		}
		return s.exclusively(ctx, func() error { _, err := s.rebase(ctx, pushed.Commit); return err })
	})
	if errors.Is(err, errDeclined) {
		err = hint.With(err, "if the branch is protected, open a pull request with `git knowledge propose`")
	}
	return pushed, err
}

// outgoing calls use, under the lock, with the ref merged onto the remote's
// commit, and with the notes of its unshared commits.
func (s *Store) outgoing(ctx context.Context, remote string, opts ShareOptions, use func(*rebasing, notes) error) error {
	return s.exclusively(ctx, func() error {
		prepare := s.planRebase
		if !opts.DryRun {
			prepare = s.tidyAndRebase
		}
		r, err := prepare(ctx, remote)
		if err != nil {
			return err
		}
		if err := use(r, r.ours.notesBetween(r.base.commit, r.ours.commit).stillTrue(r.merged)); err != nil {
			return err
		}
		return r.ours.err
	})
}

// tidyAndRebase first does the upkeep for unshared commits made by hand, as an
// id that only their log shows would be lost when they are joined.
func (s *Store) tidyAndRebase(ctx context.Context, remote string) (*rebasing, error) {
	catalog, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	base, _, err := s.sharedBase(ctx, catalog.Tip, remote)
	if err != nil {
		return nil, err
	}
	if base != catalog.Tip {
		change := newChange(ctx, catalog)
		change.Message = "Tidied up"
		next, err := change.write()
		if err == nil && next != catalog.Tip {
			if err = s.checkMovable(ctx, catalog.Tip); err == nil {
				err = s.move(ctx, catalog.Tip, next, change.Message)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return s.rebase(ctx, remote)
}

// A sendError is a failed push, which may have been a lost race.
type sendError struct{ error }

func (e sendError) Unwrap() error { return e.error }

// racing calls try with the commits of some of the remote's refs, and again for
// as long as a push fails and they turn out to have moved.
func (s *Store) racing(ctx context.Context, refs []string, try func(commits []string) error) error {
	var before []string
	var err error
	for attempt := range maxAttempts {
		commits := make([]string, len(refs))
		for i, ref := range refs {
			var fetchErr error
			commits[i], fetchErr = s.fetch(ctx, ref)
			if fetchErr != nil {
				return errors.Join(err, fetchErr)
			}
		}
		if slices.Equal(commits, before) {
			return err
		}
		before = commits
		err = try(commits)
		if _, failed := errors.AsType[sendError](err); !failed {
			return err
		}
		time.Sleep(rand.N(time.Duration(attempt+1) * 50 * time.Millisecond))
	}
	return hint.With(fmt.Errorf("others pushed to %s first, %d times", s.Remote(), maxAttempts), "try again; nothing is lost")
}

// checkSecrets scans the files that the diff adds or changes.
func (d *Diff) checkSecrets() error {
	var found []Fault
	for _, c := range d.changes {
		if c.to.exists() && (markedBy(c.path) == "" || c.from.exists()) {
			found = append(found, d.scene.secretsIn(c.path, c.to)...)
		}
	}
	if len(found) == 0 {
		return d.scene.err
	}
	list := ""
	for _, fault := range found[:min(len(found), 10)] {
		list += "\n  " + fault.String()
	}
	return hint.With(fmt.Errorf("nothing was sent, because of %s:%s", text.Count(len(found), "place"), list),
		"mend a finding with `git knowledge edit ID`, or drop it or a session with `git knowledge forget ID`")
}
