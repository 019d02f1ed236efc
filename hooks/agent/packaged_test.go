package agent

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var update = flag.Bool("update", false, "write the files of the plugin and the extension")

// A manifest has the fields of Claude Code's and of Gemini CLI's.
type manifest struct {
	Name        string            `json:"name,omitempty"`
	Version     string            `json:"version,omitempty"`
	Description string            `json:"description,omitempty"`
	Author      *manifest         `json:"author,omitempty"`
	Owner       *manifest         `json:"owner,omitempty"`
	Source      string            `json:"source,omitempty"`
	Plugins     []manifest        `json:"plugins,omitempty"`
	Servers     map[string]server `json:"mcpServers,omitempty"`
}

// shipped returns the files of both packages, by their paths in this repository.
// Gemini CLI installs only from a repository's top. Claude Code's plugin has no
// version, so that it follows the commits.
func shipped(t *testing.T) map[string][]byte {
	const (
		about  = "Hands the agent what earlier sessions learned about the repository. Needs git-knowledge on PATH."
		plugin = "plugins/claude-code"
	)
	encode := func(m manifest) []byte {
		data, err := json.MarshalIndent(m, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		return append(data, '\n')
	}
	hooksOf := func(name string) []byte {
		a := agentNamed(name)
		data, err := a.wiring.(settings).merge(nil, a, "", fromPackage, true)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	us, servers := &manifest{Name: ourName}, map[string]server{ourName: throughGit}
	return map[string][]byte{
		".claude-plugin/marketplace.json": encode(manifest{Name: ourName, Description: about, Owner: us,
			Plugins: []manifest{{Name: ourName, Description: about, Source: "./" + plugin}}}),
		plugin + "/.claude-plugin/plugin.json": encode(manifest{Name: ourName, Description: about, Author: us}),
		plugin + "/.mcp.json":                  encode(manifest{Servers: servers}),
		plugin + "/hooks/hooks.json":           hooksOf("claude-code"),
		plugin + "/" + skillFile:               []byte(skillSource),

		"gemini-extension.json": encode(manifest{Name: ourName, Version: "1.0.0", Description: about, Servers: servers}),
		"hooks/hooks.json":      hooksOf("gemini"),
		skillFile:               []byte(skillSource),
	}
}

func TestShippedFilesAreCurrent(t *testing.T) {
	for name, want := range shipped(t) {
		path := filepath.Join("..", "..", name)
		if *update {
			if err := editFile(path, func([]byte) ([]byte, error) { return want, nil }); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is not what the code would write (%v); run\n\tmake test PACKAGES=./hooks/agent TESTARGS='-run %s -update'", name, err, t.Name())
		}
	}
}
