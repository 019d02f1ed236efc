package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// Forwarding points core.hooksPath at a folder of ours whose scripts run the
// user's hooks where they are, under their own names, in any language.
//
// The setting is in a file that .git/config includes only while the repository
// stays at its present path. So the user's own setting is never overwritten,
// and if the repository moves or our folder is deleted, it applies again.

const forwardFolder = "knowledge-hooks"

var (
	forwarded = strings.Fields(`applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg
		commit-msg post-commit pre-rebase post-checkout post-merge pre-push post-rewrite pre-auto-gc sendemail-validate
		pre-receive update post-receive post-update`)
	// These run very often, or change what git does just by existing.
	forwardedIfPresent = strings.Fields(`reference-transaction post-index-change push-to-checkout proc-receive
		p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit`)
)

const forwardMark = "# Written by git-knowledge, to run the hook that git would have run.\n"

const forwardScript = `dir=%s
while IFS= read -r path; do
	case $path in '' | */` + forwardFolder + `) ;; *) dir=$path ;; esac
done <<EOF
$(git config --type=path --get-all core.hooksPath)
EOF
[ -x "$dir/%[2]s" ] || exit 0
exec "$dir/%[2]s" "$@"
`

func installForward(ctx context.Context, repo *git.Repo, binary string) error {
	dir := filepath.Join(repo.CommonDir, forwardFolder)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	names, theirs := slices.Clone(forwarded), userHooksDir(ctx, repo)
	for _, name := range forwardedIfPresent {
		if _, err := os.Stat(filepath.Join(theirs, name)); err == nil {
			names = append(names, name)
		}
	}
	for _, name := range names {
		path, script := filepath.Join(dir, name), shebang+forwardMark
		if err := handBack(path, theirs); err != nil {
			return err
		}
		if slices.Contains(events, name) {
			script += blockStart + launch(binary, name) + "\n" + blockEnd
		}
		script += fmt.Sprintf(forwardScript, shell.Quote(filepath.ToSlash(hooksDir(repo))), name)
		if err := writeScript(path, script); err != nil {
			return err
		}
	}
	if _, err := repo.Run(ctx, "config", "--file", filepath.Join(dir, "config"), "core.hooksPath", filepath.ToSlash(dir)); err != nil {
		return err
	}
	here := strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`).Replace(filepath.ToSlash(repo.CommonDir))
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
		switch {
		case path == "" || filepath.Base(path) == forwardFolder:
		case filepath.IsAbs(path):
			dir = path
		default:
			dir = filepath.Join(repo.Top, path)
		}
	}
	return dir
}

// handBack moves a hook that another tool installed in our folder to the user's.
func handBack(path, theirs string) error {
	script, _ := os.ReadFile(path) // if there is none, there is nothing to move
	if len(script) == 0 || strings.Contains(string(script), forwardMark) {
		return nil
	}
	target := filepath.Join(theirs, filepath.Base(path))
	if _, err := os.Lstat(target); err == nil {
		return fmt.Errorf("another tool wrote %s; merge it into %s and delete it", path, target)
	}
	return errors.Join(os.MkdirAll(theirs, 0o777), os.Rename(path, target))
}

func removeForward(ctx context.Context, repo *git.Repo) error {
	dir := filepath.Join(repo.CommonDir, forwardFolder)
	entries, _ := os.ReadDir(dir) // usually there is no such folder
	for _, entry := range entries {
		if entry.Name() != "config" {
			if err := handBack(filepath.Join(dir, entry.Name()), userHooksDir(ctx, repo)); err != nil {
				return err
			}
		}
	}
	return errors.Join(removeIncludes(ctx, repo, nil), os.RemoveAll(dir))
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
