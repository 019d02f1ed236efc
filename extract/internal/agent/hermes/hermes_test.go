package hermes_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/hermes"
	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// oldSchema is from before Hermes recorded directories or kept compacted rows.
const oldSchema = `
CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT, model TEXT, model_config TEXT, system_prompt TEXT,
	parent_session_id TEXT, started_at REAL, ended_at REAL, end_reason TEXT, message_count INTEGER);
CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT, role TEXT, content TEXT,
	tool_call_id TEXT, tool_calls TEXT, tool_name TEXT, timestamp REAL);
`

func export(id, fields string, messages ...string) string {
	return fmt.Sprintf(`{"id":%q,"source":"cli","started_at":1,%s"messages":[%s]}`+"\n", id, fields, strings.Join(messages, ","))
}

func recorded(t *testing.T, path string) string {
	t.Helper()
	script, err := os.ReadFile("testdata/recorded/state.sql")
	if err != nil {
		t.Fatal(err)
	}
	return readtest.Database(t, path, string(script))
}

func TestRecorded(t *testing.T) {
	sessions := readtest.ReadPaths(t, recorded(t, filepath.Join(t.TempDir(), "state.db")))
	looked := "$ seq 1 1500\n$ seq 2 1500\n$ seq 3 1500\n$ seq 4 1500\n$ seq 5 1500\n$ seq 6 1500\n$ seq 7 1500\n$ seq 8 1500\n$ sh tests.sh !2\n< Looked."
	odd := `> Try the odd cases.
		read missing.txt !0
		edit price.txt !0
		edit notes.txt
		edit notes.txt
		edit new.txt
		$ grep zebra price.txt !1
		$ sleep 5 !124
		`
	want := map[string]string{
		"20261225_135651_df6995": odd + `$ sh -c "echo late; exit 3" refused`,
		"20261225_135804_ecb69a": "> Look around.\n" + looked,       // compacted in place
		"20261225_135824_a5cfc0": "> Look around again.\n" + looked, // continued in a child
		"20261225_135815_2a199d": `> Delegate the counting.
			delegate_task
			. $ wc -l price.txt refused
			< It has one line.`,
		"20261225_140101_afb09a": odd + `$ sh late.sh !3
			process
			$ cd sub
			edit sub/deep.txt
			$ pwd
			$ pwd
			nosuch !0
			< Tried them.`,
		"20261225_140113_1744f6": `> Delegate the counting.
			delegate_task
			< It has one line.
			. $ wc -l price.txt
			. < One line.
			< It has one line.`,
		// A branch of that one, whose last request was undone and made again.
		"20261225_140154_d23a71": `> Run the tests, set the price to 12 and commit.
			$ sh tests.sh !2
			$ sh test.sh
			edit price.txt
			$ git commit -am "Raise the price"
			< Raised the price and committed.
			> Count the lines
			< One line.`,
	}
	readtest.Equal(t, len(sessions), len(want))
	for _, s := range sessions {
		head, _, _ := strings.Cut(readtest.Outline([]*transcript.Session{s}), "\n")
		readtest.Expect(t, []*transcript.Session{s}, head+"\n"+want[s.ID])
		readtest.Equal(t, s.Dir, "/home/dev/shop")
		readtest.Equal(t, s.Model, "mock-model")
		readtest.Equal(t, slices.ContainsFunc(s.Events, func(e transcript.Event) bool { return e.At == "" || e.Time.IsZero() }), false)
	}
	readtest.Equal(t, sessions[len(sessions)-1].Root, "20261225_140113_1744f6")
}

