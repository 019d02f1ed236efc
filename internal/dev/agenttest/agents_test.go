//go:build agents

package agenttest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// An agent says how to run one, and how a model calls its tools.
type agent struct {
	name   string
	major  string // tells two agents of one name apart
	marker string // see model
	shell  func(command string) call
	create func(path string) call
	search func(query string) call // with our MCP server
	// command sets the agent up for a model at url, trusts the hooks as init
	// tells its user to, and returns the command line that runs a prompt.
	command func(d *developer, url, prompt string) []string
}

func (a *agent) label() string { return a.name + a.major }

func searchTool(tool string) func(string) call {
	return func(query string) call { return call{tool, `{"query":` + quote(query) + `}`} }
}

// configure writes an agent's settings, but keeps the MCP servers that init has put at their end.
func configure(d *developer, file, settings, servers string) {
	path := filepath.Join(d.home, file)
	old, _ := os.ReadFile(path) // there may be none
	if _, rest, found := strings.Cut("\n"+string(old), "\n"+servers); found {
		settings += servers + rest
	}
	d.write(path, settings)
}

func configureOpenCode(d *developer, url string) {
	d.write(filepath.Join(d.home, ".config/opencode/opencode.json"), `{"model":"mock/m1","share":"disabled","enabled_providers":["mock"],
		"provider":{"mock":{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"`+url+`/v1","apiKey":"dummy"},"models":{"m1":{}}}}}`)
}

const quietOpenCode = `env OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1
	OPENCODE_DISABLE_DEFAULT_PLUGINS=1 npm_config_offline=true`

func shellTool(tool string) func(string) call {
	return func(command string) call {
		return call{tool, `{"command":` + quote(command) + `,"description":"Run it"}`}
	}
}

func createTool(tool, pathKey, textKey string) func(string) call {
	return func(path string) call {
		return call{tool, fmt.Sprintf(`{%q:%s,%q:"12\n"}`, pathKey, quote(path), textKey)}
	}
}

// platformBinary finds a program in the package that npm chose for this machine.
func platformBinary(d *developer, pattern string) string {
	found, _ := filepath.Glob(filepath.Join(d.installed, "node_modules", pattern)) // the patterns are well formed
	if len(found) == 0 {
		d.t.Fatalf("%s has no %s; remove that folder and run `make test-agents` again", d.installed, pattern)
	}
	return found[0]
}

var agents = []*agent{{
	name: "claude-code", marker: `"name":"Bash"`, shell: shellTool("Bash"), create: createTool("Write", "file_path", "content"),
	search: searchTool("mcp__git-knowledge__search"),
	command: func(d *developer, url, prompt string) []string {
		return []string{"env", "ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			platformBinary(d, "@anthropic-ai/claude-code-linux-*/claude"), "-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash,Write,mcp__git-knowledge,mcp__plugin_git-knowledge_git-knowledge"}
	},
}, {
	name: "codex", marker: "exec_command",
	shell: func(command string) call {
		return call{"exec", "const r = await tools.exec_command({cmd: " + quote(command) + "}); text(r.output);"}
	},
	create: func(path string) call {
		return call{"exec", "text(await tools.apply_patch(" + quote("*** Begin Patch\n*** Add File: "+path+"\n+12\n*** End Patch") + "));"}
	},
	search: func(query string) call {
		return call{"exec", "text(await tools.mcp__git_knowledge__search({query: " + quote(query) + "}));"}
	},
	command: func(d *developer, url, prompt string) []string {
		configure(d, ".codex/config.toml", fmt.Sprintf(`model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = {plugins = false, apps = false}
model_providers.mock = {name = "mock", base_url = "%s/v1", env_key = "MOCK_KEY", wire_api = "responses"}
projects.%q.trust_level = "trusted"
`, url, d.clone), "[mcp_servers")
		return []string{"env", "MOCK_KEY=dummy", platformBinary(d, ".bin/codex"), "exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access", prompt}
	},
}, {
	name: "gemini", marker: `"name":"run_shell_command"`, shell: shellTool("run_shell_command"), create: createTool("write_file", "file_path", "content"),
	search: searchTool("mcp_git-knowledge_search"),
	command: func(d *developer, url, prompt string) []string {
		return []string{"env", "GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=dummy", "GEMINI_CLI_TRUST_WORKSPACE=true",
			platformBinary(d, ".bin/gemini"), "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt}
	},
}, {
	name: "opencode", marker: `"name":"bash"`, shell: shellTool("bash"), create: createTool("write", "filePath", "content"),
	search: searchTool("git-knowledge_search"),
	command: func(d *developer, url, prompt string) []string {
		configureOpenCode(d, url)
		return append(strings.Fields(quietOpenCode), platformBinary(d, "opencode-linux-*/bin/opencode"), "run", prompt)
	},
}, {
	name: "opencode", major: "2", marker: `"name":"shell"`, shell: shellTool("shell"), create: createTool("write", "path", "content"),
	search: func(query string) call {
		return call{"execute", `{"code":` + quote(`return await tools["git-knowledge"].search({query: `+quote(query)+`})`) + `}`}
	},
	command: func(d *developer, url, prompt string) []string {
		configureOpenCode(d, url)
		return append(strings.Fields(quietOpenCode), platformBinary(d, "@opencode/cli-linux-*/bin/opencode"), "run", "--standalone", "--auto", prompt)
	},
}, {
	name: "hermes", marker: `"name":"terminal"`, shell: shellTool("terminal"), create: createTool("write_file", "path", "content"),
	search: searchTool("mcp__git_knowledge__search"),
	command: func(d *developer, url, prompt string) []string {
		configure(d, ".hermes/config.yaml", `model: {provider: custom, default: m1, base_url: "`+url+`/v1", api_key: dummy, context_length: 200000}
security: {tirith_enabled: false, allow_lazy_installs: false}
`, "mcp_servers:")
		hermes := filepath.Join(d.installed, "venv/bin/hermes")
		if strings.Contains(d.run("git", "knowledge", "status", "--json"), "hermes plugins enable") {
			d.run(hermes, "plugins", "enable", "git-knowledge")
		}
		return []string{hermes, "chat", "--quiet", "--yolo", "--toolsets", "terminal,file,skills,git-knowledge", "--query", prompt}
	},
}, {
	name: "copilot", marker: `"name":"bash"`, shell: shellTool("bash"), create: createTool("create", "path", "file_text"),
	search: searchTool("git-knowledge-search"),
	command: func(d *developer, url, prompt string) []string {
		d.write(filepath.Join(d.home, ".copilot/config.json"), `{"trustedFolders":[`+quote(d.clone)+`]}`)
		return []string{"env", "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_MODEL=m1",
			platformBinary(d, "@github/copilot-linux-*/copilot"), "--allow-all-tools", "--no-auto-update", "-p", prompt}
	},
}}
