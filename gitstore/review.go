package gitstore

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// reviewPrefix starts the name of every proposal's branch.
func (s *Store) reviewPrefix() string {
	return cmp.Or(strings.TrimPrefix(s.repo.Config("knowledge.reviewprefix"), "refs/heads/"), "knowledge-review/")
}

// reviewBranch is named for knowledge.user, or else for the user's address: all
// of it if a namesake's proposal has taken what comes before the @.
func (s *Store) reviewBranch(ctx context.Context, f fetched) string {
	named := func(name string) string {
		name = regexp.MustCompile(`^\d+\+`).ReplaceAllString(name, "") // a forge's number for a private address
		return s.reviewPrefix() + cmp.Or(strings.Join(regexp.MustCompile(`[\pL\pN_]+`).FindAllString(strings.ToLower(name), -1), "-"), "anonymous")
	}
	short := func(email string) string {
		name, _, _ := strings.Cut(email, "@")
		return named(name)
	}
	if name := s.repo.Config("knowledge.user"); name != "" {
		return named(name)
	}
	email := s.committer().email
	if f.own[named(email)] != "" {
		return named(email)
	}
	if review := f.own[short(email)]; review != "" {
		out, _ := s.repo.Run(ctx, append([]string{"log", "--no-show-signature", "--format=%ce"}, between(f.tip, review)...)...)
		namesakes := slices.DeleteFunc(strings.Fields(strings.ToLower(out)), func(other string) bool { return short(other) != short(email) })
		if len(namesakes) > 0 && !slices.Contains(namesakes, strings.ToLower(email)) {
			return named(email)
		}
	}
	return short(email)
}

// openProposal reports whether a review branch holds changes that have not
// been merged, by any kind of merge, and from which commit they started.
func (r *rebasing) openProposal(branch, review string) (fork string, open bool, err error) {
	sc := r.ours.scene
	s := r.ours.store
	if review == "" {
		return "", false, nil
	}
	if err := s.vet(s.reviewRemote()+"'s "+branch, review); err != nil {
		return "", false, hint.With(err, "delete that branch, or choose another with `git config knowledge.user NAME`")
	}
	if fork, err = s.mergeBase(sc.ctx, review, r.theirs.commit); err != nil {
		return "", false, err
	}
	// What the remote has purged from under the branch is no part of the proposal.
	if earlier := s.forkPoint(sc.ctx, review); earlier != "" && (fork == "" || s.isAncestor(sc.ctx, fork, earlier)) {
		fork = earlier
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
	// All may have landed by other ways but for the stamp; that counts only if a reviewer has deleted the rest.
	if !onlyStamps(proposed) {
		proposed = slices.DeleteFunc(proposed, isStamp)
	}
	return fork, slices.ContainsFunc(proposed, func(c pathChange) bool { return !landed[pathChange{path: c.path, to: c.to}] }), err
}

// keepReview puts into want what others changed on the review branch: a
// reviewer, or the same user from another clone.
func (r *rebasing) keepReview(want, fork, reviewed *view) {
	reviewed = reviewed.clone()
	reviewed.deleted = map[format.ID]bool{} // a reviewer may delete a marker with its file
	reviewed.check(reviewed.store.addDeleted(reviewed.ctx, reviewed.deleted, fork.commit, reviewed.commit))
	changes := slices.DeleteFunc(fork.changesTo(reviewed), isStamp)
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
			want.put(id, want.reconcile(start, want.reconcile(sent, r.merged.state(id), now), r.decided(id)))
		}
	}
}

// contested returns the unshared findings and sessions that an open review has
// decided otherwise, each with its branch: those deleted or corrected in the
// user's proposal, and new ones deleted in anyone's.
func (r *rebasing) contested(f fetched) map[format.ID]string {
	sc := r.ours.scene
	ids, _ := sc.sort(r.theirs.changesTo(r.merged))
	ids = slices.DeleteFunc(ids, func(id format.ID) bool { return !r.merged.state(id).present() })
	if len(ids) == 0 {
		return nil
	}
	contested := map[format.ID]string{}
	own := sc.store.reviewBranch(sc.ctx, f)
	fresh := slices.DeleteFunc(slices.Clone(ids), func(id format.ID) bool { return r.theirs.state(id).seen })
	for _, branch := range slices.Sorted(maps.Keys(f.proposals)) {
		if f.proposals[branch] != f.own[own] {
			for _, id := range sc.struck(f.proposals[branch], fresh) {
				contested[id] = branch
			}
		}
	}
	fork, open, err := r.openProposal(own, f.own[own])
	if err != nil || !open { // a push does not depend on that branch
		return contested
	}
	want := r.merged.clone()
	r.keepReview(want, sc.at(fork), sc.at(f.own[own]))
	for _, id := range ids {
		reviewed := want.state(id)
		same := reviewed.means(r.merged.state(id)) || sc.reformatted(r.merged.state(id), reviewed)
		if !same && !staysAsMined(reviewed) {
			contested[id] = own
		}
	}
	return contested
}

// struck returns those of some ids that a proposal has seen, and has no file of.
func (sc *scene) struck(review string, ids []format.ID) []format.ID {
	tree, err := sc.store.tree(review)
	if err != nil {
		return nil
	}
	marked := slices.DeleteFunc(slices.Clone(ids), func(id format.ID) bool {
		_, err := tree.FindEntry(format.MarkerPath(id))
		return err != nil
	})
	if len(marked) == 0 || sc.store.vet("a proposal", review) != nil {
		return nil
	}
	reviewed := sc.at(review)
	return slices.DeleteFunc(marked, func(id format.ID) bool { return reviewed.state(id).present() })
}

// without returns what is to be shared, with some ids left as the remote has them.
func (r *rebasing) without(ids map[format.ID]string) *view {
	rest := r.merged.clone()
	for id := range ids {
		rest.put(id, r.theirs.state(id))
		rest.set(format.MarkerPath(id), r.theirs.entry(format.MarkerPath(id)))
	}
	return rest
}
