package episode

import (
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

func TestFailureAndCure(t *testing.T) {
	for _, c := range []struct {
		failed, output, then string
		key                  format.Key
		change               Change // 0 for no cure
	}{
		{"gh pr diff 7 --stat", "unknown flag: --stat", "gh pr diff 7 --name-only", "flag:gh pr diff:--stat", Reflagged},
		{"python a.py", "zsh: command not found: python", "python3 a.py", "tool:python", Swapped},
		{"pytest", "zsh: command not found: pytest", "uv run pytest", "tool:pytest", Wrapped},
		{"make seed", "Error: DB is not set", "DB=shop make seed", "error:make:Error: DB is not set", Prefixed},
		{"make seed", "Error: DB is not set", "make seed", "error:make:Error: DB is not set", 0},
		{"make seed", "Error: DB is not set", "git status", "error:make:Error: DB is not set", 0},
	} {
		timeline := Read(&transcript.Session{Events: []transcript.Event{
			{Kind: transcript.Shell, Command: c.failed, Output: c.output, Status: transcript.Failed},
			{Kind: transcript.Shell, Command: c.then, Status: transcript.OK},
		}})
		if len(timeline.Failures) != 1 {
			t.Fatalf("%q gives %d failures", c.failed, len(timeline.Failures))
		}
		f := timeline.Failures[0]
		var change Change
		if f.Cure != nil {
			change = f.Cure.Change
		}
		if f.Key() != c.key || change != c.change {
			t.Errorf("%q, then %q: got %q and change %d, want %q and %d", c.failed, c.then, f.Key(), change, c.key, c.change)
		}
	}
}

func TestFaultInTheCodeIsNoFailure(t *testing.T) {
	build := transcript.Event{Kind: transcript.Shell, Command: "go build", Output: "./b.go:2:9: undefined: tax", Status: transcript.Failed}
	if got := Read(&transcript.Session{Events: []transcript.Event{build}}); len(got.Steps) != 1 || len(got.Failures) != 0 {
		t.Errorf("got %d steps and %d failures, want 1 and 0", len(got.Steps), len(got.Failures))
	}
}
