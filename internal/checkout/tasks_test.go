package checkout

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

func TestManifestsInAnyEncoding(t *testing.T) {
	encodings := map[string]encoding.Encoding{
		"UTF-8":            unicode.UTF8,
		"UTF-8 with a BOM": unicode.UTF8BOM,
		"UTF-16":           unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	}
	for _, m := range []struct{ runner, file, text string }{
		{"npm run", "package.json", `{"scripts": {"kept": "true"}}`},
		{"deno task", "deno.json", `{"tasks": {"kept": "true"}}`},
		{"make", "Makefile", "kept:\n\ttrue\nother:\n\ttrue\n"},
		{"just", "justfile", "kept:\n  true\nother:\n  true\n"},
		{"task", "Taskfile.yml", "tasks:\n  kept: true\n"},
		{"mise run", "mise.toml", "[tasks]\nkept = 'true'\n"},
	} {
		for name, enc := range encodings {
			t.Run(m.file+" in "+name, func(t *testing.T) {
				top := t.TempDir()
				data, err := enc.NewEncoder().Bytes([]byte(m.text))
				if err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(filepath.Join(top, m.file), data, 0o666); err != nil {
					t.Fatal(err)
				}
				states := New(t.Context(), &git.Repo{Top: top}).Check([]*format.Finding{{Fix: m.runner + " kept"}, {Fix: m.runner + " dropped"}})
				if states[0].Reason != "" {
					t.Errorf("a task that exists is stale: %s", states[0].Reason)
				}
				if want := m.file + " has no task dropped"; states[1].Reason != want {
					t.Errorf("a task that is gone: got %q, want %q", states[1].Reason, want)
				}
			})
		}
	}
}
