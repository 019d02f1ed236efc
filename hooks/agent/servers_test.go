package agent

import (
	"math/rand"
	"strings"
	"testing"
	"testing/quick"
)

// usersFiles are by agent.
var usersFiles = map[string][]string{
	"gemini": {
		"", " \n", "{}", "{ }\n", `{"mcpServers":{}}`, "{\n\t\"mcpServers\": {\n\t},\n\t\"theme\": \"dark\", // mine\n}\n",
		"{\n  \"mcpServers\": {\n    \"ledger\": {\"command\": \"ledger-mcp\"}\n  }\n}\n",
	},
	"codex": {
		"", "\n", "# Only a comment.\n", "model = \"m\"\n", "model = \"m\"\n\n\n", "[mcp_servers]\n",
		"[mcp_servers.ledger]\ncommand = \"ledger-mcp\" # mine\n\n[tui]\nnotes = \"\"\"\n[text]\n\"\"\"\n",
	},
	"hermes": {
		"", "\n", "# Only a comment.\n", "---\nmodel: m\n", "mcp_servers: {} # none yet\nmodel: m\n", "mcp_servers:\nmodel: m\n", "mcp_servers: null\n",
		"mcp_servers:\n    ledger:\n        args:\n        - a\n\n# The model.\nmodel: m\n",
	},
}

func serverPart(t *testing.T, name string) part {
	a := agentNamed(name)
	return a.servers.part(t.TempDir(), serverFor(a, `/opt/"odd" é\git-knowledge`))
}

func TestServerComesAndGoesWithoutATrace(t *testing.T) {
	for name, files := range usersFiles {
		p := serverPart(t, name)
		holds := func(n uint8, windows, marked, unended bool) bool {
			file := files[int(n)%len(files)]
			if unended {
				file = strings.TrimSuffix(file, "\n")
			}
			if windows {
				file = strings.ReplaceAll(file, "\n", "\r\n")
			}
			if marked {
				file = "\ufeff" + file
			}
			stock := new(inventory)
			with, err := stock.putting(p)([]byte(file))
			again, _ := stock.putting(p)(with)
			back, _ := stock.taking(p)(with)
			t.Logf("%s: %q became %q and then %q: %v", name, file, with, back, err)
			return err == nil && mentionsServer(with) && same(again, with) && same(back, []byte(file))
		}
		if err := quick.Check(holds, &quick.Config{MaxCount: 300, Rand: rand.New(rand.NewSource(1))}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestServerGoesFromAFileThatTheAgentRewrote(t *testing.T) {
	for name, files := range map[string][2]string{
		"codex": {`[mcp_servers.git-knowledge]
command = "git"
args = [
  "knowledge",
  "mcp",
]

[mcp_servers.git-knowledge.env]
GIT_KNOWLEDGE_IF_WIRED = "codex"

# Mine.
[tui]
theme = "dark"

[mcp_servers.git-knowledge.tools.remember]
approval_mode = "approve"
`, "\n# Mine.\n[tui]\ntheme = \"dark\"\n"},
		"hermes": {`mcp_servers:
  git-knowledge:
    args:
    - knowledge
    - mcp
    command: git
    env:
      GIT_KNOWLEDGE_IF_WIRED: hermes
  ledger:
    command: ledger-mcp
`, "mcp_servers:\n  ledger:\n    command: ledger-mcp\n"},
	} {
		if got, err := serverPart(t, name).take([]byte(files[0])); err != nil || string(got) != files[1] {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestServerThatTheUserRegisteredStays(t *testing.T) {
	for name, file := range map[string]string{
		"gemini": `{"mcpServers":{"git-knowledge":{"command":"mine"}}}`,
		"codex":  "mcp_servers.git-knowledge.command = \"mine\"\n",
		"hermes": "mcp_servers: {git-knowledge: {command: mine}}\n",
	} {
		p := serverPart(t, name)
		for _, change := range []edit{p.put, p.take} {
			if got, err := change([]byte(file)); err != nil || string(got) != file {
				t.Errorf("%s: got %q, %v", name, got, err)
			}
		}
	}
}

func TestServerIsNotPutWhereItWouldDoHarm(t *testing.T) {
	for name, files := range map[string][]string{
		"gemini": {"[]", `{"mcpServers":[]}`, "{oops"},
		"codex":  {"oops", "mcp_servers = {ledger = {command = \"a\"}}\n", "mcp_servers = 1\n"},
		"hermes": {"- a\n", "a: [\n", "mcp_servers: {ledger: {command: a}}\n", "{model: m}\n", "model: m\n---\nmodel: n\n"},
	} {
		for _, file := range files {
			if got, err := serverPart(t, name).put([]byte(file)); err == nil {
				t.Errorf("%s: %q became %q", name, file, got)
			}
		}
	}
}
