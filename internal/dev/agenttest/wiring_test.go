//go:build agents

package agenttest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// servers counts our MCP servers in a request. An agent shows their instructions, their tools or both.
func servers(request string) int {
	return max(strings.Count(request, "holds what earlier agent sessions"), strings.Count(request, "Search what earlier sessions learned and said"))
}

// skillWords returns what a request has of the skill. Codex lists no descriptions.
func skillWords(a *agent) string {
	if a.name == "codex" {
		return "git-knowledge/SKILL.md"
	}
	return "Search what earlier sessions learned about"
}

// start gives the clone a commit with a folder in it, and two findings.
func (d *developer) start() {
	d.write(filepath.Join(d.clone, "data/README"), "Rates.\n")
	d.run("git", "add", ".")
	d.run("git", "commit", "-m", "Start")
	d.run("git", "knowledge", "add", "--kind", "convention", convention)
	d.run("git", "knowledge", "add", fact)
	d.run("git", "knowledge", "reindex")
}

// in returns the developer in another folder, which it creates.
func (d *developer) in(name string) *developer {
	other := *d
	other.clone = filepath.Join(filepath.Dir(d.home), name)
	if err := os.MkdirAll(other.clone, 0o777); err != nil {
		d.t.Fatal(err)
	}
	return &other
}

// hasAll checks that an agent gets the briefing and the skill once, and that it can search.
func (d *developer) hasAll(a *agent, search func(string) call) {
	d.t.Helper()
	requests := d.session(a, "Say hello.", search("vouchers"))
	first, last := requests[0], requests[len(requests)-1]
	for _, words := range []string{convention, skillWords(a)} {
		if n := strings.Count(last, words); n != 1 {
			d.t.Errorf("%s had %q %d times", a.label(), words, n)
		}
	}
	if n := servers(last); n != 1 {
		d.t.Errorf("%s had the MCP server %d times", a.label(), n)
	}
	if strings.Count(last, fact) != strings.Count(first, fact)+1 {
		d.t.Errorf("%s did not find the fact by its search", a.label())
	}
	if d.t.Failed() {
		d.t.Fatalf("the last request:\n%s", last)
	}
}

func (d *developer) hasNone(a *agent, unwanted ...string) {
	d.t.Helper()
	request := d.session(a, "Say hello.")[0]
	if servers(request) > 0 {
		d.t.Errorf("%s had the MCP server in %s", a.label(), d.clone)
	}
	for _, words := range unwanted {
		if strings.Contains(request, words) {
			d.t.Errorf("%s had %q in %s", a.label(), words, d.clone)
		}
	}
}

// TestTools starts each agent in a folder of a worktree that is newer than the wiring.
func TestTools(t *testing.T) {
	for _, a := range agents {
		t.Run(a.label(), func(t *testing.T) {
			d := newDeveloper(t, newRemote(t))
			d.start()
			d.run("git", "knowledge", "init", "--agent", a.name)
			d.run("git", "worktree", "add", d.in("second").clone)
			d.in("second/data").hasAll(a, a.search)

			other := d.in("other")
			other.run("git", "init")
			other.hasNone(a, block)
			if _, err := os.Stat(filepath.Join(other.clone, ".git/knowledge")); err == nil {
				t.Errorf("%s's hooks wrote to a repository that did not ask for them", a.label())
			}

			d.run("git", "knowledge", "uninstall")
			d.hasNone(a, block, skillWords(a))
		})
	}
}

// TestGlobal has each agent work in a repository that is newer than `init --global`.
func TestGlobal(t *testing.T) {
	for _, a := range agents {
		t.Run(a.label(), func(t *testing.T) {
			d := newDeveloper(t, newRemote(t))
			d.run("git", "knowledge", "init", "--global", "--agent", a.name)
			future := d.in("future")
			future.run("git", "init")
			future.run("git", "commit", "--allow-empty", "-m", "Start")
			future.session(a, "Look at the last commit.", a.shell(wrong), a.shell(right))
			if sources := future.sources(); len(sources) != 1 {
				t.Fatalf("the finding has the sources %q:\n%s", sources, future.run("git", "knowledge", "status"))
			}
			if request := future.session(a, "Say hello.", a.shell(wrong))[1]; !strings.Contains(request, fix) {
				t.Errorf("%s was not told the fix", a.label())
			}
			future.run("git", "knowledge", "uninstall", "--global")
			future.hasNone(a, block, skillWords(a))
		})
	}
}

// TestPackages installs the plugin and the extension as their agents do, alone and beside `init --agent`.
func TestPackages(t *testing.T) {
	source, err := filepath.Abs(".") // make runs the test at the top of this repository
	if err != nil {
		t.Fatal(err)
	}
	installs := map[string]func(d *developer) (search func(string) call){
		"claude-code": func(d *developer) func(string) call {
			claude := platformBinary(d, "@anthropic-ai/claude-code-linux-*/claude")
			d.run(claude, "plugin", "marketplace", "add", source)
			d.run(claude, "plugin", "install", "git-knowledge@git-knowledge")
			return searchTool("mcp__plugin_git-knowledge_git-knowledge__search")
		},
		"gemini": func(d *developer) func(string) call {
			d.run("env", "GEMINI_CLI_TRUST_WORKSPACE=true", platformBinary(d, ".bin/gemini"), "extensions", "install", source, "--consent")
			return searchTool("mcp_git-knowledge_search")
		},
	}
	for name, install := range installs {
		a := agents[slices.IndexFunc(agents, func(a *agent) bool { return a.name == name })]
		t.Run(name+"_then_init", func(t *testing.T) {
			d := newDeveloper(t, newRemote(t))
			d.start()
			search := install(d)
			d.hasAll(a, search)
			if status := d.run("git", "knowledge", "status"); !strings.Contains(status, "each was fired, and answered") {
				t.Errorf("status says:\n%s", status)
			}
			d.run("git", "knowledge", "init", "--agent", name)
			d.hasAll(a, search)
		})
		t.Run(name+"_after_init", func(t *testing.T) {
			d := newDeveloper(t, newRemote(t))
			d.start()
			d.run("git", "knowledge", "init", "--agent", name)
			search := install(d)
			request := d.session(a, "Say hello.", a.shell("true"))[1]
			// Until the next init, Gemini CLI starts the server for the settings and for the extension.
			if briefings := strings.Count(request, convention); briefings != 1 || servers(request) == 0 {
				t.Errorf("%s had %d briefings and %d MCP servers", name, briefings, servers(request))
			}
			d.run("git", "knowledge", "init") // which leaves the skill and the server to the package
			d.hasAll(a, search)
		})
	}
}
