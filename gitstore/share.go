package gitstore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Pulled says what [Store.Pull] did.
type Pulled struct {
	Remote    string   `json:"remote"`
	Absent    bool     `json:"absent"`    // the remote has no knowledge yet
	Elsewhere []string `json:"elsewhere"` // the other remotes that have some
	Received  *Diff    `json:"received"`  // how the ref changed
	Unshared  *Diff    `json:"-"`
	News
	Problems []Problem `json:"problems"` // files that cannot be read, and are skipped
}

// Pull fetches the remote's knowledge and merges it by meaning. The ref is then
// the remote's commit plus what is unshared.
func (s *Store) Pull(ctx context.Context) (*Pulled, error) {
	f, err := s.fetch(ctx)
	if err != nil {
		return nil, err
	}
	remote := f.tip
	var r *rebasing
	if err := s.exclusively(ctx, func() (err error) { r, err = s.rebase(ctx, remote); return err }); err != nil {
		return nil, err
	}
	sc := r.ours.scene
	p := &Pulled{Remote: s.Remote(), Absent: remote == "", Elsewhere: append([]string{}, s.Elsewhere()...), News: s.TakeNews(),
		Received: r.ours.diff(r.merged, sc.notesBetween(r.base.commit, remote)), Unshared: r.theirs.diff(r.merged, sc.notesBetween(remote, r.merged.commit))}
	// A teammate's file of a finding that we mined too is no news, and nor is one that was reformatted.
	p.Received.Findings = slices.DeleteFunc(p.Received.Findings, func(c FindingChange) bool {
		sameWords := c.Before != nil && c.After != nil && c.Before.Content == c.After.Content
		return c.Action == Edited && sameWords && (!r.merged.state(c.ID).files[0].Edited || reflect.DeepEqual(c.Before, c.After))
	})
	p.Received.Sessions = slices.DeleteFunc(p.Received.Sessions, func(c SessionChange) bool {
		return c.Before != nil && reflect.DeepEqual(c.Before, c.After)
	})
	catalog, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	p.Problems = append([]Problem{}, catalog.Problems...)
	approvals, err := catalog.Approvals()
	sc.check(err)
	p.Received.setTrust(approvals)
	return p, sc.err
}

// ShareOptions configure [Store.Push] and [Store.Propose].
type ShareOptions struct {
	DryRun   bool // fetch and check, but send nothing and merge nothing
	NoVerify bool // skip the user's pre-push hook
	Restart  bool // if the remote's ref was deleted, send even what was received from it
}

// Pushed says what [Store.Push] sent, or would send.
type Pushed struct {
	Remote string `json:"remote"`
	Commit string `json:"commit"` // "" if nothing was sent
	// Contested names what is held back, because a reviewer has changed or deleted it in an open proposal.
	Contested []format.ID          `json:"contested"`
	Reviews   map[format.ID]string `json:"reviews"`   // the branch of that proposal, for each
	HeldBack  []Fault              `json:"held_back"` // the faults for which files were not sent
	*Diff
}

