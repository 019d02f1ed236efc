package extract

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// hermesOldSchema is from before Hermes recorded directories or kept compacted rows.
const hermesOldSchema = `
CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT, model TEXT, model_config TEXT, system_prompt TEXT,
	parent_session_id TEXT, started_at REAL, ended_at REAL, end_reason TEXT, message_count INTEGER);
CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT, role TEXT, content TEXT,
	tool_call_id TEXT, tool_calls TEXT, tool_name TEXT, timestamp REAL);
`

func hermesExport(id, fields string, messages ...string) string {
	return fmt.Sprintf(`{"id":%q,"source":"cli","started_at":1,%s"messages":[%s]}`+"\n", id, fields, strings.Join(messages, ","))
}

func hermesRecorded(t *testing.T, path string) string {
	t.Helper()
	script, err := os.ReadFile("testdata/hermes/state.sql")
	if err != nil {
		t.Fatal(err)
	}
	return database(t, path, string(script))
}

func TestHermesRecorded(t *testing.T) {
	sessions := readPaths(t, hermesRecorded(t, filepath.Join(t.TempDir(), "state.db")))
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
	equal(t, len(sessions), len(want))
	for _, s := range sessions {
		head, _, _ := strings.Cut(outline([]*Session{s}), "\n")
		expect(t, []*Session{s}, head+"\n"+want[s.ID])
		equal(t, s.Dir, "/home/dev/shop")
		equal(t, s.Model, "mock-model")
		equal(t, slices.ContainsFunc(s.Events, func(e Event) bool { return e.At == "" || e.Time.IsZero() }), false)
	}
	equal(t, sessions[len(sessions)-1].Root, "20261225_140113_1744f6")
}

func TestHermesLiveDatabase(t *testing.T) {
	path := hermesRecorded(t, filepath.Join(t.TempDir(), "state.db"))
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	db.SetMaxOpenConns(1)
	changes := func(script string) string {
		t.Helper()
		before, _ := new(Project).Find([]string{path})
		if _, err := db.Exec(script); err != nil {
			t.Fatal(err)
		}
		after, errs := new(Project).Find([]string{path})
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
	equal(t, changes("PRAGMA journal_mode=WAL; PRAGMA wal_autocheckpoint=0; UPDATE sessions SET title = id"), "")
	equal(t, changes(fmt.Sprintf(insert, "Only in the WAL")), "20261225_135824_a5cfc0")
	equal(t, changes("UPDATE sessions SET rewind_count = 1 WHERE id LIKE '%ecb69a'"), "20261225_135804_ecb69a")
	equal(t, changes("BEGIN IMMEDIATE; "+fmt.Sprintf(insert, "Not committed")), "")
	got := outline(readPaths(t, path))
	equal(t, strings.Contains(got, "Only in the WAL"), true)
	equal(t, strings.Contains(got, "Not committed"), false)
}

func TestHermesOldDatabaseOutranksFiles(t *testing.T) {
	home := t.TempDir()
	database(t, filepath.Join(home, "state.db"), hermesOldSchema+`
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
		write(t, filepath.Join(home, "sessions", "session_"+id+".json"), `{"session_id":"`+id+`","session_start":"2026-03-01T10:00:00","messages":[`+
			strings.Repeat(chatSays("user", "Stale")+",", 5)+chatSays("assistant", "Stale")+`]}`)
	}
	expect(t, readPaths(t, home), "# a\n> What is this?\n. < Fur\n< A cat\n# c\n> What is this?")
	equal(t, len(hermesFiles(home, nil)), 1)
}

func TestHermesLeavesOtherDatabases(t *testing.T) {
	_, errs := new(Project).Find([]string{database(t, filepath.Join(t.TempDir(), "state.db"), "CREATE TABLE sessions (id); CREATE TABLE messages (id)")})
	equal(t, errors.Is(errors.Join(errs...), ErrUnknownFormat), true)
}

func TestHermesExportOfSeveralSessions(t *testing.T) {
	expect(t, read(t, hermesExport("other", "", chatSays("user", "Hello"))+
		hermesExport("a", `"end_reason":"compression","ended_at":1,`, chatSays("user", "Fix it"), chatSays("assistant", "Looking"))+
		hermesExport("b", `"parent_session_id":"a",`, chatSays("user", "Fix it"), chatSays("user", "[CONTEXT COMPACTION] …"), chatSays("assistant", "Fixed")),
	), "# other\n> Hello\n# a\n> Fix it\n< Looking\n< Fixed")
}

func TestHermesExportInANewFormat(t *testing.T) {
	const message = `{"speaker":"user","words":"Hi"}`
	logs, _ := new(Project).Find([]string{write(t, filepath.Join(t.TempDir(), "a.jsonl"), hermesExport("a", "", message, message, message))})
	_, errs := Read(logs)
	equal(t, errors.Is(errors.Join(errs...), ErrNoMessages), true)
}

func TestHermesTellsRerunsFromRepeats(t *testing.T) {
	run := func(exit int) string {
		return chatCalls("functions.terminal:0", "terminal", `{"command":"make"}`, fmt.Sprintf(`{"output":"","exit_code":%d}`, exit))
	}
	ask, summary := chatSays("user", "Build it"), chatSays("user", "[CONTEXT COMPACTION] …")
	expect(t, read(t, hermesExport("a", "", ask, run(2), ask, run(1), ask, summary, ask, run(1), run(0))),
		"# a\n> Build it\n$ make !2\n> Build it\n$ make !1\n$ make")
}

func TestHermesResults(t *testing.T) {
	const steer = "\n\n[OUT-OF-BAND USER MESSAGE — from the user]\nUse pnpm\n[/OUT-OF-BAND USER MESSAGE]"
	expect(t, read(t, hermesExport("a", "",
		chatCalls("1", "terminal", `{"command":"npm i"}`, `{"output":"no","exit_code":1,"error":null}`+steer),
		chatCalls("2", "terminal", `{"command":"cat log"}`, `{"output":`+quote(steer)+`,"exit_code":0}`),
		chatCalls("3", "terminal", `{"command":"make"}`, "[Tool execution cancelled — terminal was skipped due to user interrupt]"),
		chatCalls("4", "terminal", `{"command":"serve"}`, `{"output":"Background process started","session_id":"proc_1","exit_code":0}`),
		chatCalls("5", "web_extract", `{}`, "<untrusted_tool_result source=\"web\">\nData.\n\n{\"error\":\"404\"}\n</untrusted_tool_result>"),
		chatCalls("6", "terminal", `{"command":"cd web && ls"}`, `{"output":"","exit_code":0}`),
		chatCalls("7", "read_file", `{"path":"app.js"}`, `{"content":"error"}`),
		chatSays("assistant", "Operation interrupted."),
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

func TestHermesTyped(t *testing.T) {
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
		equal(t, strings.TrimSpace(hermesTyped(text)), want)
	}
}

func TestHermesHomeOnWindows(t *testing.T) {
	equal(t, filepath.ToSlash(hermesHome("windows")), "AppData/Local/hermes")
}
