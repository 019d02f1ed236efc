package extract

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// Project relates logs to one repository. It is safe for concurrent use. The
// zero Project stands for no repository: it owns no log but can read any.
type Project struct {
	// Unwanted, if set, is told the name of each session that [Project.ReadAll] finds to be kept out by its own log.
	Unwanted func(session string)

	repo        git.Repo
	worktrees   func() []git.Worktree
	tracked     func() map[string]bool
	arrival     func() (at time.Time, certain bool)
	firstCommit func() time.Time
	subjects    func() map[string][]time.Time
	received    func(logfile.Log) bool
	checkouts   sync.Map // see [Project.enclosing]
}

// enclosing is [git.Enclosing], remembered: most sessions visit the same folders.
func (p *Project) enclosing(dir string) (top, commonDir string, ok bool) {
	type checkout struct {
		top, commonDir string
		ok             bool
	}
	known, _ := p.checkouts.Load(dir)
	c, seen := known.(checkout)
	if !seen {
		c.top, c.commonDir, c.ok = git.Enclosing(dir)
		p.checkouts.Store(dir, c)
	}
	return c.top, c.commonDir, c.ok
}

// ProjectOf returns the project of a repository.
func ProjectOf(ctx context.Context, repo *git.Repo) *Project {
	// Both lists only refine a guess, so a failure leaves them empty.
	p := &Project{
		repo: *repo,
		worktrees: sync.OnceValue(func() []git.Worktree {
			trees, _ := repo.Worktrees(ctx)
			return trees
		}),
		tracked: sync.OnceValue(func() map[string]bool {
			files, _ := repo.Files(ctx)
			set := make(map[string]bool, len(files))
			for _, file := range files {
				set[file] = true
			}
			return set
		}),
		arrival:     sync.OnceValues(func() (time.Time, bool) { return arrivalOf(repo) }),
		firstCommit: sync.OnceValue(func() time.Time { return firstCommitOf(ctx, repo) }),
		subjects:    sync.OnceValue(func() map[string][]time.Time { return subjectsOf(ctx, repo) }),
	}
	p.received = p.receivedIn(ctx)
	return p
}

// Owns reports whether a log was recorded in one of the repository's worktrees
// on this machine, and not in a repository nested inside one.
func (p *Project) Owns(log logfile.Log) bool {
	log.Dir = p.place(log)
	// Agents make worktrees and clones of their own and remove them. Then the URL tells best.
	if _, err := os.Stat(log.Dir); os.IsNotExist(err) && log.Remote != "" && len(p.repo.RemoteURLs()) > 0 {
		return p.hasRemote(log.Remote) && !p.received(log)
	}
	_, ok := p.localRoot(log.Dir)
	return ok && !p.received(log)
}

// place returns a log's working directory, asking its agent if none is recorded.
func (p *Project) place(log logfile.Log) string {
	if a := agentNamed(log.Agent); log.Dir == "" && a != nil && a.Place != nil {
		return a.Place(log, p.Roots())
	}
	return log.Dir
}

// Roots returns the roots of the worktrees.
func (p *Project) Roots() (roots []string) {
	if p.worktrees == nil {
		return nil
	}
	for _, tree := range p.worktrees() {
		roots = append(roots, tree.Path)
	}
	if p.repo.Top != "" && !slices.Contains(roots, p.repo.Top) {
		roots = append(roots, p.repo.Top)
	}
	return roots
}

// localRoot returns the root of our worktree that holds dir, spelled as dir spells it.
func (p *Project) localRoot(dir string) (string, bool) {
	if !filepath.IsAbs(dir) || p.repo.GitDir == "" {
		return "", false
	}
	real, err := filepath.EvalSymlinks(dir)
	if err != nil {
		real = filepath.Clean(dir)
	}
	top, common, found := p.enclosing(real)
	ours := found && agent.SameFile(common, p.repo.CommonDir)
	// A worktree deleted from disk, or one with no .git, is known only to git.
	if err != nil || p.repo.Top != "" && logpath.Within(logpath.Slashed(p.repo.Top), logpath.Slashed(real)) {
		for _, tree := range slices.Concat(p.worktrees(), []git.Worktree{{Path: p.repo.Top}}) {
			if len(tree.Path) > len(top) && logpath.Within(logpath.Slashed(tree.Path), logpath.Slashed(real)) {
				top = tree.Path
				ours = true
			}
		}
	}
	if !ours {
		return "", false
	}
	if root, ok := strings.CutSuffix(filepath.Clean(dir), real[len(top):]); ok {
		return root, true
	}
	return top, true
}
