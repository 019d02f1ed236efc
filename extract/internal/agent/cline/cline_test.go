package cline_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

func TestRecorded(t *testing.T) {
	sessions := readtest.ReadPaths(t, "testdata/recorded")
	readtest.Expect(t, sessions, `# 1798697953154
		> Delete it all
		$ rm -rf new.txt refused
		< Could not.
		# 1798697942595
		> Now have a helper count
		spawn_agent
		. $ ls
		. < Three files.
		< There are three files.
		# 1798697785933
		> Now have a helper count, see @price.txt
		read nope.txt !0
		edit price.txt !0
		edit new.txt
		$ echo out; echo err >&2; exit 3 !3
		$ true
		$ echo one
		$ false !1
		$ echo two`)
	readtest.Equal(t, sessions[2].Events[4].Output, "out\nerr")
	readtest.Equal(t, readtest.Archived(sessions, archive.Report), "Three files.")
}

// says returns a message with a block for each text.
func says(role string, texts ...string) string {
	for i, text := range texts {
		texts[i] = `{"type":"text","text":` + readtest.Quote(text) + `}`
	}
	return fmt.Sprintf(`{"role":%q,"content":[%s]}`, role, strings.Join(texts, ","))
}

func TestWhoSpeaksInASession(t *testing.T) {
	sessions := readtest.Read(t, "{\n"+`"sessionId":"one","agent":"lead","updated_at":"x","messages":[`+
		says("user", `<user_input mode="act"><mode_notice>KB-NOTE</mode_notice><user_command slash="tidy">KB-NOTE</user_command> the cart</user_input>`)+`,
		{"role":"user","content":"KB-NOTE","metadata":{"kind":"compaction_summary","displayRole":"system","userRunSpan":1}},
		{"role":"user","content":"<user_input mode=\"act\">Use tabs.</user_input>","metadata":{"userRunSpan":0}},
		{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"run_commands","input":{"commands":[{"command":"ls","args":["a b"]}]}},
			{"type":"tool_use","id":"b","name":"submit_and_exit","input":{"summary":"Tidied."}}]}]}`)
	readtest.Expect(t, sessions, "# one\n> /tidy the cart\n> Use tabs.\n$ ls 'a b' ?\n< Tidied.")
	readtest.Equal(t, len(sessions[0].Turns()), 1)
}

func writeTask(t *testing.T, home, id, opening string, messages ...string) {
	t.Helper()
	first := says("user", opening, "<environment_details>\n# Current Working Directory (Primary: shop) Files\n"+`{"workspaces": {"/src/shop": {}}}`+"\n</environment_details>")
	readtest.Write(t, filepath.Join(home, "tasks", id, "api_conversation_history.json"), "["+strings.Join(append([]string{first}, messages...), ",")+"]")
}

func TestTask(t *testing.T) {
	home := t.TempDir()
	const resumed = "New instructions for task continuation:\n<user_message>\nGo faster.\n</user_message>"
	writeTask(t, home, "1772359200000", "<task>\nFix 'a.go' (see below for file content)\n</task>\n\n<file_content path=\"a.go\">KB-NOTE</file_content>",
		says("assistant", "<execute_command>\n<command>cat log</command>\n</execute_command>"),
		says("user", "[execute_command for 'cat log'] Result:\nCommand executed.\nOutput:\nexit code 1\n<feedback>KB-NOTE</feedback>"),
		says("assistant", "<write_to_file>\n<path>b.html</path>\n<content><content></content></content>\n</write_to_file>"),
		says("user", "[write_to_file for 'b.html'] Result:", "The user denied this operation.", "The user provided the following feedback:\n<feedback>\nNo new files.\n</feedback>"),
		says("assistant", "<read_file>\n<args><file><path>c.go</path></file><file><path>d.go</path></file></args>\n</read_file>"),
		says("user", "[read_file for 'c.go'] Result:", "<user_message>KB-NOTE</user_message><user_input>KB-NOTE</user_input>"),
		says("assistant", "<replace_in_file>\n<path>c.go</path>\n<diff>x</diff>\n</replace_in_file>"),
		says("user", "[replace_in_file for 'c.go'] Result:", "The tool execution failed with the following error:\n<error>\nNo match\n</error>"),
		says("assistant", "Hm."), says("user", "[ERROR] You did not use a tool: <task>KB-NOTE</task>"),
		says("assistant", "<ask_followup_question>\n<question>Tabs?</question>\n</ask_followup_question>"),
		says("user", "[ask_followup_question for 'Tabs?'] Result:", "<answer>\nSpaces\n</answer>"),
		says("assistant", "<use_mcp_tool>\n<server_name>git-knowledge</server_name>\n<tool_name>remember</tool_name>\n<arguments>{\"content\":\"Use spaces.\"}</arguments>\n</use_mcp_tool>"),
		says("user", "[use_mcp_tool for 'git-knowledge'] Result:", "Kept."),
		says("assistant", "<attempt_completion>\n<result>Fixed.</result>\n</attempt_completion>"),
		says("user", "[attempt_completion] Result:", "The user has provided feedback on the results.\n<feedback>\nNow the cart.\n</feedback>"),
		says("assistant", "Looking.\n<read_file>\n<path>ca\n\n[Response interrupted by user]"),
		says("user", "[TASK RESUMPTION] KB-NOTE", resumed, resumed))
	sessions := readtest.ReadPaths(t, home)
	readtest.Expect(t, sessions, `# 1772359200000
		> Fix @a.go
		$ cat log ?
		edit b.html refused
		> No new files.
		read c.go
		read d.go
		edit c.go !0
		< Hm.
		ask_followup_question
		mcp__git-knowledge__remember
		< Fixed.
		> Now the cart.
		< Looking.
		^C
		> Go faster.`)
	s := sessions[0]
	readtest.Equal(t, fmt.Sprint(s.Agent, " ", s.Dir, " ", s.Start.Unix(), " ", len(s.Turns())), "cline /src/shop 1772359200 3")
	readtest.Equal(t, s.Events[9].Remembers(), "Use spaces.")
	readtest.Equal(t, readtest.Archived(sessions, archive.Choice), "Q: Tabs?\nA: Spaces")
}

func TestSubtaskAndRefusalOfRooCode(t *testing.T) {
	home := filepath.Join(t.TempDir(), "rooveterinaryinc.roo-cline")
	writeTask(t, home, "one", "<user_message>Fix it.</user_message>",
		`{"type":"reasoning","encrypted_content":"x"}`,
		`{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"execute_command","input":{"command":"npm i"}}]}`,
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"{\"status\":\"denied\",\"feedback\":\"Use pnpm.\"}"}]}`)
	writeTask(t, home, "two", "<user_message>Always count.</user_message>", says("assistant", "Three."))
	readtest.Write(t, filepath.Join(home, "tasks/two/history_item.json"), `{"parentTaskId":"one"}`)
	sessions := readtest.ReadPaths(t, home)
	readtest.Expect(t, sessions, "# one\n> Fix it.\n$ npm i refused\n> Use pnpm.\n. < Three.")
	readtest.Equal(t, fmt.Sprint(sessions[0].Agent, sessions[0].Damaged), "roo-code0")
}
