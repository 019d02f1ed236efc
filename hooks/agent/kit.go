package agent

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// A part is what we put in one file. Each edit changes nothing if it is already done.
type part struct {
	path      string
	put, take edit
}

// A kit is some parts in an agent's home. There they serve every worktree, and
// no pull can collide with them. Repositories share a kit, and the last to
// leave removes it. Its paths are relative to the home, and have slashes.
type kit struct {
	setting   string // the last word of the setting that says where it is, as the home may change
	below     string // what that setting names
	inventory string
	litter    string // a folder that the agent makes of our files
	parts     func(home string) []part
}

// keyFor returns the name of one of our notes in git's configuration. The
// user's have names of their own, since every repository inherits them.
func keyFor(repo *git.Repo, name string) string {
	if repo.IsUser() {
		return globalKey(name)
	}
	return "knowledge." + name
}

func globalKey(name string) string { return "knowledge.global." + name }

func (k kit) note(a *agent) string { return a.name + "." + k.setting }

// homeIn returns the home that holds the kit for a repository, or "".
func (k kit) homeIn(repo *git.Repo, a *agent) string {
	place := repo.Config(keyFor(repo, k.note(a)))
	if !filepath.IsAbs(place) {
		return ""
	}
	return filepath.Clean(strings.TrimSuffix(place, filepath.FromSlash(k.below)))
}

// install returns where the kit is. What it did before an error, [kit.remove] takes back.
func (k kit) install(ctx context.Context, repo *git.Repo, a *agent) (place string, err error) {
	home, err := homeOf(ctx, repo, a)
	if err == nil && k.homeIn(repo, a) != home {
		err = k.remove(ctx, repo, a)
	}
	if err != nil {
		return "", err
	}
	stock := readInventory(filepath.Join(home, k.inventory))
	parts := k.parts(home)
	for i, p := range parts {
		stock.noteFolders(p.path)
		err = editPrivate(p.path, stock.putting(p))
		if err != nil && i == 0 {
			return "", err
		}
		if err != nil {
			break
		}
	}
	stock.enlist(repo, true)
	place = filepath.Join(home, k.below)
	return place, errors.Join(err, stock.save(), repo.SetConfig(ctx, keyFor(repo, k.note(a)), place))
}

func (k kit) remove(ctx context.Context, repo *git.Repo, a *agent) error {
	home := k.homeIn(repo, a)
	if home == "" {
		return nil
	}
	stock := readInventory(filepath.Join(home, k.inventory))
	stock.enlist(repo, false)
	unused := len(stock.users) == 0
	if unused {
		for _, p := range slices.Backward(k.parts(home)) {
			if err := editFile(p.path, stock.taking(p)); err != nil {
				return err
			}
		}
	}
	if err := stock.save(); err != nil {
		return err
	}
	if unused {
		k.tidy(home, stock.Folders)
	}
	return repo.UnsetConfig(ctx, keyFor(repo, k.note(a)))
}

// tidy removes the folders that we made, unless others have put something there.
func (k kit) tidy(home string, made []string) {
	if k.litter != "" {
		litter := filepath.Join(home, k.litter)
		_ = os.RemoveAll(litter) // it does no harm
		made = append(made, filepath.Dir(litter))
	}
	slices.Sort(made)
	for _, dir := range slices.Backward(made) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // it fails unless the folder is empty
		}
	}
}

// disposable reports whether a file may go once it is empty. A link into the user's dotfiles must not be left broken.
func disposable(path string) bool {
	_, notLink := os.Readlink(path)
	return notLink != nil || !local.Exists(path)
}
