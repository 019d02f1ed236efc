package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Repo is a repository as seen from one of its worktrees. Paths are absolute.
type Repo struct {
	GitDir    string // this worktree's git directory
	CommonDir string // the git directory that all worktrees share
	Top       string // the root of the worktree; empty in a bare repository
	Prefix    string // the starting directory below Top, with a final slash; empty at Top

	objects string // if not the usual folder
	config  map[string][]string
}

// Open finds the repository that holds dir and reads its configuration.
func Open(ctx context.Context, dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("find the working directory: %w", err)
	}
	// These two find the repository themselves, and so can run side by side.
	ask := func(args ...string) (string, error) {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "LC_ALL=C")
		return output(cmd, args[0])
	}
	var config string
	var configErr error
	var both sync.WaitGroup
	both.Go(func() { config, configErr = ask("config", "--list", "-z") })
	out, err := ask("rev-parse", "--absolute-git-dir", "--git-common-dir", "--is-inside-work-tree", "--show-prefix", "--show-cdup")
	both.Wait()
	if err != nil && strings.Contains(err.Error(), "not a git repository") {
		return nil, hint.With(errors.New("not in a git repository"), "change to a repository, or create one with `git init`")
	}
	if err != nil {
		return nil, err
	}
	lines := append(strings.Split(out, "\n"), "", "", "", "")
	repo := &Repo{GitDir: filepath.Clean(lines[0]), CommonDir: resolve(dir, lines[1])}
	if lines[2] == "true" {
		repo.Prefix = lines[3]
		repo.Top = resolve(dir, lines[4])
	}
	repo.parseConfig(config)
	return repo, configErr
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// Worktree is one checkout of a repository.
type Worktree struct {
	Path   string
	Branch string // the full name of its branch; empty when detached
}

// Worktrees lists the repository's checkouts, including ones since deleted from disk.
func (r *Repo) Worktrees(ctx context.Context) ([]Worktree, error) {
	out, err := r.Run(ctx, "worktree", "list", "--porcelain")
	if err != nil {
		return nil, err
	}
	var trees []Worktree
	for block := range strings.SplitSeq(out, "\n\n") {
		var tree Worktree
		for line := range strings.SplitSeq(block, "\n") {
			switch key, value, _ := strings.Cut(line, " "); key {
			case "worktree":
				tree.Path = filepath.Clean(value)
			case "branch":
				tree.Branch = value
			case "bare":
				tree.Path = ""
			}
		}
		if tree.Path != "" {
			trees = append(trees, tree)
		}
	}
	return trees, nil
}

// Files lists the paths in HEAD, or in the index before the first commit.
func (r *Repo) Files(ctx context.Context) ([]string, error) {
	out, err := r.Run(ctx, "ls-tree", "-r", "-z", "--name-only", "--full-tree", "HEAD")
	if err != nil {
		out, err = r.Run(ctx, "ls-files", "-z")
	}
	return SplitNUL(out), err
}

// Enclosing returns the root and the common git directory of the nearest
// checkout at or above dir, which need not exist. It starts no process.
func Enclosing(dir string) (top, commonDir string, ok bool) {
	for {
		if gitDir, ok := gitDirOf(dir); ok {
			if common, err := os.ReadFile(filepath.Join(gitDir, "commondir")); err == nil {
				gitDir = resolve(gitDir, strings.TrimSpace(string(common)))
			}
			return dir, gitDir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", "", false
		}
		dir = parent
	}
}

func gitDirOf(top string) (string, bool) {
	dotGit := filepath.Join(top, ".git")
	info, err := os.Stat(dotGit)
	if err != nil || info.IsDir() {
		return dotGit, err == nil
	}
	link, err := os.ReadFile(dotGit)
	target, ok := strings.CutPrefix(strings.TrimSpace(string(link)), "gitdir: ")
	return resolve(top, target), ok && err == nil
}
