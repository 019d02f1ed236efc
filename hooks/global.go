package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/roster"
)

// A global installation covers every repository without touching any. It sets
// no core.hooksPath, which would send installers of hooks to one shared folder,
// and no template, which git would copy to every new repository. A repository
// is adopted, and gets the usual hooks, once an agent has worked in it.

const (
	// coverKey is false where the user wants nothing that was not asked for in that repository.
	coverKey = "knowledge.global"
	// These two are in the user's configuration.
	globalBinaryKey, globalListKey = "knowledge.global.binary", "knowledge.global.list"
	// globalEvent is a commit, as told by the hook in the user's configuration.
	globalEvent = "global-commit"
)

// LeftAlone reports whether the user keeps a global installation, or an agent's plugin, out of a repository.
func LeftAlone(repo *git.Repo) bool {
	covered, _ := repo.ConfigBool(coverKey, true) // only a clear yes lets us in
	return !covered
}

// GlobalBinary returns the path that [InstallGlobal] was given, or "" if it was not run.
func GlobalBinary(repo *git.Repo) string { return repo.Config(globalBinaryKey) }

// Covered reports whether a global installation applies to a repository.
func Covered(repo *git.Repo) bool { return GlobalBinary(repo) != "" && !LeftAlone(repo) }

// ByGlobal reports whether a repository is [Covered], and was not given its hooks by [Install].
func ByGlobal(repo *git.Repo) bool { return Covered(repo) && (adopted(repo) || !Initialized(repo)) }

// Global says what [InstallGlobal] did.
type Global struct {
	// SeesCommits is false if this git runs no hook from its configuration.
	// Then only an agent's hook or one of our commands brings a repository in.
	SeesCommits  bool     `json:"sees_commits"`
	Repositories []string `json:"repositories"` // those in which agents have worked, and that have the hooks
	Warnings     []string `json:"warnings"`     // one for each that could not be given them
}

// InstallGlobal covers all of the user's repositories, and adopts those that agents' logs name.
func InstallGlobal(ctx context.Context, user *git.Repo, binary string) (Global, error) {
	done := Global{SeesCommits: runsConfigHooks(ctx), Repositories: []string{}, Warnings: []string{}}
	if err := checkBinary(binary); err != nil {
		return done, err
	}
	list, err := local.UserPath("adopted") // the repositories that it has changed
	if err != nil {
		return done, err
	}
	// An older git ignores the hook, and runs it once it is upgraded.
	for _, setting := range [][2]string{
		{globalListKey, cmp.Or(user.Config(globalListKey), list)}, {globalBinaryKey, binary},
		{configName("global") + ".command", launch(binary, globalEvent)}, {configName("global") + ".event", "post-commit"},
	} {
		if err := user.SetConfig(ctx, setting[0], setting[1]); err != nil {
			return done, hint.With(fmt.Errorf("change git's global configuration: %w", err), "make it writable, or run `git knowledge init` in each repository")
		}
	}
	dirs := existingRepositories(user)
	for _, dir := range extract.ProjectOf(ctx, user).WorkDirs() {
		if top, _, found := git.Enclosing(dir); found && local.Exists(dir) {
			dirs = append(dirs, top)
		}
	}
	slices.Sort(dirs)
	seen := map[string]bool{} // worktrees share their hooks
	for _, dir := range slices.Compact(dirs) {
		repo, err := git.Open(ctx, dir)
		if err == nil && (!Covered(repo) || seen[repo.CommonDir]) {
			continue
		}
		if err == nil {
			seen[repo.CommonDir] = true
			err = adopt(ctx, repo)
		}
		if err != nil {
			done.Warnings = append(done.Warnings, fmt.Sprintf("%s: %v", dir, err))
		} else {
			done.Repositories = append(done.Repositories, dir)
		}
	}
	return done, nil
}

// UninstallGlobal undoes [InstallGlobal], also in the repositories that were
// adopted, which it returns. If one of them fails, it can be run again.
func UninstallGlobal(ctx context.Context, user *git.Repo) (freed []string, err error) {
	// This comes first, so that none is adopted meanwhile.
	errs := []error{user.UnsetConfig(ctx, globalBinaryKey)}
	if len(user.ConfigKeys(configName("global")+".")) > 0 {
		errs = append(errs, user.EditConfig(ctx, "--remove-section", configName("global")))
	}
	freed = []string{}
	for _, dir := range existingRepositories(user) {
		repo, err := git.Open(ctx, dir)
		if err == nil && adopted(repo) {
			freed = append(freed, dir)
			err = uninstall(ctx, repo)
		}
		if err == nil && repo.Config(optedOutKey) != "" {
			err = takeBackOptOut(ctx, repo)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", dir, err))
		}
	}
	if err := errors.Join(append(errs, unlistUnhooked(ctx))...); err != nil {
		return freed, hint.With(err, "mend that, then run `git knowledge uninstall --global` again")
	}
	if list := user.Config(globalListKey); list != "" {
		_ = local.RemoveUserFile(list) // there may be none
	}
	return freed, user.UnsetConfig(ctx, globalListKey)
}

// existingRepositories returns those on the list that have not been moved or deleted.
func existingRepositories(user *git.Repo) []string {
	return slices.DeleteFunc(listed(user), func(dir string) bool {
		return !local.Exists(filepath.Join(dir, ".git")) && !local.Exists(filepath.Join(dir, "HEAD"))
	})
}

// unlistUnhooked leaves on the list for `search --all` only the repositories that still have hooks.
func unlistUnhooked(ctx context.Context) error {
	entries, err := roster.Entries()
	for _, entry := range entries {
		if repo, unreadable := git.Open(ctx, entry.Dir); unreadable != nil || !Initialized(repo) {
			err = errors.Join(err, entry.Remove())
		}
	}
	return err
}