func TestLiveDatabase(t *testing.T) {
	path := recorded(t, filepath.Join(t.TempDir(), "state.db"))
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	db.SetMaxOpenConns(1)
	changes := func(script string) string {
		t.Helper()
		before, _ := new(extract.Project).Find([]string{path})
		if _, err := db.Exec(script); err != nil {
			t.Fatal(err)
		}
		after, errs := new(extract.Project).Find([]string{path})
		if len(errs) > 0 || len(after) != len(before) {
			t.Fatal(errs, len(after), len(before))
		}
		changed := ""
		for i := range after {
			if after[i].Stamp != before[i].Stamp {
				changed += after[i].Part
			}
		}
		return changed
	}
	const insert = "INSERT INTO messages (session_id, role, content, timestamp) VALUES ('20261225_135836_038efb', 'user', '%s', 2e9)"
	readtest.Equal(t, changes("PRAGMA journal_mode=WAL; PRAGMA wal_autocheckpoint=0; UPDATE sessions SET title = id"), "")
	readtest.Equal(t, changes(fmt.Sprintf(insert, "Only in the WAL")), "20261225_135824_a5cfc0")
	readtest.Equal(t, changes("UPDATE sessions SET rewind_count = 1 WHERE id LIKE '%ecb69a'"), "20261225_135804_ecb69a")
	readtest.Equal(t, changes("BEGIN IMMEDIATE; "+fmt.Sprintf(insert, "Not committed")), "")
	got := readtest.Outline(readtest.ReadPaths(t, path))
	readtest.Equal(t, strings.Contains(got, "Only in the WAL"), true)
	readtest.Equal(t, strings.Contains(got, "Not committed"), false)
}

func TestOldDatabaseOutranksFiles(t *testing.T) {
	home := t.TempDir()
	readtest.Database(t, filepath.Join(home, "state.db"), oldSchema+`
		INSERT INTO sessions (id, source, parent_session_id, started_at, ended_at, end_reason) VALUES
			('a', 'cli', NULL, 1, 5, 'compression'), ('helper', 'cli', 'a', 2, 4, NULL), ('b', 'cli', 'a', 5, 7, 'session_reset'),
			('c', 'cli', 'b', 8, NULL, NULL), ('empty', 'cli', NULL, 9, NULL, NULL);
		UPDATE sessions SET model_config = '{"_delegate_from":"a"}' WHERE id = 'helper';
		INSERT INTO messages (session_id, role, content, timestamp) VALUES
			('a', 'session_meta', NULL, 1),
			('a', 'user', char(0) || 'json:[{"type":"text","text":"What is this?"},{"type":"image_url"}]', 1),
			('helper', 'user', 'Look', 2), ('helper', 'assistant', 'Fur', 3),
			('b', 'user', '[CONTEXT SUMMARY]: KB-NOTE', 5), ('b', 'assistant', 'A cat', 6),
			('c', 'user', 'What is this?', 8);`)
	for _, id := range []string{"a", "b"} {
		readtest.Write(t, filepath.Join(home, "sessions", "session_"+id+".json"), `{"session_id":"`+id+`","session_start":"2026-03-01T10:00:00","messages":[`+
			strings.Repeat(readtest.ChatSays("user", "Stale")+",", 5)+readtest.ChatSays("assistant", "Stale")+`]}`)
	}
	readtest.Expect(t, readtest.ReadPaths(t, home), "# a\n> What is this?\n. < Fur\n< A cat\n# c\n> What is this?")
	readtest.Equal(t, len(hermes.Agent.Files(home, nil)), 1)
}

func TestLeavesOtherDatabases(t *testing.T) {
	_, errs := new(extract.Project).Find([]string{readtest.Database(t, filepath.Join(t.TempDir(), "state.db"), "CREATE TABLE sessions (id); CREATE TABLE messages (id)")})
	readtest.Equal(t, errors.Is(errors.Join(errs...), extract.ErrUnknownFormat), true)
}

func TestExportOfSeveralSessions(t *testing.T) {
	readtest.Expect(t, readtest.Read(t, export("other", "", readtest.ChatSays("user", "Hello"))+
		export("a", `"end_reason":"compression","ended_at":1,`, readtest.ChatSays("user", "Fix it"), readtest.ChatSays("assistant", "Looking"))+
		export("b", `"parent_session_id":"a",`, readtest.ChatSays("user", "Fix it"), readtest.ChatSays("user", "[CONTEXT COMPACTION] …"), readtest.ChatSays("assistant", "Fixed")),
	), "# other\n> Hello\n# a\n> Fix it\n< Looking\n< Fixed")
}

