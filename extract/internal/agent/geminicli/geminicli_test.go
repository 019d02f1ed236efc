package geminicli_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent/geminicli"
	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

func testHeader(id, kind string) string {
	return fmt.Sprintf(`{"sessionId":%q,"projectHash":"ab","startTime":"2026-03-01T10:00:00Z","kind":%q}`+"\n", id, kind)
}

func TestRecorded(t *testing.T) {
	// Its resumption removes the first prompt from the model's history.
	readtest.Expect(t, readtest.ReadPaths(t, "testdata/conformance/session.jsonl"), `
		# 182ae4da-7c1d
		> Run the tests, set the price to 12 and commit.
		< I will run the tests.
		$ sh tests.sh !2
		$ sh test.sh
		read nope.txt !0
		read price.txt
		edit price.txt
		mcp_kb_search
		$ git commit -am 'Raise price'
		< Raised the price and committed.
		> No, use make check instead.
		< Summary: tests run with sh test.sh; price fixed.`)
}

func TestRewindsAndSnapshots(t *testing.T) {
	readtest.Expect(t, readtest.Read(t, testHeader("one", "main")+`
		{"id":"1","type":"user","content":[{"text":"Expanded."}],"displayContent":[{"text":"/fix cart"}]}
		{"id":"2","type":"gemini","content":"Look"}
		{"id":"2","type":"gemini","content":[{"text":"Hm.","thought":true},"Looking."]}
		{"id":"3","type":"user","content":"Delete it all."}
		{"id":"4","type":"gemini","content":"Deleting."}
		{"$rewindTo":"3"}
		{"$rewindTo":"lost"}
		{"$set":{"messages":[{"id":"s","type":"user","content":"<state_snapshot>So far</state_snapshot>"},{"id":"2b","type":"gemini","content":"Looking."},{"id":"5","type":"user","content":"Test it."}]}}
		{"id":"6","type":"gemini","toolCalls":[{"id":"a","name":"run_shell_command","args":{"command":"make"},"status":"cancelled"},{"id":"b","name":"run_shell_command","args":{"command":"ls"},"status":"error"},{"id":"c","name":"replace","args":{"file_path":"a.go"},"status":"scheduled"}]}
		{"id":"7","type":"info","content":"Request cancelled."}`), `
		# one
		> /fix cart
		< Looking.
		> Test it.
		$ make refused
		$ ls refused
		edit a.go ?
		^C`)
}

func TestShellResult(t *testing.T) {
	type result struct {
		status  transcript.Status
		exit    int
		printed string
	}
	for out, want := range map[string]result{
		"Output: (empty)\nProcess Group PGID: 7":                                            {transcript.OK, 0, ""},
		"Output: no\nExit Code: 2\nProcess Group PGID: 7":                                   {transcript.Failed, 2, "no"},
		"Output: Exit Code: 2\nProcess Group PGID: 7":                                       {transcript.OK, 0, "Exit Code: 2"},
		"Output: a\nExit Code: 2\nb\nProcess Group PGID: 7":                                 {transcript.OK, 0, "a\nExit Code: 2\nb"},
		"Output: a\nSignal: 9\nProcess Group PGID: 7":                                       {transcript.Failed, 0, "a"},
		"Command moved to background (PID: 7).":                                             {transcript.Unknown, 0, "Command moved to background (PID: 7)."},
		"Command was automatically cancelled":                                               {transcript.Refused, 0, "Command was automatically cancelled"},
		"Command: ls\nDirectory: (root)\nOutput: a\nError: (none)\nExit Code: 0\nSignal: 0": {transcript.OK, 0, "a"},
	} {
		status, exit, printed := geminicli.ShellResult(out)
		readtest.Equal(t, result{status, exit, printed}, want)
	}
}

func TestSubagents(t *testing.T) {
	const work = `{"id":"1","type":"user","content":"List."}
		{"id":"2","timestamp":"2026-03-01T10:00:02Z","type":"gemini","content":"Four files."}`
	for name, id := range map[string]string{"one/sub.jsonl": "sub", "session-b.jsonl": "one"} {
		project := t.TempDir()
		readtest.Write(t, filepath.Join(project, "chats/session-a.jsonl"), testHeader("one", "main")+`
			{"id":"1","timestamp":"2026-03-01T10:00:01Z","type":"user","content":"Look."}
			{"id":"2","timestamp":"2026-03-01T10:00:03Z","type":"gemini","content":"Fine."}`)
		sub := readtest.Write(t, filepath.Join(project, "chats", name), testHeader(id, "subagent")+work)
		readtest.Expect(t, readtest.ReadPaths(t, project), "# one\n> Look.\n. < Four files.\n< Fine.")
		readtest.Equal(t, readtest.ReadPaths(t, sub)[0].Events[0].Relayed, true)
	}
}

func TestDirectoryOfACommand(t *testing.T) {
	project := t.TempDir()
	readtest.Write(t, filepath.Join(project, ".project_root"), "/src/shop\n")
	s := readtest.ReadPaths(t, readtest.Write(t, filepath.Join(project, "chats/a.jsonl"), testHeader("one", "main")+
		`{"id":"1","type":"gemini","toolCalls":[{"id":"a","name":"run_shell_command","args":{"command":"ls","dir_path":"web"}}]}`))[0]
	dir, inside := s.Path(s.Events[0].Dir, ".")
	readtest.Equal(t, fmt.Sprint(s.Dir, " ", dir, " ", inside), "/src/shop web true")
}

func TestStopHookIsNotThePerson(t *testing.T) {
	readtest.Expect(t, readtest.Read(t, testHeader("one", "main")+`{"id":"1","type":"user","content":"Fix it"}
		{"id":"2","type":"warning","content":"Agent execution blocked: Run the tests"}
		{"id":"3","type":"user","content":"Run the tests"}
		{"id":"4","type":"user","content":"Add a note","displayContent":"Fix it"}
		{"id":"5","type":"user","content":"Lint","displayContent":[{"functionResponse":{}}]}
		{"id":"6","type":"user","content":"Review the diff","displayContent":"/review"}
		{"id":"7","type":"user","content":"Review the diff","displayContent":"/review"}
		`), "# one\n> Fix it\n> /review\n> /review")
}
