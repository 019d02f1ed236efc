// Package storytest reads a story of package testlog into a session, for tests.
package storytest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

// Session returns the story as Claude Code would have logged it in /src/shop.
func Session(t testing.TB, story string) *transcript.Session {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log.jsonl")
	if err := os.WriteFile(path, testlog.Session{ID: "s", Dir: "/src/shop"}.Claude(story), 0o666); err != nil {
		t.Fatal(err)
	}
	logs, _ := new(extract.Project).Find([]string{path})
	sessions, errs := extract.Read(logs)
	if len(sessions) != 1 {
		t.Fatal(errs)
	}
	return sessions[0]
}
