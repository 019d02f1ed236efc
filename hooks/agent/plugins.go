package agent

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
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

// installedIn finds the path that [writePlugin] wrote.
var installedIn = text.Pattern(`INSTALLED = (".*")`)

// pluginCommands returns, as shell commands, what a plugin would run for each event.
func pluginCommands(a *agent, plugin []byte) map[string]string {
	found := installedIn().FindSubmatch(plugin)
	var binary string
	if !isOurs(plugin) || found == nil || json.Unmarshal(found[1], &binary) != nil {
		return nil
	}
	commands := map[string]string{}
	for _, event := range a.events {
		commands[event.name] = agentCommand(binary, a, event.name, ifWired)
	}
	return commands
}

func pluginPart(path, source, binary string) part {
	return part{path, writePlugin(path, source, binary), removePlugin}
}

// opencodePlugin wires OpenCode up through a plugin among its settings.
type opencodePlugin struct{}

func (opencodePlugin) kit(_ *agent, binary string, _ bool) kit {
	return kit{setting: "hooks", below: "plugins/git-knowledge.js", inventory: "plugins/" + hooksInventory,
		parts: func(home string) []part {
			return []part{pluginPart(filepath.Join(home, "plugins", "git-knowledge.js"), opencodeSource, binary)}
		}}
}

func (opencodePlugin) projectFile() string { return ".opencode/plugins/git-knowledge.js" }

func (opencodePlugin) leaving(string, *agent, bool) edit { return removePlugin }

func (opencodePlugin) inspect(a *agent, file string) (map[string]string, string) {
	plugin, _ := os.ReadFile(file) // what cannot be read is not ours
	return pluginCommands(a, plugin), ""
}

// hermesPlugin wires Hermes up through a plugin in its home.
type hermesPlugin struct{}

const (
	hermesFolder = "plugins/git-knowledge"
	enableHermes = "run `hermes plugins enable git-knowledge`"
)

func (hermesPlugin) kit(_ *agent, binary string, _ bool) kit {
	return kit{setting: "plugin", below: hermesFolder, inventory: hermesFolder + "/repositories", litter: hermesFolder + "/__pycache__",
		parts: func(home string) []part {
			return []part{
				pluginPart(filepath.Join(home, hermesFolder, "__init__.py"), hermesSource, binary),
				pluginPart(filepath.Join(home, hermesFolder, "plugin.yaml"), hermesManifest, binary),
			}
		}}
}

func (hermesPlugin) projectFile() string { return "" }

func (hermesPlugin) leaving(string, *agent, bool) edit { return removePlugin }

func (hermesPlugin) inspect(a *agent, dir string) (commands map[string]string, todo string) {
	var config struct {
		Plugins struct{ Enabled, Disabled []string }
	}
	data, _ := os.ReadFile(filepath.Join(dir, "..", "..", "config.yaml"))
	_ = yaml.Unmarshal(data, &config) // what cannot be read enables nothing
	if name := filepath.Base(dir); !slices.Contains(config.Plugins.Enabled, name) || slices.Contains(config.Plugins.Disabled, name) {
		todo = enableHermes
	}
	if !holdsOurs(filepath.Join(dir, "plugin.yaml")) {
		return nil, todo
	}
	plugin, _ := os.ReadFile(filepath.Join(dir, "__init__.py")) // what cannot be read is not ours
	return pluginCommands(a, plugin), todo
}
