package atif_test

import (
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
)

func run(head string, steps ...string) string {
	return `{"schema_version":"ATIF-v1.7",` + head + `,"steps":[` + strings.Join(steps, ",") + `]}`
}

func TestTerminus(t *testing.T) {
	plan := `{"analysis":"Look first.","commands":[{"keystrokes":"ls\n"},{"keystrokes":""},{"keystrokes":"make\n"}]}`
	screen := "New Terminal Output:\nroot@box:/app# ls\nMakefile\nroot@box:/app# make\nmake: no rule\nroot@box:/app#"
	sessions := readtest.Read(t, run(`"session_id":"r1"`,
		`{"source":"user","message":"You are an AI assistant. KB-NOTE\nTask Description:\nBuild it.\n\nCurrent terminal state:\n$"}`,
		`{"source":"agent","message":`+readtest.Quote(plan)+`,"observation":{"results":[{"content":`+readtest.Quote(screen)+`}]}}`))
	readtest.Expect(t, sessions, "# r1\n> Build it.\n< Look first.\n$ ls ?\n$ make ?")
	s := sessions[0]
	readtest.Equal(t, s.Dir+" "+s.Events[2].Output+" "+s.Events[3].Output, "/app Makefile make: no rule")
}

func TestStatus(t *testing.T) {
	for result, want := range map[string]string{
		`"content":"x\n[The command completed with exit code 2.]"`:      " !2",
		`"content":"[Command finished with exit code -1]"`:              " ?",
		`"content":"<returncode>0</returncode>"`:                        "",
		`"content":[{"type":"text","text":"Exit code 3\nx"}]`:           " !3",
		`"content":"{\"output\":\"x\",\"metadata\":{\"exit_code\":4}}"`: " !4",
		`"content":"x","extra":{"is_error":true}`:                       " !0",
		`"content":"x","extra":{"exit_code":"odd"}`:                     " ?",
	} {
		readtest.Expect(t, readtest.Read(t, run(`"session_id":"r1"`, `{"source":"agent","tool_calls":[{"tool_call_id":"c","function_name":"Bash",`+
			`"arguments":{"command":"make"}}],"observation":{"results":[{"source_call_id":"c",`+result+`}]}}`)), "# r1\n$ make"+want)
	}
}

func TestSubagentsAndCopiedSteps(t *testing.T) {
	sub := run(`"trajectory_id":"t2"`, `{"source":"user","message":"KB-NOTE"}`, `{"source":"agent","message":"Found."}`)
	sessions := readtest.Read(t, run(`"session_id":"continued-run-1","subagent_trajectories":[`+sub+`]`,
		`{"source":"user","message":"Build it.","is_copied_context":true}`,
		`{"source":"agent","message":"KB-NOTE","is_copied_context":true}`,
		`{"source":"user","message":"KB-NOTE","is_copied_context":true}`,
		`{"source":"agent","message":"Asking.","observation":{"results":[{"subagent_trajectory_ref":[{"trajectory_id":"t2"}]}]}}`))
	readtest.Expect(t, sessions, "# continued-run\n> Build it.\n< Asking.\n. < Found.")
	readtest.Equal(t, sessions[0].ID != "continued-run-1", true)
}

func TestPlaceholderIDs(t *testing.T) {
	const head, one, two = `"session_id":"NORMALIZED"`, `{"source":"user","message":"one"}`, `{"source":"user","message":"two"}`
	readtest.Equal(t, len(readtest.Read(t, run(head, one), run(head, two))), 2)
	readtest.Equal(t, readtest.Read(t, run(head, one))[0].ID, readtest.Read(t, run(head, one, two))[0].ID)
}
