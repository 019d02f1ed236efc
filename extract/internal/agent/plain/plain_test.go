package plain_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent/hermes"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/plain"
	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
)

func TestCalls(t *testing.T) {
	readtest.Expect(t, readtest.Read(t, `{"session_id":7,"cwd":"/src/shop","model":{"odd":1},"messages":[`+strings.Join([]string{
		`{"role":"Human","content":[{"type":"text","text":"Go<system-reminder>x</system-reminder>"}],"tool_calls":{},"timestamp":[]}`,
		readtest.ChatCalls("1", "run_shell_command", `{"command":"a"}`, "Exit code: 2\nno"),
		readtest.ChatCalls("2", "shell", `{"command":["b","c d"]}`, `{"stdout":"","returncode":0}`),
		readtest.ChatCalls("3", "Bash", `{"cmd":"c"}`, "one\nexit code 1\nthree"),
		readtest.ChatCalls("4", "str_replace_editor", `{"command":"view","path":"/src/shop/a.go"}`, "Error: no such file"),
		readtest.ChatCalls("5", "apply_patch", "*** Begin Patch\n*** Add File: b.go\n+b\n*** End Patch", "Done"),
		`{"role":"assistant","tool_calls":[{"name":"bash","args":{"command":"d"}},{"name":"search","input":{}}]}`,
		`{"role":"tool","name":"search","content":{"error":{"code":500}}},{"role":"tool","content":"no","exit_code":3}`,
		`{"role":"assistant","function_call":{"name":"bash","arguments":"e"}},{"role":"function","name":"bash","content":"","is_error":false}`,
		`{"role":"assistant","content":[{"type":"tool_use","id":"6","name":"bash","input":{"command":"f"}}]}`,
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"6","content":"no","is_error":true}]}`,
	}, ",")+"]}"), `# 7
		> Go
		$ a !2
		$ b 'c d'
		$ c ?
		read a.go !0
		edit b.go
		$ d !3
		search !0
		$ e
		$ f !0`)
}

func TestDerivedID(t *testing.T) {
	id := func(name string, lines ...string) string {
		return readtest.ReadPaths(t, readtest.Write(t, filepath.Join(t.TempDir(), name), strings.Join(lines, "\n")))[0].ID
	}
	ask, reply := readtest.ChatSays("user", "Fix it"), readtest.ChatSays("assistant", "Looking")
	at := func(stamp string) string { return `{"role":"user","content":"Fix it","timestamp":` + stamp + `}` }
	readtest.Equal(t, id("a.jsonl", ask, reply), id("a.jsonl", ask, reply, ask))
	readtest.Equal(t, id("a.jsonl", at("1772359200000"), reply), id("copy.jsonl", at(`"2026-03-01 10:00:00"`), reply))
	readtest.Equal(t, id("a.jsonl", at("1772359200"), reply) == id("a.jsonl", at("1772359201"), reply), false)
	readtest.Equal(t, id("a.jsonl", ask, reply) == id("b.jsonl", ask, reply), false)
	readtest.Equal(t, id("a.jsonl", ask, reply) == id("a.jsonl", readtest.ChatSays("user", "Test it"), reply), false)
}

func TestSessionsInOneFile(t *testing.T) {
	const log = `{"session_id":"a","role":"user","content":"One","id":"m1"}
{"session_id":"b","role":"user","content":"Two"}
{"role":"assistant","content":"2"}
not JSON
{"session_id":"a","role":"user","content":"One","id":"m1"}
{"session_id":"a","role":"assistant","content":"1"}
`
	for _, data := range []string{log, "\ufeff" + log} {
		sessions := readtest.Read(t, data)
		readtest.Expect(t, sessions, "# a\n> One\n< 1\n# b\n> Two\n< 2")
		readtest.Equal(t, sessions[0].Damaged+sessions[1].Damaged, 1)
	}
}

func TestDocumentsThatRepeatHistory(t *testing.T) {
	opening := `{"messages":[` + readtest.ChatSays("user", "Go") + "," + readtest.ChatSays("assistant", "Where?")
	document := func(more string) string { return opening + "," + readtest.ChatSays("user", more) + "]}\n" }
	sessions := readtest.Read(t, opening+"]}\n"+document("North")+document("South")+document("South"))
	readtest.Equal(t, len(sessions), 2)
	readtest.Equal(t, sessions[0].Events[2].Text+sessions[1].Events[2].Text, "NorthSouth")
	readtest.Equal(t, sessions[1].ID, sessions[0].ID+"-2")
}

func TestLeavesOtherFormats(t *testing.T) {
	for _, record := range []string{
		`{"role":"user","message":{"content":[{"type":"text","text":"Hi"}]}}`,
		`{"sessionId":"a","messages":[{"type":"user","content":"Hi"}]}`,
		`{"info":{"id":"a"},"messages":[{"info":{"role":"user"},"parts":[]}]}`,
		`{"event_type":"message","data":{"role":"user","content":"Hi"}}`,
		`{"role":"admin","content":"Hi"}`,
	} {
		readtest.Equal(t, plain.Agent.Identify([]byte(record), nil) || hermes.Agent.Identify([]byte(record), nil), false)
	}
}
