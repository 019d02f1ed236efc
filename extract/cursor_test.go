package extract

import (
	"path/filepath"
	"testing"
	"time"
)

func cursorTestSaid(role, text string) string {
	return `{"role":"` + role + `","message":{"content":[{"type":"text","text":` + quote(text) + `}]}}` + "\n"
}

func TestCursorIDWithoutAFileName(t *testing.T) {
	id := func(log string) string {
		sessions := readPaths(t, write(t, filepath.Join(t.TempDir(), "full.jsonl"), log))
		if len(sessions) == 0 {
			return ""
		}
		return sessions[0].ID
	}
	prompt := cursorTestSaid("user", "<user_query>Commit this.</user_query>")
	first := prompt + cursorTestSaid("assistant", "Committing the cart.")
	equal(t, id(prompt), "")
	equal(t, id(first+prompt), id(first))
	equal(t, id(prompt+cursorTestSaid("assistant", "Committing the docs.")) == id(first), false)
}

func TestCursorSubagentsAndCopies(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "src-shop/agent-transcripts")
	opening := cursorTestSaid("user", "<user_query>Look.</user_query>") + cursorTestSaid("assistant", "Looking.")
	write(t, filepath.Join(dir, "one/one.jsonl"), opening+
		`{"role":"assistant","message":{"content":[{"type":"tool_use","name":"ApplyPatch","input":"*** Begin Patch\n*** Add File: /src/shop/a.go\n+a\n*** End Patch"}]}}
		{"type":"turn_ended","status":"aborted"}`)
	write(t, filepath.Join(dir, "one/subagents/sub.jsonl"), cursorTestSaid("user", "List.")+cursorTestSaid("assistant", "Four files."))
	write(t, filepath.Join(dir, "two/two.jsonl"), opening+cursorTestSaid("user", "<system_reminder>Hurry.</system_reminder>")+cursorTestSaid("assistant", "Seen."))
	expect(t, readPaths(t, dir), "# one\n> Look.\n< Looking.\nedit a.go\n^C\n. < Four files.\n# two one\n< Seen.")
}

func TestCursorTime(t *testing.T) {
	for stamp, want := range map[string]string{
		"Monday, Aug 24, 2026, 3:01 PM (UTC-5)":    "2026-08-24 20:01:00",
		"Monday, Aug 24, 2026, 3:01 PM (UTC+5:30)": "2026-08-24 09:31:00",
		"Monday, Aug 24, 2026, 3:01 PM (UTC)":      "2026-08-24 15:01:00",
		"yesterday":                                "0001-01-01 00:00:00",
	} {
		equal(t, cursorTime(stamp).Format(time.DateTime), want)
	}
}

func TestCursorLeavesOtherFormatsAlone(t *testing.T) {
	for _, record := range []string{
		`{"role":"user","content":"Hello."}`,
		`{"role":"user","message":"Hello."}`,
		`{"type":"user","role":"user","message":{"content":[{"type":"text","text":"Hello."}]}}`,
	} {
		equal(t, cursorIdentify([]byte(record), new(Log)), false)
	}
}
