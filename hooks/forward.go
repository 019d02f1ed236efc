package hooks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/hooks/internal/fence"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// Forwarding points core.hooksPath at a folder of ours whose scripts run the
// user's hooks where they are, under their own names, in any language.
//
// The setting is in a file that .git/config includes only while the repository
// stays at its present path. So the user's own setting is never overwritten,
// and if the repository moves or our folder is deleted, it applies again.

const forwardFolder = "knowledge-hooks"

func forwardDir(repo *git.Repo) string { return filepath.Join(repo.CommonDir, forwardFolder) }

var (
	forwarded = strings.Fields(`applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg
		commit-msg post-commit pre-rebase post-checkout post-merge pre-push post-rewrite pre-auto-gc sendemail-validate
		pre-receive update post-receive post-update`)
	// These run very often, or change what git does just by existing.
	forwardedIfPresent = strings.Fields(`reference-transaction post-index-change push-to-checkout proc-receive
		p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit`)
)

const forwardMark = "# Written by git-knowledge, to run the hook that git would have run.\n"

// The variables have long names, as the user's hook would see a change to an exported one.
const forwardScript = `knowledge_dir=%s
while IFS= read -r knowledge_path; do
	case $knowledge_path in '' | */` + forwardFolder + `) ;; *) knowledge_dir=$knowledge_path ;; esac
done <<EOF
$(git config --type=path --get-all core.hooksPath)
EOF
[ -x "$knowledge_dir/%[2]s" ] || exit 0
exec "$knowledge_dir/%[2]s" "$@"
`

// rareHooks returns those of forwardedIfPresent that git would run from dir.
func rareHooks(dir string) []string {
	return slices.DeleteFunc(slices.Clone(forwardedIfPresent), func(name string) bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err != nil || !executable(info)
	})
}

func installForward(ctx context.Context, repo *git.Repo, binary string) error {
	dir := forwardDir(repo)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	names := slices.Concat(forwarded, rareHooks(userHooksDir(ctx, repo)))
	for _, name := range forwardedIfPresent {
		if !slices.Contains(names, name) {
			if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		script := shebang + forwardMark
		if slices.Contains(events, name) {
			script += fence.Wrap(launch(binary, name) + "\n")
		}
		script += fmt.Sprintf(forwardScript, shell.Quote(filepath.ToSlash(hooksDir(repo))), name)
		if err := writeScript(path, script); err != nil {
			return err
		}
	}
	if _, err := repo.Run(ctx, "config", "--file", filepath.Join(dir, "config"), "core.hooksPath", filepath.ToSlash(dir)); err != nil {
		return err
	}
	here := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(filepath.ToSlash(repo.CommonDir))
	keys := []string{"includeif.gitdir:" + here + ".path", "includeif.gitdir:" + here + "/worktrees/.path"}
	if err := removeIncludes(ctx, repo, keys); err != nil {
		return err
	}
	return errors.Join(repo.SetConfig(ctx, keys[0], forwardFolder+"/config"), repo.SetConfig(ctx, keys[1], forwardFolder+"/config"))
}

// userHooksDir returns the folder whose hooks git would run without us.
func userHooksDir(ctx context.Context, repo *git.Repo) string {
	dir := hooksDir(repo)
	paths, _ := repo.Run(ctx, "config", "--type=path", "--get-all", "core.hooksPath") // it fails if there is none
	for path := range strings.SplitSeq(paths, "\n") {
		if path != "" && filepath.Base(path) != forwardFolder {
			dir = fromHook(repo, path)
		}
	}
	return dir
}

// fromHook resolves a path from the folder in which git runs hooks.
func fromHook(repo *git.Repo, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(cmp.Or(repo.Top, repo.GitDir), path)
}

// handBack moves what other tools installed in our folder to the user's, where
// they would have put it without us.
func handBack(ctx context.Context, repo *git.Repo) error {
	dir := forwardDir(repo)
	if !local.Exists(dir) {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	theirs := userHooksDir(ctx, repo)
	for _, entry := range entries {
		path, target := filepath.Join(dir, entry.Name()), filepath.Join(theirs, entry.Name())
		script, _ := os.ReadFile(path) // what cannot be read is not ours
		if entry.Name() == "config" || strings.Contains(string(script), forwardMark) {
			continue
		}
		if old, err := os.ReadFile(target); local.Exists(target) && (err != nil || !bytes.Equal(old, script)) {
			return hint.With(fmt.Errorf("another tool wrote %s", path), "merge it into %s, delete it and try again", target)
		}
		if err := errors.Join(os.MkdirAll(theirs, 0o777), os.Rename(path, target)); err != nil {
			return err
		}
	}
	return nil
}

func removeForward(ctx context.Context, repo *git.Repo) error {
	if err := handBack(ctx, repo); err != nil {
		return err
	}
	if err := removeIncludes(ctx, repo, nil); err != nil {
		return err
	}
	return os.RemoveAll(forwardDir(repo))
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
