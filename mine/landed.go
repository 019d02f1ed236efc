package mine

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// landedCampaigns makes a campaign of each branch that has landed on a main
// branch, out of its sessions since the model was turned on. It goes by the
// state of the repository, so a merge made while the model was down is not missed.
func (m *modelRun) landedCampaigns(ctx context.Context, families []*family) error {
	const longestOpen = 90 * 24 * time.Hour
	open := slices.DeleteFunc(m.members(families), func(s member) bool {
		return m.queue.Campaigned[s.Name] || s.Ended.Before(m.since) || time.Since(s.Ended) > longestOpen
	})
	if len(open) == 0 {
		return nil
	}
	repo := m.store.Repo()
	branches := readBranches(ctx, repo)
	made := madeOn(ctx, repo)
	for _, s := range open {
		if _, listed := made[s.Branch]; !listed && s.Branch != "" && s.Branch != "HEAD" {
			made[s.Branch] = nil
		}
	}
	unlanded := map[string]pathHash{}
	for _, name := range slices.Sorted(maps.Keys(made)) {
		members := slices.DeleteFunc(behind(open, name, made[name]), func(s member) bool { return m.queue.Campaigned[s.Name] })
		if len(members) == 0 || branches.main[name] {
			continue
		}
		tip := branches.tipOf(ctx, name, members, len(made[name]) > 0)
		state := hashPath(tip + strings.Join(branches.mainTips, " "))
		unmoved := m.queue.Unlanded[name] == state
		if unmoved || !branches.landed(ctx, name, tip, members[0].Started) {
			unlanded[name] = state
			continue
		}
		if err := m.campaign(ctx, name, members, Recent); err != nil {
			return err
		}
	}
	m.queue.Unlanded = unlanded
	return nil
}

// madeOn returns the commits made on each local branch, as its reflog tells.
// Unlike a range, that still tells after a merge.
func madeOn(ctx context.Context, repo *git.Repo) map[string][]string {
	made := map[string][]string{}
	out, _ := repo.Run(ctx, "log", "--walk-reflogs", "--branches", "--max-count=5000", "--no-show-signature", "--format=%gD %H %gs") // there may be no reflogs
	for line := range strings.Lines(out) {
		if fields := strings.Fields(line); len(fields) > 2 && strings.HasPrefix(fields[2], "commit") {
			name, _, _ := strings.Cut(strings.TrimPrefix(fields[0], "refs/heads/"), "@{")
			made[name] = append(made[name], fields[1])
		}
	}
	return made
}

// branches answers by asking git. Where that fails, the branch has not landed.
type branches struct {
	repo     *git.Repo
	tips     map[string]string // of local branches
	main     map[string]bool   // the names of those that work lands on
	mainTips []string          // theirs, here and on the remotes
}

func readBranches(ctx context.Context, repo *git.Repo) *branches {
	b := &branches{repo: repo, tips: map[string]string{}, main: map[string]bool{"main": true, "master": true, "trunk": true, "develop": true, repo.Config("init.defaultbranch"): true}}
	out, _ := repo.Run(ctx, "for-each-ref", "--format=%(objectname) %(refname) %(symref)", "refs/heads", "refs/remotes")
	branchOf := func(ref string) string {
		name, isLocal := strings.CutPrefix(ref, "refs/heads/")
		if !isLocal {
			_, name, _ = strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
		}
		return name
	}
	var refs [][]string
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		refs = append(refs, fields)
		if len(fields) == 3 && branchOf(fields[1]) == "HEAD" {
			b.main[branchOf(fields[2])] = true
		}
	}
	for _, ref := range refs {
		if name, isLocal := strings.CutPrefix(ref[1], "refs/heads/"); isLocal {
			b.tips[name] = ref[0]
		}
		if b.main[branchOf(ref[1])] && !slices.Contains(b.mainTips, ref[0]) {
			b.mainTips = append(b.mainTips, ref[0])
		}
	}
	return b
}

// tipOf returns the last commit of a branch's own work, or "" if none is known.
// That of a deleted branch is the latest that its sessions led to.
func (b *branches) tipOf(ctx context.Context, name string, members []member, committed bool) string {
	var linked []string
	for _, s := range members {
		// They come from the ref, so they must not be taken for options or ranges.
		linked = append(linked, slices.DeleteFunc(slices.Clone(s.Commits), func(id string) bool { return id == "" || strings.Trim(id, "0123456789abcdef") != "" })...)
	}
	if tip := b.tips[name]; tip != "" && (committed || len(linked) > 0) {
		return tip
	}
	if len(linked) == 0 {
		return ""
	}
	tip, _ := b.repo.Feed(ctx, strings.NewReader(strings.Join(linked, "\n")+"\n"), "rev-list", "--max-count=1", "--date-order", "--ignore-missing", "--stdin")
	return tip
}

// landed reports whether a main branch holds a branch's work: its commits, the
// same changes rebased or squashed, or a merge that names it.
func (b *branches) landed(ctx context.Context, name, tip string, since time.Time) bool {
	return slices.ContainsFunc(b.mainTips, func(main string) bool {
		if tip == "" {
			subjects, _ := b.repo.Run(ctx, "log", "--merges", "--first-parent", "--no-show-signature", "--format=%s", "--max-age="+strconv.FormatInt(since.Unix(), 10), main, "--")
			return slices.ContainsFunc(strings.Split(subjects, "\n"), func(subject string) bool {
				return strings.HasPrefix(subject, "Merge branch '"+name+"'") || strings.HasPrefix(subject, "Merge pull request") && strings.HasSuffix(subject, "/"+name)
			})
		}
		// git cherry marks with a plus each commit whose change main lacks.
		lacking, err := b.repo.Run(ctx, "cherry", main, tip)
		return err == nil && (!strings.Contains(lacking, "+") || b.squashed(ctx, main, tip))
	})
}

// squashed reports whether one commit on main makes the whole change of a branch.
func (b *branches) squashed(ctx context.Context, main, tip string) bool {
	base, _ := b.repo.Run(ctx, "merge-base", main, tip)
	names, _ := b.repo.Run(ctx, "diff-tree", "-r", "-z", "--name-only", base, tip, "--")
	files := git.SplitNUL(names)
	if len(files) == 0 {
		return false
	}
	// Without context, as main may have changed the lines around.
	patch := []string{"diff-tree", "-r", "-p", "--unified=0"}
	whole, _ := b.repo.Run(ctx, append(patch, base, tip, "--")...)
	commits, _ := b.repo.Run(ctx, "rev-list", "--no-merges", "--max-count=100", base+".."+main, "--", ":(top,literal)"+files[0])
	later, _ := b.repo.Feed(ctx, strings.NewReader(commits+"\n"), append(patch, "--stdin")...)
	own, _ := b.repo.Feed(ctx, strings.NewReader(whole+"\n"), "patch-id", "--stable")
	theirs, _ := b.repo.Feed(ctx, strings.NewReader(later+"\n"), "patch-id", "--stable")
	id, _, _ := strings.Cut(own, " ")
	return id != "" && strings.Contains("\n"+theirs, "\n"+id+" ")
}
