// Package readtest has what the tests of readers share. It reads logs as the
// program does, offering each to every agent, so only external tests can import it.
package readtest

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// Write saves a file, making its folder, and returns its path.
func Write(t testing.TB, path, data string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(data), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// ReadPaths reads the logs at or below paths. Any error fails the test.
func ReadPaths(t testing.TB, paths ...string) (sessions []*transcript.Session) {
	t.Helper()
	logs, errs := new(extract.Project).Find(paths)
	for _, family := range extract.Families(logs) {
		more, failures := extract.Read(family)
		sessions = append(sessions, more...)
		errs = append(errs, failures...)
	}
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	return sessions
}

// Read saves each log to a file and reads them together.
func Read(t testing.TB, logs ...string) []*transcript.Session {
	t.Helper()
	dir := t.TempDir()
	for i, log := range logs {
		Write(t, filepath.Join(dir, fmt.Sprint(i, ".jsonl")), log)
	}
	return ReadPaths(t, dir)
}

// Outline shows sessions with one event on each line, a subagent's after a dot.
func Outline(sessions []*transcript.Session) string {
	var b strings.Builder
	for _, s := range sessions {
		fmt.Fprintln(&b, strings.TrimSpace(fmt.Sprintf("# %.13s %.13s", s.ID, s.Root)))
		for _, e := range s.Events {
			path, _ := s.Path(e.Dir, e.Path)
			line := map[transcript.Kind]string{transcript.Prompt: "> " + e.Text, transcript.Reply: "< " + e.Text, transcript.Interrupt: "^C",
				transcript.Shell: "$ " + e.Command, transcript.Edit: "edit " + path, transcript.View: "read " + path, transcript.Tool: e.Tool}[e.Kind]
			if e.IsCall() {
				line += map[transcript.Status]string{transcript.Unknown: " ?", transcript.Failed: fmt.Sprint(" !", e.Exit), transcript.Refused: " refused"}[e.Status]
			}
			if e.Thread != "" {
				line = ". " + line
			}
			fmt.Fprintln(&b, strings.ReplaceAll(line, "\n", `\n`))
		}
	}
	return b.String()
}

// Expect checks the [Outline] of sessions. Tabs in want are ignored.
func Expect(t *testing.T, sessions []*transcript.Session, want string) {
	t.Helper()
	want = strings.TrimSpace(strings.ReplaceAll(want, "\t", ""))
	if got := strings.TrimSpace(Outline(sessions)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// Archived returns the messages of one role that the archive would keep of sessions, a line each.
func Archived(sessions []*transcript.Session, role archive.Role) string {
	var texts []string
	for _, conversation := range transcript.Conversations(sessions) {
		for _, turn := range conversation {
			for _, m := range turn.Messages {
				if m.Role == role {
					texts = append(texts, m.Text)
				}
			}
		}
	}
	return strings.Join(texts, "\n")
}

// Equal checks that got is want.
func Equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// Quote returns s as a JSON string.
func Quote(s string) string {
	data, _ := json.Marshal(s) // a string always encodes
	return string(data)
}

// Database runs a script in a new database and returns its path.
func Database(t testing.TB, path, script string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", path)
	if err == nil {
		_, err = db.Exec(script)
		_ = db.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// ChatSays returns a chat message.
func ChatSays(role, text string) string {
	return fmt.Sprintf(`{"role":%q,"content":%s}`, role, Quote(text))
}

// ChatCalls returns a call and its result, as items of a list.
func ChatCalls(id, tool, arguments, result string) string {
	return fmt.Sprintf(`{"role":"assistant","content":null,"tool_calls":[{"id":%q,"function":{"name":%q,"arguments":%s}}]},{"role":"tool","tool_call_id":%[1]q,"content":%[4]s}`,
		id, tool, Quote(arguments), Quote(result))
}
