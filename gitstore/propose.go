package gitstore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Proposal says what [Store.Propose] put up for review, or would.
type Proposal struct {
	Remote   string  `json:"remote"`
	Head     string  `json:"head"`      // the remote that has the branch under review, which may be a fork
	Base     string  `json:"base"`      // the branch to merge into
	Branch   string  `json:"branch"`    // the branch under review
	Commit   string  `json:"commit"`    // its tip; "" if there is nothing to propose, or in a dry run
	Sent     bool    `json:"sent"`      // the branch was created or moved
	HeldBack []Fault `json:"held_back"` // the faults for which files were left out
	*Diff            // what merging it would change, a reviewer's edits included

	unforced func() (string, error) // seals the same on top of the branch; nil if its history must go
}

// Propose sends what is unshared to the user's review branch, on top of the
// remote's knowledge, which it creates empty if need be. What a reviewer changed
// on that branch is kept, and reaches the ref only if the branch is merged.
func (s *Store) Propose(ctx context.Context, opts ShareOptions) (p *Proposal, err error) {
	base, ok := strings.CutPrefix(s.ref, "refs/heads/")
	if !ok {
		return nil, hint.With(fmt.Errorf("a pull request needs a branch, and %s is none", s.ref), "share with `git knowledge push`, or unset knowledge.ref")
	}
	err = s.racing(ctx, opts, true, func(f fetched) (err error) {
		branch := s.reviewBranch(ctx, f)
		remote, review := f.tip, f.own[branch]
		p = &Proposal{Remote: s.Remote(), Head: s.reviewRemote(), Base: base, Branch: branch}
		if tip, _ := s.resolve(s.ref); remote == "" && tip != "" && !opts.DryRun {
			if remote, err = s.createBase(ctx, opts); err != nil {
				return err
			}
		}
		var sent *rebasing
		err = s.outgoing(ctx, remote, opts, func(r *rebasing, n notes) error {
			sent = r
			return r.propose(p, review, n, opts)
		})
		if err != nil || p.Commit == "" {
			return err
		}
		p.Sent = p.Commit != review
		if p.Sent {
			if err := s.sendProposal(ctx, p, review, opts); err != nil {
				return err
			}
		}
		return s.exclusively(ctx, func() error { return sent.theirs.noteProposal(sent.merged) })
	})
	if err == nil && !p.Sent {
		err = s.catchUp(ctx, p.Head, p.Commit, "refs/heads/"+p.Branch, opts)
	}
	return p, err
}

// sendProposal replaces the review branch, or adds to it where that is forbidden.
func (s *Store) sendProposal(ctx context.Context, p *Proposal, review string, opts ShareOptions) error {
	ref := "refs/heads/" + p.Branch
	if review == "" && p.Head != p.Remote {
		if err := s.checkNotFirst(ctx, p.Head); err != nil {
			return err
		}
	}
	// The lease fails if a reviewer has changed the branch since we read it.
	err := s.send(ctx, p.Head, p.Commit, ref, opts, lease(ref, review))
	if !errors.Is(err, errRefused) || review == "" || s.isAncestor(ctx, review, p.Commit) || s.holds(ctx, p.Head, ref, p.Commit) {
		return err
	}
	if p.unforced != nil { // a rule against forcing may be worded in any way
		if p.Commit, err = p.unforced(); err != nil {
			return err
		}
		err = s.send(ctx, p.Head, p.Commit, ref, opts)
	}
	return alsoTry(err, "if history may not be rewritten there, the proposal must start afresh: delete its branch, or name a new one with knowledge.user")
}

