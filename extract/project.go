package extract

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// Project relates logs to one repository. It is safe for concurrent use. The
// zero Project stands for no repository: it owns no log but can read any.
type Project struct {
	repo      git.Repo
	worktrees func() []git.Worktree
	tracked   func() map[string]bool
}

// OpenProject returns the project of the repository that holds dir.
func OpenProject(ctx context.Context, dir string) (*Project, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return ProjectOf(ctx, repo), nil
}

// ProjectOf serves the other packages of this module, which have the repository
// open already. Its type is internal, and no part of the public API.
func ProjectOf(ctx context.Context, repo *git.Repo) *Project {
	// Both lists only refine a guess, so a failure leaves them empty.
	return &Project{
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
	}
}

// Owns reports whether a log was recorded in one of the repository's worktrees
// on this machine, and not in a repository nested inside one.
func (p *Project) Owns(log Log) bool {
	log.Dir = p.place(log)
	// Agents make worktrees and clones of their own and remove them. Then the URL tells best.
	if _, err := os.Stat(log.Dir); os.IsNotExist(err) && log.Remote != "" && len(p.repo.RemoteURLs()) > 0 {
		return slices.ContainsFunc(p.repo.RemoteURLs(), func(url string) bool { return remoteKey(url) == remoteKey(log.Remote) })
	}
	_, ok := p.localRoot(log.Dir)
	return ok
}

// place returns a log's working directory, asking its agent if none is recorded.
func (p *Project) place(log Log) string {
	if a := agentNamed(log.Agent); log.Dir == "" && a != nil && a.place != nil {
		return a.place(log, p.roots())
	}
	return log.Dir
}

// roots returns the roots of the worktrees.
func (p *Project) roots() (roots []string) {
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
	top, common, found := git.Enclosing(real)
	ours := found && sameFile(common, p.repo.CommonDir)
	// A worktree deleted from disk, or one with no .git, is known only to git.
	if err != nil || p.repo.Top != "" && within(slashed(p.repo.Top), slashed(real)) {
		for _, tree := range slices.Concat(p.worktrees(), []git.Worktree{{Path: p.repo.Top}}) {
			if len(tree.Path) > len(top) && within(slashed(tree.Path), slashed(real)) {
				top, ours = tree.Path, true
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

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// remoteKey is the same for the SSH and HTTPS URLs of one repository.
func remoteKey(url string) string {
	end, err := transport.NewEndpoint(url)
	if err != nil || url == "" {
		return url
	}
	return strings.ToLower(end.Host + "/" + strings.TrimSuffix(strings.Trim(end.Path, "/"), ".git"))
}

// Locate works out where the repository's root was when s was recorded, which
// [Session.Path] and [Session.Relative] depend on; until then they take it to
// be s.Dir. For a log from another machine it is the folder, at or above s.Dir,
// from which most of the files that s touched are tracked files. If none is,
// it is the folder with the repository's name.
func (p *Project) Locate(s *Session) {
	if s.Dir == "" {
		s.Dir = p.place(s.log)
		s.root = slashed(s.Dir)
	}
	if root, ok := p.localRoot(s.Dir); ok {
		s.root = slashed(root)
		return
	}
	touched := map[string]bool{}
	for i := range s.Events {
		if e := &s.Events[i]; e.Path != "" {
			touched[joinPath(e.Dir, e.Path)] = true
		}
	}
	names := []string{filepath.Base(p.repo.Top)}
	for _, url := range append(p.repo.RemoteURLs(), s.Remote) {
		names = append(names, path.Base(remoteKey(url)))
	}
	s.root = cmp.Or(slashed(s.Dir), commonFolder(touched))
	best := 0
	for dir := s.root; path.Dir(dir) != dir && path.Dir(dir) != "."; dir = path.Dir(dir) {
		score := 0
		for file := range touched {
			if within(dir, file) && file != dir && p.tracked != nil && p.tracked()[file[len(dir)+1:]] {
				score += 2
			}
		}
		if slices.Contains(names, path.Base(dir)) {
			score++
		}
		if score > best {
			best, s.root = score, dir
		}
	}
}

// commonFolder stands in for a working directory that was not recorded: the
// deepest folder that holds most of the absolute paths.
func commonFolder(paths map[string]bool) (deepest string) {
	counts, absolute := map[string]int{}, 0
	for p := range paths {
		if path.IsAbs(p) || hasDrive(p) {
			absolute++
			for dir := path.Dir(p); dir != path.Dir(dir); dir = path.Dir(dir) {
				counts[dir]++
			}
		}
	}
	for dir, count := range counts {
		if 2*count > absolute && len(dir) > len(deepest) {
			deepest = dir
		}
	}
	return deepest
}
