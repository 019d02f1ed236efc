package extract

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

var shop = testlog.Session{ID: "one", Dir: "/src/shop", Start: time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)}

func write(t testing.TB, path, data string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(data), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func readPaths(t testing.TB, paths ...string) (sessions []*Session) {
	t.Helper()
	logs, errs := new(Project).Find(paths)
	for _, family := range Families(logs) {
		more, failures := Read(family)
		sessions, errs = append(sessions, more...), append(errs, failures...)
	}
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	return sessions
}

// read saves each log to a file and reads them together.
func read(t testing.TB, logs ...string) []*Session {
	t.Helper()
	dir := t.TempDir()
	for i, log := range logs {
		write(t, filepath.Join(dir, fmt.Sprint(i, ".jsonl")), log)
	}
	return readPaths(t, dir)
}

// outline shows sessions with one event on each line, a subagent's after a dot.
func outline(sessions []*Session) string {
	var b strings.Builder
	for _, s := range sessions {
		fmt.Fprintln(&b, strings.TrimSpace(fmt.Sprintf("# %.13s %.13s", s.ID, s.Root)))
		for _, e := range s.Events {
			path, _ := s.Path(e.Dir, e.Path)
			line := map[Kind]string{Prompt: "> " + e.Text, Reply: "< " + e.Text, Interrupt: "^C",
				Shell: "$ " + e.Command, Edit: "edit " + path, View: "read " + path, Tool: e.Tool}[e.Kind]
			if e.IsCall() {
				line += map[Status]string{Unknown: " ?", Failed: fmt.Sprint(" !", e.Exit), Refused: " refused"}[e.Status]
			}
			if e.Thread != "" {
				line = ". " + line
			}
			fmt.Fprintln(&b, strings.ReplaceAll(line, "\n", `\n`))
		}
	}
	return b.String()
}

func expect(t *testing.T, sessions []*Session, want string) {
	t.Helper()
	want = strings.TrimSpace(strings.ReplaceAll(want, "\t", ""))
	if got := strings.TrimSpace(outline(sessions)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func quote(s string) string {
	data, _ := json.Marshal(s) // a string always encodes
	return string(data)
}
