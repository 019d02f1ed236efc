package agent

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

var (
	//go:embed plugins/opencode.js
	opencodeSource string
	//go:embed plugins/hermes.py
	hermesSource string
	//go:embed plugins/hermes.yaml
	hermesManifest string
)

// pluginMark is in each file of our plugins.
const pluginMark = "Written by `git knowledge init`"

func isOurs(data []byte) bool { return bytes.Contains(data, []byte(pluginMark)) }

func holdsOurs(path string) bool {
	data, _ := os.ReadFile(path) // what cannot be read is not ours
	return isOurs(data)
}

// writePlugin returns the edit that writes a plugin's file, with the path of the binary if there is one.
func writePlugin(name, source, binary string) edit {
	return func(old []byte) ([]byte, error) {
		if len(old) > 0 && !isOurs(old) {
			return nil, hint.With(fmt.Errorf("%s is another plugin", name), "rename it, then run the command again")
		}
		literal, err := json.Marshal(binary) // JavaScript and Python read it too
		return []byte(strings.Replace(source, `INSTALLED = ""`, "INSTALLED = "+string(literal), 1)), err
	}
}

func removePlugin(old []byte) ([]byte, error) {
	if isOurs(old) {
		return nil, nil
	}
	return old, nil
}

// opencodePlugin wires OpenCode up through a plugin in the worktree.
type opencodePlugin struct{}

const opencodeFile = ".opencode/plugins/git-knowledge.js"

func (opencodePlugin) install(ctx context.Context, repo *git.Repo, _ *agent, binary string) (Wiring, error) {
	return putInWorktree(ctx, repo, opencodeFile, func(shared bool) edit {
		if shared {
			binary = ""
		}
		return writePlugin(opencodeFile, opencodeSource, binary)
	})
}

func (opencodePlugin) remove(ctx context.Context, repo *git.Repo, _ *agent) error {
	return takeFromWorktrees(ctx, repo, opencodeFile, func(bool, string) edit { return removePlugin })
}

func (opencodePlugin) inspect(repo *git.Repo, _ *agent) (hooks.Hook, bool) {
	return hooks.Hook{File: opencodeFile}, holdsOurs(filepath.Join(repo.Top, opencodeFile))
}

// hermesPlugin wires Hermes up through a plugin in its home, as it loads none
// from a project by default. All repositories share the plugin, which keeps a
// list of them so that the last to leave can remove it.
type hermesPlugin struct{}

const (
	hermesFolder = "plugins/git-knowledge"
	hermesUsers  = "repositories"
	hermesKey    = "knowledge.hermes.plugin" // the folder, as the user may change profile
	enableHermes = "run `hermes plugins enable git-knowledge`"
)

// hermesHome returns the folder of the profile in use.
func hermesHome(ctx context.Context, repo *git.Repo, a *agent) (string, error) {
	home, err := homeOf(ctx, repo, a)
	if err != nil {
		return "", err
	}
	active, _ := os.ReadFile(filepath.Join(home, "active_profile")) // without it, the default one is
	if name := string(bytes.TrimSpace(active)); filepath.IsLocal(name) && local.Exists(filepath.Join(home, "profiles", name)) {
		home = filepath.Join(home, "profiles", name)
	}
	return home, nil
}

func (h hermesPlugin) install(ctx context.Context, repo *git.Repo, a *agent, binary string) (Wiring, error) {
	home, err := hermesHome(ctx, repo, a)
	if err != nil {
		return Wiring{}, err
	}
	dir := filepath.Join(home, hermesFolder)
	if repo.Config(hermesKey) != dir {
		if err := h.remove(ctx, repo, a); err != nil {
			return Wiring{}, err
		}
	}
	for _, file := range [][2]string{{"__init__.py", hermesSource}, {"plugin.yaml", hermesManifest}} {
		path := filepath.Join(dir, file[0])
		if err := editFile(path, writePlugin(path, file[1], binary)); err != nil {
			return Wiring{}, err
		}
	}
	if _, err := enlist(filepath.Join(dir, hermesUsers), repo, true); err != nil {
		return Wiring{}, err
	}
	return Wiring{File: dir}, repo.SetConfig(ctx, hermesKey, dir)
}

func (hermesPlugin) remove(ctx context.Context, repo *git.Repo, _ *agent) error {
	dir := repo.Config(hermesKey)
	if filepath.IsAbs(dir) && holdsOurs(filepath.Join(dir, "plugin.yaml")) {
		used, err := enlist(filepath.Join(dir, hermesUsers), repo, false)
		if err == nil && !used {
			err = errors.Join(os.RemoveAll(filepath.Join(dir, "__pycache__")),
				editFile(filepath.Join(dir, "__init__.py"), removePlugin), editFile(filepath.Join(dir, "plugin.yaml"), removePlugin))
			removeEmptyFolders(filepath.Dir(filepath.Dir(dir)), hermesFolder)
		}
		if err != nil {
			return err
		}
	}
	return repo.UnsetConfig(ctx, hermesKey)
}

func (hermesPlugin) inspect(repo *git.Repo, _ *agent) (hooks.Hook, bool) {
	hook := hooks.Hook{File: repo.Config(hermesKey)}
	var config struct {
		Plugins struct{ Enabled, Disabled []string }
	}
	data, _ := os.ReadFile(filepath.Join(hook.File, "..", "..", "config.yaml"))
	_ = yaml.Unmarshal(data, &config) // what cannot be read enables nothing
	if name := filepath.Base(hook.File); !slices.Contains(config.Plugins.Enabled, name) || slices.Contains(config.Plugins.Disabled, name) {
		hook.Todo = enableHermes
	}
	return hook, holdsOurs(filepath.Join(hook.File, "__init__.py")) && holdsOurs(filepath.Join(hook.File, "plugin.yaml"))
}