// Push merges the remote's knowledge, then sends what is unshared as one commit
// on top of it. It never forces, and starts again if someone else pushes first.
// It holds back each record with a secret, and each that a reviewer has contested.
func (s *Store) Push(ctx context.Context, opts ShareOptions) (pushed *Pushed, err error) {
	proposed, _ := s.resolve(s.bookmark(proposedMark))
	var found string
	err = s.racing(ctx, opts, proposed != "", func(remote fetched) error {
		found = remote.tip
		pushed = &Pushed{Remote: s.Remote(), Reviews: map[format.ID]string{}}
		err := s.outgoing(ctx, remote.tip, opts, func(r *rebasing, n notes) (err error) {
			maps.Copy(pushed.Reviews, r.contested(remote))
			pushed.Contested = append([]format.ID{}, slices.Sorted(maps.Keys(pushed.Reviews))...)
			want, faults := r.withoutFaulty(r.without(pushed.Reviews))
			pushed.HeldBack = faults
			pushed.Diff = r.theirs.diff(want, n)
			if err := pushed.checkLeft(faults); err != nil || opts.DryRun || len(pushed.changes) == 0 {
				return err
			}
			pushed.Commit, err = r.join(want, n.appendTo("Share "+pushed.Summary()))
			return err
		})
		if err != nil || pushed.Commit == "" {
			return err
		}
		if err := s.send(ctx, s.Remote(), pushed.Commit, s.ref, opts); err != nil {
			return err
		}
		return s.exclusively(ctx, func() error { _, err := s.rebase(ctx, pushed.Commit); return err })
	})
	if err == nil && pushed.Commit == "" {
		err = s.catchUp(ctx, s.Remote(), found, s.ref, opts)
	}
	return pushed, err
}

// join returns one commit of want on the remote's, and moves the ref to it with
// what is held back on top. The ref takes the commit before it is sent: if we
// never learn whether it arrived, git's history will tell the next merge.
func (r *rebasing) join(want *view, message string) (string, error) {
	ctx, s := want.ctx, want.store
	tree := r.merged.commit
	var held []draft
	if rest := want.draftTo(r.merged, "Held back what is under review or at fault"); len(rest.entries) > 0 {
		held = append(held, rest)
		var err error
		if tree, err = s.write(ctx, tree, r.merged.draftTo(want, message)); err != nil {
			return "", err
		}
	}
	commit, err := s.seal(ctx, tree, message, r.theirs.commit)
	if err != nil {
		return "", err
	}
	next, err := s.write(ctx, commit, held...)
	if err != nil {
		return "", err
	}
	if err := s.checkMovable(ctx, r.merged.commit); err != nil {
		return "", err
	}
	return commit, s.move(ctx, r.merged.commit, next, "joined the unshared commits")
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
		if err := s.settleToSend(ctx); err != nil {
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

// racing calls try with what the remote holds, and again for as long as a push
// fails and the remote turns out to have moved. withFork asks for the user's
// proposals even if they are on another remote.
func (s *Store) racing(ctx context.Context, opts ShareOptions, withFork bool, try func(fetched) error) error {
	var before fetched
	var failed sendError
	for attempt := range maxAttempts {
		now, err := s.survey(ctx, opts, withFork)
		if err != nil {
			return errors.Join(failed.error, err)
		}
		if attempt > 0 && now.tip == before.tip && maps.Equal(now.own, before.own) {
			return failed.error
		}
		before = now
		arrived := attempt > 0 && (s.isAncestor(ctx, failed.commit, now.tip) || slices.Contains(slices.Collect(maps.Values(now.own)), failed.commit))
		err = try(now)
		if arrived && err == nil {
			return fmt.Errorf("it arrived, but: %w", failed.error)
		}
		var lost bool
		if failed, lost = errors.AsType[sendError](err); !lost {
			return err
		}
		time.Sleep(rand.N(time.Duration(attempt+1) * 50 * time.Millisecond))
	}
	return hint.With(fmt.Errorf("others pushed to %s first, %d times", s.Remote(), maxAttempts), "try again; nothing is lost")
}

// survey fetches what is needed to share, and refuses a remote that is not ready for it.
func (s *Store) survey(ctx context.Context, opts ShareOptions, withFork bool) (fetched, error) {
	f, err := s.fetch(ctx)
	if err == nil && withFork && s.reviewRemote() != s.Remote() {
		f.own, err = s.fetchFork(ctx)
	}
	if err != nil || f.tip != "" {
		return f, err
	}
	if tip, _ := s.resolve(s.ref); tip != "" && !opts.DryRun {
		err = s.checkNotFirst(ctx, s.Remote())
	}
	if err != nil {
		return f, err
	}
	return f, s.checkRestart(ctx, opts)
}
