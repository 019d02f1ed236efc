package hooks

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"github.com/git-knowledge/git-knowledge/hooks/internal/fence"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

const (
	createdNote = "# It also removes this file, unless you add to it.\n"
	shebang     = "#!/bin/sh\n"
)

var (
	shellScript = regexp.MustCompile(`^#! *(?:\S*/env +)?(?:\S*/)?(?:ba|da|z|k)?sh(?: [^\r\n]*)?\n`)
	// polyglot finds a script that hands itself to another interpreter, which could not read a block.
	polyglot = regexp.MustCompile("(?m)^[^(`\n]*\\bexec\\b[^(`\n]*\\$(?:0|\\{0\\})")
)

func hooksDir(repo *git.Repo) string { return filepath.Join(repo.CommonDir, "hooks") }

func executable(info fs.FileInfo) bool { return info.Mode()&0o100 != 0 || runtime.GOOS == "windows" }

// chained returns where the hook manager pre-commit, if it wrote the script at
// path, looks for another hook to run. It keeps that one when it is reinstalled.
func chained(path string) (string, bool) {
	script, _ := os.ReadFile(path) // one that cannot be read is not pre-commit's
	if strings.Contains(string(script), "pre-commit.com") && strings.Contains(string(script), "hook-impl") {
		return path + ".legacy", true
	}
	return path, false
}

// ownsHooksDir reports whether .git/hooks is not a link to a tracked or shared folder.
func ownsHooksDir(repo *git.Repo) bool {
	info, err := os.Lstat(hooksDir(repo))
	return err != nil || info.IsDir()
}

// inspectScript reports whether no other tool uses a hook, and whether it can
// take a block, as an executable shell script can.
func inspectScript(repo *git.Repo, name string) (free, editable bool) {
	if !ownsHooksDir(repo) {
		return false, false
	}
	path, managed := chained(filepath.Join(hooksDir(repo), name))
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return !managed, true
	}
	script, readErr := os.ReadFile(path)
	rest, block := fence.Cut(string(script))
	ours := rest == shebang && strings.Contains(block, createdNote)
	plainShell := shellScript.MatchString(rest) && !polyglot.MatchString(rest)
	readable := err == nil && readErr == nil && info.Mode().IsRegular()
	turnedOff := readable && !executable(info) && !ours
	editable = readable && plainShell && !turnedOff
	return editable && ours && !managed, editable
}

// filesFree reports whether no other tool uses the scripts that we prefer.
func filesFree(repo *git.Repo) bool {
	return !slices.ContainsFunc(preferredScripts, func(name string) bool {
		free, _ := inspectScript(repo, name)
		return !free
	})
}

// planFiles returns the scripts that can start us, and whether they tell of every event.
func planFiles(repo *git.Repo) (names []string, complete bool) {
	commits := false
	for _, name := range ourScripts {
		forCommits := slices.Contains(commitHooks, name)
		needless := forCommits && commits
		if _, editable := inspectScript(repo, name); editable && !needless {
			names = append(names, name)
			commits = commits || forCommits
		}
	}
	return names, commits && slices.Contains(names, indexHook)
}

// inWayOfLFS reports whether our block is in a script that Git LFS needs, where the last release put it.
func inWayOfLFS(repo *git.Repo) bool {
	return ownsHooksDir(repo) && slices.ContainsFunc(lfsHooks, func(name string) bool { return runsBlock(filepath.Join(hooksDir(repo), name)) })
}

// installFiles puts the block first in each script, where no exit can skip it.
func installFiles(ctx context.Context, repo *git.Repo, binary string) error {
	if err := os.MkdirAll(hooksDir(repo), 0o777); err != nil {
		return err
	}
	names, _ := planFiles(repo)
	var written []string
	for _, name := range names {
		path, _ := chained(filepath.Join(hooksDir(repo), name))
		script, err := os.ReadFile(path)
		rest, old := fence.Cut(string(script))
		block := launch(binary, name) + "\n"
		if err != nil || strings.Contains(old, createdNote) {
			block = createdNote + block
		}
		if err != nil {
			rest = shebang
		}
		first := len(shellScript.FindString(rest))
		if err := writeScript(path, rest[:first]+fence.Wrap(block)+rest[first:]); err != nil {
			return err
		}
		written = append(written, path)
	}
	return removeFiles(ctx, repo, written)
}

// removeFiles takes the block out of every script but some. It also looks where
// lefthook and pre-commit move a hook that is in their way.
func removeFiles(ctx context.Context, repo *git.Repo, except []string) error {
	if !ownsHooksDir(repo) {
		return nil
	}
	if inWayOfLFS(repo) {
		defer restoreLFS(ctx, repo)
	}
	var errs []error
	for _, name := range slices.Concat(ourScripts, lfsHooks) {
		for _, suffix := range []string{"", ".old", ".legacy"} {
			path := filepath.Join(hooksDir(repo), name+suffix)
			if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || slices.Contains(except, path) {
				continue
			}
			script, _ := os.ReadFile(path) // one that cannot be read has no block
			switch rest, block := fence.Cut(string(script)); {
			case block == "":
			case rest == shebang && strings.Contains(block, createdNote):
				errs = append(errs, os.Remove(path))
			default:
				errs = append(errs, writeScript(path, rest))
			}
		}
	}
	return errors.Join(errs...)
}

// writeScript replaces a script in one step and keeps its mode, unless it is as wanted.
func writeScript(path, script string) error {
	mode := fs.FileMode(0o755)
	if info, err := os.Stat(path); err == nil && executable(info) {
		if old, err := os.ReadFile(path); err == nil && string(old) == script {
			return nil
		}
		mode = info.Mode().Perm()
	}
	return atomicwriter.WriteFile(path, []byte(script), mode)
}

// runsBlock reports whether the hook at path will start us.
func runsBlock(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !executable(info) {
		return false
	}
	script, _ := os.ReadFile(path)
	_, block := fence.Cut(string(script))
	next, managed := chained(path)
	return strings.Contains(block, callsBinary) || managed && runsBlock(next)
}
