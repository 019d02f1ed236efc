package hooks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Forwarding points core.hooksPath at a [relay], a folder of ours that leads to
// the user's hooks where they are.
//
// The setting is in a file that .git/config includes only while the repository
// stays at its present path. So the user's own setting is never overwritten,
// and if the repository moves or our folder is deleted, it applies again.

const forwardFolder = "knowledge-hooks"

func forwardDir(repo *git.Repo) string { return filepath.Join(repo.CommonDir, forwardFolder) }

// userHooksPath returns the folder whose hooks git would run without us. A
// relative one is in each worktree.
func userHooksPath(ctx context.Context, repo *git.Repo) (path string, set bool) {
	paths, _ := repo.Run(ctx, "config", "--type=path", "--get-all", "core.hooksPath") // it fails if there is none
	for _, path := range slices.Backward(strings.Split(paths, "\n")) {
		if path != "" && filepath.Base(path) != forwardFolder {
			return path, true
		}
	}
	return hooksDir(repo), false
}

// from resolves a path from the folder in which git runs hooks.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// relays returns the main worktree's relay, then one for each linked worktree
// that has other hooks or a relay already. The rest use the first.
func relays(ctx context.Context, repo *git.Repo) []relay {
	path, _ := userHooksPath(ctx, repo)
	mainTop := strings.TrimSuffix(repo.CommonDir, string(filepath.Separator)+".git")
	if repo.GitDir == repo.CommonDir {
		mainTop = home(repo)
	}
	all := []relay{{forwardDir(repo), from(mainTop, path)}}
	linked, _ := os.ReadDir(filepath.Join(repo.CommonDir, "worktrees")) // there may be none
	for _, entry := range linked {
		gitDir := filepath.Join(repo.CommonDir, "worktrees", entry.Name())
		dotGit, err := os.ReadFile(filepath.Join(gitDir, "gitdir"))
		top := filepath.Dir(from(gitDir, strings.TrimSpace(string(dotGit))))
		r := relay{filepath.Join(gitDir, forwardFolder), from(top, path)}
		differs := err == nil && local.Exists(top) && r.theirs != all[0].theirs
		if differs || local.Exists(r.dir) {
			all = append(all, r)
		}
	}
	return all
}

// gitdirCondition returns the condition of an includeIf that holds for one git directory.
func gitdirCondition(dir string) string {
	return "gitdir:" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(filepath.ToSlash(dir))
}

func installForward(ctx context.Context, repo *git.Repo, binary string) error {
	if err := updateRelays(ctx, repo, binary); err != nil {
		return err
	}
	here := "includeif." + gitdirCondition(repo.CommonDir)
	keys := []string{here + ".path", here + "/worktrees/.path"}
	if err := removeIncludes(ctx, repo, keys); err != nil {
		return err
	}
	return errors.Join(repo.SetConfig(ctx, keys[0], forwardFolder+"/config"), repo.SetConfig(ctx, keys[1], forwardFolder+"/config"))
}

// updateRelays makes the relays match the user's hooks and worktrees. It leaves
// .git/config alone, whose lock the user's next command may need.
func updateRelays(ctx context.Context, repo *git.Repo, binary string) error {
	quote := func(s string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(s) + `"`
	}
	all := relays(ctx, repo)
	var madeRoom bool
	for i, r := range slices.Backward(all) {
		config := "[core]\n\thooksPath = " + quote(filepath.ToSlash(r.dir)) + "\n"
		if i == 0 {
			for _, other := range all[1:] {
				config += fmt.Sprintf("[includeIf %s]\n\tpath = %s\n",
					quote(gitdirCondition(filepath.Dir(other.dir))), quote(filepath.ToSlash(other.dir)+"/config"))
			}
		}
		madeRoom = madeRoom || r.blocksLFS()
		if err := r.update(binary, hooksDir(repo)); err != nil {
			return err
		}
		path := filepath.Join(r.dir, "config")
		if old, _ := os.ReadFile(path); string(old) != config {
			if err := atomicwriter.WriteFile(path, []byte(config), 0o644); err != nil {
				return err
			}
		}
	}
	if madeRoom {
		restoreLFS(ctx, repo)
	}
	return nil
}

// handBack moves what other tools installed in our folders to the user's.
func handBack(ctx context.Context, repo *git.Repo) error {
	if !local.Exists(forwardDir(repo)) {
		return nil
	}
	var errs []error
	for _, r := range relays(ctx, repo) {
		errs = append(errs, r.handBack())
	}
	return errors.Join(errs...)
}

func removeForward(ctx context.Context, repo *git.Repo) error {
	if err := handBack(ctx, repo); err != nil {
		return err
	}
	if err := removeIncludes(ctx, repo, nil); err != nil {
		return err
	}
	if _, err := os.Lstat(forwardDir(repo)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	all := relays(ctx, repo)
	madeRoom := all[0].blocksLFS()
	for _, r := range all {
		if err := os.RemoveAll(r.dir); err != nil {
			return err
		}
	}
	if madeRoom {
		restoreLFS(ctx, repo)
	}
	return nil
}

func removeIncludes(ctx context.Context, repo *git.Repo, except []string) error {
	var errs []error
	for _, key := range repo.ConfigKeys("includeif.") {
		if repo.Config(key) == forwardFolder+"/config" && !slices.Contains(except, key) {
			errs = append(errs, repo.UnsetConfig(ctx, key))
		}
	}
	return errors.Join(errs...)
}
