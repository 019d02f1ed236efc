package extract

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func chatSays(role, text string) string {
	return fmt.Sprintf(`{"role":%q,"content":%s}`, role, quote(text))
}

// chatCalls returns a call and its result, as items of a list.
func chatCalls(id, tool, arguments, result string) string {
	return fmt.Sprintf(`{"role":"assistant","content":null,"tool_calls":[{"id":%q,"function":{"name":%q,"arguments":%s}}]},{"role":"tool","tool_call_id":%[1]q,"content":%[4]s}`,
		id, tool, quote(arguments), quote(result))
}

func TestPlainCalls(t *testing.T) {
	expect(t, read(t, `{"session_id":7,"cwd":"/src/shop","model":{"odd":1},"messages":[`+strings.Join([]string{
		`{"role":"Human","content":[{"type":"text","text":"Go<system-reminder>x</system-reminder>"}],"tool_calls":{},"timestamp":[]}`,
		chatCalls("1", "run_shell_command", `{"command":"a"}`, "Exit code: 2\nno"),
		chatCalls("2", "shell", `{"command":["b","c d"]}`, `{"stdout":"","returncode":0}`),
		chatCalls("3", "Bash", `{"cmd":"c"}`, "one\nexit code 1\nthree"),
		chatCalls("4", "str_replace_editor", `{"command":"view","path":"/src/shop/a.go"}`, "Error: no such file"),
		chatCalls("5", "apply_patch", "*** Begin Patch\n*** Add File: b.go\n+b\n*** End Patch", "Done"),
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

func TestPlainDerivedID(t *testing.T) {
	id := func(name string, lines ...string) string {
		return readPaths(t, write(t, filepath.Join(t.TempDir(), name), strings.Join(lines, "\n")))[0].ID
	}
	ask, reply := chatSays("user", "Fix it"), chatSays("assistant", "Looking")
	at := func(stamp string) string { return `{"role":"user","content":"Fix it","timestamp":` + stamp + `}` }
	equal(t, id("a.jsonl", ask, reply), id("a.jsonl", ask, reply, ask))
	equal(t, id("a.jsonl", at("1772359200000"), reply), id("copy.jsonl", at(`"2026-03-01 10:00:00"`), reply))
	equal(t, id("a.jsonl", at("1772359200"), reply) == id("a.jsonl", at("1772359201"), reply), false)
	equal(t, id("a.jsonl", ask, reply) == id("b.jsonl", ask, reply), false)
	equal(t, id("a.jsonl", ask, reply) == id("a.jsonl", chatSays("user", "Test it"), reply), false)
}

func TestPlainSessionsInOneFile(t *testing.T) {
	const log = `{"session_id":"a","role":"user","content":"One","id":"m1"}
{"session_id":"b","role":"user","content":"Two"}
{"role":"assistant","content":"2"}
not JSON
{"session_id":"a","role":"user","content":"One","id":"m1"}
{"session_id":"a","role":"assistant","content":"1"}
`
	for _, data := range []string{log, "\ufeff" + log} {
		sessions := read(t, data)
		expect(t, sessions, "# a\n> One\n< 1\n# b\n> Two\n< 2")
		equal(t, sessions[0].Damaged+sessions[1].Damaged, 1)
	}
}

func TestPlainDocumentsThatRepeatHistory(t *testing.T) {
	opening := `{"messages":[` + chatSays("user", "Go") + "," + chatSays("assistant", "Where?")
	document := func(more string) string { return opening + "," + chatSays("user", more) + "]}\n" }
	sessions := read(t, opening+"]}\n"+document("North")+document("South")+document("South"))
	equal(t, len(sessions), 2)
	equal(t, sessions[0].Events[2].Text+sessions[1].Events[2].Text, "NorthSouth")
	equal(t, sessions[1].ID, sessions[0].ID+"-2")
}

func TestPlainLeavesOtherFormats(t *testing.T) {
	for _, record := range []string{
		`{"role":"user","message":{"content":[{"type":"text","text":"Hi"}]}}`,
		`{"sessionId":"a","messages":[{"type":"user","content":"Hi"}]}`,
		`{"info":{"id":"a"},"messages":[{"info":{"role":"user"},"parts":[]}]}`,
		`{"event_type":"message","data":{"role":"user","content":"Hi"}}`,
		`{"role":"admin","content":"Hi"}`,
	} {
		equal(t, plainIdentify([]byte(record), nil) || hermesIdentify([]byte(record), nil), false)
	}
}
