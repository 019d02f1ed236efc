package amp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

func thread(fields string, messages ...string) string {
	return `{` + fields + `,"env":{"initial":{"trees":[{"uri":"file:///c%3A/my%20shop"}]}},"messages":[` + strings.Join(messages, ",") + "]}"
}

func says(role, text string) string {
	return fmt.Sprintf(`{"role":%q,"content":[{"type":"text","text":%s}]}`, role, readtest.Quote(text))
}

func calls(tool, input, run string) string {
	return fmt.Sprintf(`{"role":"assistant","content":[{"type":"tool_use","id":"c","name":%q,"input":%s}]},`+
		`{"role":"user","content":[{"type":"tool_result","toolUseID":"c","run":%s}]}`, tool, input, run)
}

func TestResults(t *testing.T) {
	sessions := readtest.Read(t, thread(`"id":"T-1","created":"2026-03-01T10:00:00Z"`, says("user", "Fix it."),
		calls("shell_command", `{"command":"make"}`, `{"status":"done","result":{"output":"No rule","exitCode":2}}`),
		calls("Bash", `{"cmd":"serve"}`, `{"status":"in-progress"}`),
		calls("Bash", `{"cmd":"rm a"}`, `{"status":"rejected-by-user"}`),
		calls("edit_file", `{"path":"C:\\my shop\\a.go"}`, `{"status":"error","error":{"message":"No match"}}`),
		calls("create_file", `{"path":"b.go"}`, `{"status":"error","error":{"message":"This tool call was rejected by the user with feedback: no new files"}}`),
		calls("Task", `{"prompt":"Count."}`, `{"status":"done","result":"Three."}`),
		`{"role":"assistant","parentToolUseId":"c","content":[{"type":"text","text":"Counting."}]}`,
		`{"role":"user","content":7}`,
		`{"role":"assistant","content":[{"type":"tool_use","name":"Bash","complete":false}],"state":{"type":"cancelled"}}`))
	readtest.Expect(t, sessions, `# T-1
		> Fix it.
		$ make !2
		$ serve ?
		$ rm a refused
		edit a.go !0
		edit b.go refused
		> no new files
		Task
		. < Counting.
		^C`)
	readtest.Equal(t, sessions[0].Events[1].Output+", "+sessions[0].Events[4].Output, "No rule, No match")
	readtest.Equal(t, readtest.Archived(sessions, archive.Report), "Three.\nCounting.")
	readtest.Equal(t, sessions[0].Damaged, 1)
}

func TestForkAndHandoff(t *testing.T) {
	sessions := readtest.Read(t, thread(`"id":"T-2","created":2000,"originThreadID":"T-1"`, says("user", "Fix it."), says("assistant", "Another way.")),
		thread(`"id":"T-1","created":1000`, says("user", "Fix it."), says("assistant", "One way.")),
		thread(`"id":"T-3","created":3000`, says("user", "Continuing work from thread T-1. Always lint.")))
	readtest.Expect(t, sessions[:2], "# T-1\n> Fix it.\n< One way.\n# T-2 T-1\n< Another way.")
	readtest.Equal(t, sessions[2].Events[0].Relayed, true)
}
