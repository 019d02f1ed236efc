package cursor_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent/cursor"
	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

func testSaid(role, text string) string {
	return `{"role":"` + role + `","message":{"content":[{"type":"text","text":` + readtest.Quote(text) + `}]}}` + "\n"
}

func TestIDWithoutAFileName(t *testing.T) {
	id := func(log string) string {
		sessions := readtest.ReadPaths(t, readtest.Write(t, filepath.Join(t.TempDir(), "full.jsonl"), log))
		if len(sessions) == 0 {
			return ""
		}
		return sessions[0].ID
	}
	prompt := testSaid("user", "<user_query>Commit this.</user_query>")
	first := prompt + testSaid("assistant", "Committing the cart.")
	readtest.Equal(t, id(prompt), "")
	readtest.Equal(t, id(first+prompt), id(first))
	readtest.Equal(t, id(prompt+testSaid("assistant", "Committing the docs.")) == id(first), false)
}

func TestSubagentsAndCopies(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "src-shop/agent-transcripts")
	opening := testSaid("user", "<user_query>Look.</user_query>") + testSaid("assistant", "Looking.")
	readtest.Write(t, filepath.Join(dir, "one/one.jsonl"), opening+
		`{"role":"assistant","message":{"content":[{"type":"tool_use","name":"ApplyPatch","input":"*** Begin Patch\n*** Add File: /src/shop/a.go\n+a\n*** End Patch"}]}}
		{"type":"turn_ended","status":"aborted"}`)
	readtest.Write(t, filepath.Join(dir, "one/subagents/sub.jsonl"), testSaid("user", "List.")+testSaid("assistant", "Four files."))
	readtest.Write(t, filepath.Join(dir, "two/two.jsonl"), opening+testSaid("user", "<system_reminder>Hurry.</system_reminder>")+testSaid("assistant", "Seen."))
	readtest.Expect(t, readtest.ReadPaths(t, dir), "# one\n> Look.\n< Looking.\nedit a.go\n^C\n. < Four files.\n# two one\n< Seen.")
}

func TestTime(t *testing.T) {
	for stamp, want := range map[string]string{
		"Monday, Aug 24, 2026, 3:01 PM (UTC-5)":    "2026-08-24 20:01:00",
		"Monday, Aug 24, 2026, 3:01 PM (UTC+5:30)": "2026-08-24 09:31:00",
		"Monday, Aug 24, 2026, 3:01 PM (UTC)":      "2026-08-24 15:01:00",
		"yesterday":                                "0001-01-01 00:00:00",
	} {
		readtest.Equal(t, cursor.ParseTime(stamp).Format(time.DateTime), want)
	}
}

func TestLeavesOtherFormatsAlone(t *testing.T) {
	for _, record := range []string{
		`{"role":"user","content":"Hello."}`,
		`{"role":"user","message":"Hello."}`,
		`{"type":"user","role":"user","message":{"content":[{"type":"text","text":"Hello."}]}}`,
	} {
		readtest.Equal(t, cursor.Agent.Identify([]byte(record), new(logfile.Log)), false)
	}
}
