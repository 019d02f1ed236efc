package gitstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Proposal says what [Store.Propose] put up for review, or would.
type Proposal struct {
	Remote string `json:"remote"`
	Base   string `json:"base"`   // the branch to merge into
	Branch string `json:"branch"` // the branch under review
	Commit string `json:"commit"` // its tip; "" if there is nothing to propose, or in a dry run
	Sent   bool   `json:"sent"`   // the branch was created or moved
	*Diff         // what merging it would change, a reviewer's edits included
}

// Propose sends what is unshared to the user's review branch, on top of the
// remote's knowledge, which it creates empty if need be. What a reviewer changed
// on that branch is kept, and reaches the ref only if the branch is merged.
func (s *Store) Propose(ctx context.Context, opts ShareOptions) (p *Proposal, err error) {
	base, ok := strings.CutPrefix(s.ref, "refs/heads/")
	if !ok {
		return nil, hint.With(fmt.Errorf("a pull request needs a branch, and %s is none", s.ref), "share with `git knowledge push`, or unset knowledge.ref")
	}
	branch := s.reviewBranch()
	ref := "refs/heads/" + branch
	err = s.racing(ctx, []string{s.ref, ref}, func(remotes []string) (err error) {
		remote, review := remotes[0], remotes[1]
		p = &Proposal{Remote: s.Remote(), Base: base, Branch: branch}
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
			// The lease fails if a reviewer has changed the branch since we read it.
			if err := s.send(ctx, p.Commit, ref, opts, "--force-with-lease="+ref+":"+review); err != nil {
				return sendError{err}
			}
		}
		return s.exclusively(ctx, func() error { return sent.theirs.noteProposal(sent.merged) })
	})
	if errors.Is(err, errDeclined) && hint.Of(err) == "" {
		err = hint.With(err, "ask for leave to push to %s, or set knowledge.remote to a repository where you have it", branch)
	}
	return p, err
}

// reviewBranch is named for knowledge.user, or else for the user's address.
func (s *Store) reviewBranch() string {
	_, email := s.user()
	name, _, _ := strings.Cut(email, "@")
	name = regexp.MustCompile(`^\d+\+`).ReplaceAllString(name, "") // a forge's number for a private address
	name = strings.ToLower(cmp.Or(s.repo.Config("knowledge.user"), name))
	return "knowledge-review/" + cmp.Or(strings.Join(regexp.MustCompile(`[\pL\pN_]+`).FindAllString(name, -1), "-"), "anonymous")
}

func (s *Store) createBase(ctx context.Context, opts ShareOptions) (string, error) {
	const message = "Start the knowledge branch"
	var commit string
	err := s.exclusively(ctx, func() (err error) {
		if commit, err = s.write(ctx, "", draft{message: message, writes: newRef()}); err == nil {
			commit, err = s.seal(ctx, commit, "", message)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	err = s.send(ctx, commit, s.ref, opts)
	if errors.Is(err, errDeclined) {
		err = hint.With(err, "a pull request needs that branch to exist: have someone who may create it run `git knowledge propose` or `push` once")
	}
	if err != nil {
		return "", sendError{err}
	}
	return commit, nil
}

// propose writes the commit for the review branch, which now stands at review.
func (r *rebasing) propose(p *Proposal, review string, n notes, opts ShareOptions) error {
	sc := r.ours.scene
	s := r.ours.store
	remote := r.theirs.commit
	want := r.merged.clone()
	parent := remote
	fork, open, err := r.openProposal(review)
	if err != nil {
		return err
	}
	if open {
		reviewed := sc.at(review)
		r.keepReview(want, sc.at(fork), reviewed)
		if fork == remote { // then the reviewer's commits can stay as they are
			parent = review
			if len(reviewed.changesTo(want)) == 0 {
				p.Commit = review
			}
		}
	}
	p.Diff = r.theirs.diff(want, n)
	// All of a branch may have landed by other ways while its request is open, and git could no longer merge it.
	outdated := review != "" && fork != review
	needless := p.Empty() && !open && !outdated
	if err := p.checkSecrets(); err != nil || opts.DryRun || needless {
		p.Commit = ""
		return err
	}
	if p.Commit != "" {
		return nil
	}
	commit, err := r.writeProposal(want)
	if err != nil {
		return err
	}
	if parent == review { // it may differ only in spares, which were left out again
		if changes, _ := s.compare(sc.ctx, review, commit); len(changes) == 0 {
			p.Commit = review
			return nil
		}
	}
	p.Commit, err = s.seal(sc.ctx, commit, parent, n.appendTo("Share "+p.Summary()))
	return err
}

// openProposal reports whether the review branch holds changes that have not
// been merged, by any kind of merge, and from which commit they started.
func (r *rebasing) openProposal(review string) (fork string, open bool, err error) {
	sc := r.ours.scene
	s := r.ours.store
	if review == "" {
		return "", false, nil
	}
	if err := s.vet(s.Remote()+"'s "+s.reviewBranch(), review); err != nil {
		return "", false, hint.With(err, "delete that branch, or choose another with `git config knowledge.user NAME`")
	}
	if fork, err = s.mergeBase(sc.ctx, review, r.theirs.commit); err != nil {
		return "", false, err
	}
	proposed, err := s.compare(sc.ctx, fork, review)
	if err != nil {
		return "", false, err
	}
	since, err := s.history(sc.ctx, fork, r.theirs.commit)
	landed := map[pathChange]bool{}
	for _, commit := range since {
		for _, c := range commit.changes {
			landed[pathChange{path: c.path, to: c.to}] = true
		}
	}
	return fork, slices.ContainsFunc(proposed, func(c pathChange) bool { return !landed[pathChange{path: c.path, to: c.to}] }), err
}

// keepReview puts into want what others changed on the review branch: a
// reviewer, or the same user from another clone.
func (r *rebasing) keepReview(want, fork, reviewed *view) {
	changes := fork.changesTo(reviewed)
	if r.proposed != nil {
		changes = append(changes, r.base.changesTo(r.proposed)...)
	}
	ids, others := fork.sort(changes)
	for _, path := range others {
		at := reviewed.entry(path)
		onlyInReview := at != fork.entry(path) && r.theirs.entry(path) == fork.entry(path)
		wantedMarker := markedBy(path) != "" && want.entry(path).exists()
		if onlyInReview && !wantedMarker {
			want.set(path, at)
		}
	}
	for _, id := range ids {
		start := fork.state(id)
		sent := start
		if r.proposed != nil && !r.proposed.state(id).equal(r.base.state(id)) {
			sent = r.proposed.state(id)
		}
		if now := reviewed.state(id); !now.equal(sent) {
			// What the remote has decided meanwhile beats the review.
			want.put(id, resolve(start, resolve(sent, r.merged.state(id), now), r.theirs.state(id)))
		}
	}
}

// contested returns the ids in a diff on which the review branch says otherwise.
func (r *rebasing) contested(review string, d *Diff) (ids []format.ID) {
	fork, open, err := r.openProposal(review)
	if err != nil || !open { // a push does not depend on that branch
		return nil
	}
	want := r.merged.clone()
	r.keepReview(want, want.at(fork), want.at(review))
	for _, c := range d.Findings {
		if !want.state(c.ID).means(r.merged.state(c.ID)) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// writeProposal returns a commit of want on the remote's. Anyone's proposal may
// drop a spare. If git would take that for a rename, two of them would conflict,
// so then the spares are left for another time.
func (r *rebasing) writeProposal(want *view) (string, error) {
	sc := want.scene
	s := want.store
	d := r.theirs.draftTo(want, "Proposed")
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
