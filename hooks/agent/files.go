package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"github.com/git-knowledge/git-knowledge/hooks/internal/fence"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// An edit returns a file's new content, or nil to have no file. It is given nil if there is none.
type edit func(old []byte) ([]byte, error)

// editFile applies an edit, in one step and keeping the file's mode.
func editFile(path string, change edit) error { return editOrCreate(path, 0o644, change) }

// editPrivate is for an agent's home, where it may go on to keep keys in a file that we create.
func editPrivate(path string, change edit) error { return editOrCreate(path, 0o600, change) }

func editOrCreate(path string, mode fs.FileMode, change edit) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := change(old)
	switch {
	case err != nil || same(data, old):
		return err
	case data == nil:
		return os.Remove(path)
	}
	if info, err := os.Stat(path); err == nil {
		return atomicwriter.WriteFile(path, data, info.Mode().Perm())
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, data, mode)
}

// inWorktree returns where a name leads, relative to top and with slashes. A
// link that leads out of the worktree is an error, as it may have come with a
// clone or be shared with other repositories.
func inWorktree(top, name string) (string, error) {
	top, err := filepath.EvalSymlinks(top)
	if err != nil {
		return "", err
	}
	there := filepath.Join(top, name)
	rest := ""
	for !local.Exists(there) {
		rest = filepath.Join(filepath.Base(there), rest)
		there = filepath.Dir(there)
	}
	if there, err = filepath.EvalSymlinks(there); err == nil {
		there, err = filepath.Rel(top, filepath.Join(there, rest))
	}
	there = filepath.ToSlash(there)
	if err != nil || !filepath.IsLocal(there) || strings.HasPrefix(strings.ToLower(there), ".git/") {
		return "", hint.With(fmt.Errorf("%s leads out of the worktree", name), "replace the link with a copy, then run the command again")
	}
	return there, nil
}

// ignored is false for a file that git tracks.
func ignored(ctx context.Context, repo *git.Repo, name string) bool {
	_, err := repo.Run(ctx, "check-ignore", "--quiet", "--", name)
	return err == nil
}

// putInWorktree edits a file of a worktree. If it creates the file, it keeps git from listing it.
func putInWorktree(repo *git.Repo, name string, change edit) error {
	real, err := inWorktree(repo.Top, name)
	if err != nil {
		return err
	}
	path := filepath.Join(repo.Top, real)
	creating := !local.Exists(path)
	if creating {
		if err := exclude(repo, real, true); err != nil {
			return err
		}
	}
	err = editFile(path, change)
	if err != nil && creating {
		_ = exclude(repo, real, false) // the first error says more
	}
	return err
}

// mainCheckout returns the repository as seen from its main worktree, or nil if
// it has none that its other worktrees would lead an agent to.
func mainCheckout(repo *git.Repo) *git.Repo {
	if repo.GitDir == repo.CommonDir && repo.Top != "" {
		return repo
	}
	if bare, _ := repo.ConfigBool("core.bare", false); bare || filepath.Base(repo.CommonDir) != ".git" {
		return nil
	}
	main := *repo
	main.GitDir, main.Top = repo.CommonDir, filepath.Dir(repo.CommonDir)
	return &main
}

// takeFromWorktrees undoes [putInWorktree] in every worktree. The edit is told
// whether we created the file, and git's name for its committed version.
func takeFromWorktrees(ctx context.Context, repo *git.Repo, name string, change func(created bool, revision string) edit) error {
	trees, err := repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	var made []string
	for _, tree := range append(trees, git.Worktree{Path: repo.Top}) { // git lists a submodule by its git directory
		real, err := inWorktree(tree.Path, name)
		if err != nil || tree.Path == "" {
			continue // we wrote nothing there
		}
		created := slices.Contains(excluded(repo), real)
		if err := editFile(filepath.Join(tree.Path, real), change(created, cmp.Or(tree.Branch, "HEAD")+":"+real)); err != nil {
			return err
		}
		if created {
			made = append(made, real)
			removeEmptyFolders(tree.Path, filepath.Dir(real))
		}
	}
	for _, real := range append(made, name) {
		if err := exclude(repo, real, false); err != nil {
			return err
		}
	}
	return nil
}

// removeEmptyFolders removes a folder below top, and those above it, while they are empty.
func removeEmptyFolders(top, dir string) {
	for ; dir != "."; dir = filepath.Dir(dir) {
		path := filepath.Join(top, dir)
		if info, err := os.Lstat(path); err != nil || !info.IsDir() || os.Remove(path) != nil {
			return
		}
	}
}

func excludeFile(repo *git.Repo) string { return filepath.Join(repo.CommonDir, "info", "exclude") }

// excluded lists the files that we created in the worktrees, which is our block of git's exclude file.
func excluded(repo *git.Repo) (names []string) {
	patterns, _ := os.ReadFile(excludeFile(repo)) // there may be none
	_, block := fence.Cut(string(patterns))
	for line := range strings.Lines(block) {
		names = append(names, strings.TrimPrefix(strings.TrimSuffix(line, "\n"), "/"))
	}
	return names
}

// exclude adds a file to that list, or takes it off.
func exclude(repo *git.Repo, name string, add bool) error {
	names := excluded(repo)
	if slices.Contains(names, name) == add {
		return nil
	}
	names = slices.DeleteFunc(names, func(other string) bool { return other == name })
	if add {
		names = append(names, name)
	}
	return editFile(excludeFile(repo), func(old []byte) ([]byte, error) {
		patterns, _ := fence.Cut(string(old))
		if len(names) > 0 { // first, as the file's last line may lack its end
			patterns = fence.Wrap("/"+strings.Join(names, "\n/")+"\n") + patterns
		}
		if patterns == "" {
			return nil, nil
		}
		return []byte(patterns), nil
	})
}
