package agent

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"

	"github.com/git-knowledge/git-knowledge/hooks/agent/internal/jsonedit"
)

// servers is where an agent lists its MCP servers.
type servers interface {
	// part adds ours, or corrects its command. An entry of that name that the user made is left alone.
	part(home string, s server) part
}

// A server is an entry of such a list.
type server struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
	Tools   []string          `json:"tools,omitempty"`
}

// throughGit names no path, so it survives an upgrade and suits another machine.
var throughGit = server{Command: "git", Args: []string{"knowledge", "mcp"}}

// serverFor names binary only if git would not find it.
func serverFor(a *agent, binary string) server {
	s := throughGit
	if _, err := exec.LookPath(ourName); err != nil && binary != "" {
		s = server{Command: binary, Args: []string{"mcp"}}
	}
	s.Env = map[string]string{serverVariable: a.name}
	return s
}

func (s server) ours() bool { return s.Env[serverVariable] != "" }

// replaces reports whether s is to take the place of an entry.
func (s server) replaces(old server) bool {
	return old.ours() && (s.Command != old.Command || !slices.Equal(s.Args, old.Args))
}

func mentionsServer(data []byte) bool { return bytes.Contains(data, []byte(serverVariable)) }

// jsonServers is the object "mcpServers" of a JSON file.
type jsonServers struct {
	file  func(home string) string
	kind  string
	tools []string
	// workspace is what the agent expands to the project's folder, if it starts servers elsewhere.
	workspace string
}

const jsonServersName = "mcpServers"

func (j jsonServers) part(home string, s server) part {
	file := j.file(home)
	s.Type, s.Tools = j.kind, j.tools
	if j.workspace != "" {
		s.Args = append(slices.Clip(s.Args), "--dir", j.workspace)
	}
	return part{file, func(old []byte) ([]byte, error) {
		data, err := addServer(old, s)
		return data, unreadable(file, err)
	}, func(old []byte) ([]byte, error) {
		data, err := removeServer(old, disposable(file))
		return data, unreadable(file, err)
	}}
}

func serverAt(node *jsonedit.Node) (s server) {
	node.Decode(&s) // what it can read of the user's own is enough
	return s
}

func addServer(old []byte, s server) ([]byte, error) {
	document, err := parseOrStart(old)
	if err != nil {
		return nil, err
	}
	list, err := member(document.Root(), jsonServersName, struct{}{})
	if err != nil || !list.IsObject() {
		return nil, fmt.Errorf("%q is not an object", jsonServersName)
	}
	list.Remove(func(name string, node *jsonedit.Node) bool { return name == ourName && s.replaces(serverAt(node)) })
	_, err = member(list, ourName, s)
	return document.Bytes(), err
}

func removeServer(old []byte, disposable bool) ([]byte, error) {
	if !mentionsServer(old) {
		return old, nil
	}
	document, err := jsonedit.Parse(old)
	if err != nil {
		return nil, err
	}
	root := document.Root()
	emptied := root.Get(jsonServersName).Remove(func(name string, node *jsonedit.Node) bool { return name == ourName && serverAt(node).ours() }) &&
		root.Remove(func(name string, _ *jsonedit.Node) bool { return name == jsonServersName })
	if emptied && disposable {
		return nil, nil
	}
	return document.Bytes(), nil
}