func (s *Store) createBase(ctx context.Context, opts ShareOptions) (string, error) {
	const message = "Start the knowledge branch"
	var commit string
	err := s.exclusively(ctx, func() (err error) {
		if commit, err = s.write(ctx, "", draft{message: message, writes: newRef()}); err == nil {
			commit, err = s.seal(ctx, commit, message)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	err = s.send(ctx, s.Remote(), commit, s.ref, opts)
	return commit, alsoTry(err, "a proposal needs this branch to merge into; if you may not create it, someone who may must `push` or `propose` once")
}

// propose writes the commit for the review branch, which now stands at review.
func (r *rebasing) propose(p *Proposal, review string, n notes, opts ShareOptions) error {
	sc := r.ours.scene
	s := r.ours.store
	remote := r.theirs.commit
	r.merged, p.HeldBack = r.withoutFaulty(r.merged)
	want := r.merged.clone()
	parent := remote
	fork, open, err := r.openProposal(p.Branch, review)
	if err != nil {
		return err
	}
	var restored []format.ID
	mayStay := fork != "" && s.isAncestor(sc.ctx, fork, remote) // the branch's history holds nothing that was purged or taken back
	var reviewed *view
	if open {
		reviewed = sc.at(review)
		start := sc.at(fork)
		r.keepReview(want, start, reviewed)
		restored, _ = sc.stamps(start.changesTo(reviewed))
		mayStay = mayStay && !r.takesBack(reviewed, want)
	}
	if err := r.batchRecords(want, reviewed); err != nil {
		return err
	}
	if open && fork == remote && mayStay { // then the reviewer's commits can stay as they are
		parent = review
		if onlyStamps(reviewed.changesTo(want)) {
			p.Commit = review
		}
	}
	p.Diff = r.theirs.diff(want, n)
	// All of a branch may have landed by other ways while its request is open, and git could no longer merge it.
	outdated := review != "" && fork != review
	needless := p.Empty() && !open && !outdated
	if err := p.checkLeft(p.HeldBack); err != nil || opts.DryRun || needless {
		p.Commit = ""
		return err
	}
	if p.Commit != "" {
		return nil
	}
	commit, err := r.writeProposal(want, r.stamp(want, parent, restored), p.offered())
	if err != nil {
		return err
	}
	if parent == review { // it may differ only in spares, which were left out again
		if changes, _ := s.compare(sc.ctx, review, commit); onlyStamps(changes) {
			p.Commit = review
			return nil
		}
	}
	message := n.appendTo("Share " + p.Summary())
	if mayStay {
		p.unforced = func() (string, error) { return r.afterMerge(fork, review, p.Commit, message) }
	}
	p.Commit, err = s.seal(sc.ctx, commit, message, parent)
	return err
}

// afterMerge returns a commit with the tree of another, on a merge of the remote's commit into the review branch.
func (r *rebasing) afterMerge(fork, review, commit, message string) (sealed string, err error) {
	sc, s := r.ours.scene, r.ours.store
	subject := "Merge " + strings.TrimPrefix(s.ref, "refs/heads/")
	err = s.exclusively(sc.ctx, func() error {
		merged := merge{base: sc.at(fork), ours: sc.at(review), theirs: r.theirs}.result()
		tree, err := s.write(sc.ctx, r.theirs.commit, r.theirs.draftTo(merged, subject))
		if err = errors.Join(err, sc.err); err != nil {
			return err
		}
		parent, err := s.seal(sc.ctx, tree, subject, review, r.theirs.commit)
		if err == nil {
			sealed, err = s.seal(sc.ctx, commit, message, parent)
		}
		return err
	})
	return sealed, err
}

// takesBack reports whether the user has forgotten or reworded something that
// only the proposal has. Merging the branch's history would keep that for good.
func (r *rebasing) takesBack(reviewed, want *view) bool {
	ids, _ := want.sort(reviewed.changesTo(want))
	return slices.ContainsFunc(ids, func(id format.ID) bool {
		before, after, shared := reviewed.asRead(id), want.asRead(id), r.theirs.asRead(id)
		if !before.present() || shared.seen && after.means(shared) {
			return false
		}
		reworded := isFinding(before.files[0].path) && !after.means(before)
		return (reworded || !after.present()) && !before.means(shared)
	})
}

// stamp returns the stamp for a commit of want on a parent. It names what
// this clone, or an earlier commit of the proposal, means to bring back.
func (r *rebasing) stamp(want *view, parent string, earlier []format.ID) []byte {
	var restored []format.ID
	for _, before := range []*view{r.theirs, want.at(parent)} {
		ids, _ := want.sort(before.changesTo(want))
		for _, id := range ids {
			meant := r.merged.state(id).present() || slices.Contains(earlier, id)
			if meant && before.state(id).rejected() && want.state(id).present() && !slices.Contains(restored, id) {
				restored = append(restored, id)
			}
		}
	}
	return format.EncodeStamp(parent, restored)
}

// writeProposal returns a commit of want on the remote's. Anyone's proposal may
// drop a spare. If git would take that for a rename, two of them would conflict,
// so then the spares are left for another time.
func (r *rebasing) writeProposal(want *view, stamp []byte, offered map[string][]byte) (string, error) {
	sc := want.scene
	s := want.store
	d := r.theirs.draftTo(want, "Proposed")
	if len(d.entries) > 0 {
		d.writes = map[string][]byte{s.stampPath(): stamp}
		maps.Copy(d.writes, offered)
	}
	var spares []string
	for _, c := range r.theirs.changesTo(want) {
		id := sc.owner(c.path, c.from)
		dropsSpare := !c.to.exists() && id != "" && want.state(id).means(r.theirs.state(id))
		isNew := func(f file) bool { return !r.theirs.entry(f.path).exists() }
		if dropsSpare && !slices.ContainsFunc(want.state(id).files, isNew) {
			spares = append(spares, c.path)
		}
	}
	commit, err := s.write(sc.ctx, r.theirs.commit, d)
	if err != nil || len(spares) == 0 {
		return commit, err
	}
	renames, err := s.repo.Run(sc.ctx, "diff-tree", "-r", "-z", "-M40%", "--diff-filter=R", "--name-status", r.theirs.commit, commit)
	if err != nil || !slices.ContainsFunc(git.SplitNUL(renames), func(path string) bool { return slices.Contains(spares, path) }) {
		return commit, err
	}
	for _, path := range spares {
		delete(d.entries, path)
	}
	return s.write(sc.ctx, r.theirs.commit, d)
}
