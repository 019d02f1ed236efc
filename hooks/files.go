package hooks

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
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

// inspectFiles reports whether no other hook uses our events, and whether all
// that do are shell scripts that can take a block.
func inspectFiles(repo *git.Repo) (free, editable bool) {
	if !ownsHooksDir(repo) {
		return false, false
	}
	free = true
	for _, event := range events {
		path, managed := chained(filepath.Join(hooksDir(repo), event))
		free = free && !managed
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		script, readErr := os.ReadFile(path)
		rest, block := fence.Cut(string(script))
		ours := rest == shebang && strings.Contains(block, createdNote)
		plainShell := shellScript.MatchString(rest) && !polyglot.MatchString(rest)
		readable := err == nil && readErr == nil && info.Mode().IsRegular()
		turnedOff := readable && !executable(info) && !ours
		if !readable || !plainShell || turnedOff {
			return false, false
		}
		free = free && ours
	}
	return free, true
}

// installFiles puts the block first in each script, where no exit can skip it.
func installFiles(_ context.Context, repo *git.Repo, binary string) error {
	if err := os.MkdirAll(hooksDir(repo), 0o777); err != nil {
		return err
	}
	for _, event := range events {
		path, _ := chained(filepath.Join(hooksDir(repo), event))
		script, err := os.ReadFile(path)
		rest, old := fence.Cut(string(script))
		block := launch(binary, event) + "\n"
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
	}
	return nil
}

// removeFiles also looks where lefthook and pre-commit move a hook that is in their way.
func removeFiles(repo *git.Repo) error {
	if !ownsHooksDir(repo) {
		return nil
	}
	var errs []error
	for _, event := range events {
		for _, suffix := range []string{"", ".old", ".legacy"} {
			path := filepath.Join(hooksDir(repo), event+suffix)
			if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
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
	return block != "" || managed && runsBlock(next)
}