func TestExportInANewFormat(t *testing.T) {
	const message = `{"speaker":"user","words":"Hi"}`
	logs, _ := new(extract.Project).Find([]string{readtest.Write(t, filepath.Join(t.TempDir(), "a.jsonl"), export("a", "", message, message, message))})
	_, errs := extract.Read(logs)
	readtest.Equal(t, errors.Is(errors.Join(errs...), logfile.ErrNoMessages), true)
}

func TestTellsRerunsFromRepeats(t *testing.T) {
	run := func(exit int) string {
		return readtest.ChatCalls("functions.terminal:0", "terminal", `{"command":"make"}`, fmt.Sprintf(`{"output":"","exit_code":%d}`, exit))
	}
	ask, summary := readtest.ChatSays("user", "Build it"), readtest.ChatSays("user", "[CONTEXT COMPACTION] …")
	readtest.Expect(t, readtest.Read(t, export("a", "", ask, run(2), ask, run(1), ask, summary, ask, run(1), run(0))),
		"# a\n> Build it\n$ make !2\n> Build it\n$ make !1\n$ make")
}

func TestResults(t *testing.T) {
	const steer = "\n\n[OUT-OF-BAND USER MESSAGE — from the user]\nUse pnpm\n[/OUT-OF-BAND USER MESSAGE]"
	readtest.Expect(t, readtest.Read(t, export("a", "",
		readtest.ChatCalls("1", "terminal", `{"command":"npm i"}`, `{"output":"no","exit_code":1,"error":null}`+steer),
		readtest.ChatCalls("2", "terminal", `{"command":"cat log"}`, `{"output":`+readtest.Quote(steer)+`,"exit_code":0}`),
		readtest.ChatCalls("3", "terminal", `{"command":"make"}`, "[Tool execution cancelled — terminal was skipped due to user interrupt]"),
		readtest.ChatCalls("4", "terminal", `{"command":"serve"}`, `{"output":"Background process started","session_id":"proc_1","exit_code":0}`),
		readtest.ChatCalls("5", "web_extract", `{}`, "<untrusted_tool_result source=\"web\">\nData.\n\n{\"error\":\"404\"}\n</untrusted_tool_result>"),
		readtest.ChatCalls("6", "terminal", `{"command":"cd web && ls"}`, `{"output":"","exit_code":0}`),
		readtest.ChatCalls("7", "read_file", `{"path":"app.js"}`, `{"content":"error"}`),
		readtest.ChatSays("assistant", "Operation interrupted."),
	)), `# a
		$ npm i !1
		> Use pnpm
		$ cat log
		$ make refused
		$ serve ?
		web_extract !0
		$ cd web && ls
		read web/app.js
		^C`)
}

func TestTyped(t *testing.T) {
	const skill = "[IMPORTANT: The user has invoked the \"deploy\" skill.]\n\nBody\n"
	for text, want := range map[string]string{
		"[WIP] fix it": "[WIP] fix it",
		"Fix it\n\n<memory-context>x</memory-context>":                      "Fix it",
		"[Note: model was just switched from a to b.]\n\nFix it":            "Fix it",
		"[The user attached an image:\na [red] box]\n\nFix it":              "Fix it",
		"[System: Continue now.]":                                           "",
		"[IMPORTANT: Background process proc_1 completed]":                  "",
		"[Your active task list was preserved across context compression]…": "",
		"Review the conversation above and save a skill":                    "",
		skill: "/deploy",
		skill + "The user has provided the following instruction alongside the skill invocation: to staging": "/deploy to staging",
	} {
		readtest.Equal(t, strings.TrimSpace(hermes.Typed(text)), want)
	}
}

func TestHomeOnWindows(t *testing.T) {
	readtest.Equal(t, filepath.ToSlash(hermes.UsualHome("windows")), "AppData/Local/hermes")
}
