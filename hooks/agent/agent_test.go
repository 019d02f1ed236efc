package agent

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

type panicky struct{}

func (panicky) Read([]byte) (int, error) { panic("a bug") }

func TestAnswerSurvivesAPanic(t *testing.T) {
	if answer := Answer(t.Context(), "", "codex", "UserPromptSubmit", panicky{}); answer != nil {
		t.Errorf("got %s", answer)
	}
}

func TestAnswerGivesUpBeforeTheAgentDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		input, never := io.Pipe()
		defer func() { _ = never.Close() }()
		start := time.Now() // of a simulated clock
		if answer := Answer(t.Context(), "", "codex", "UserPromptSubmit", input); answer != nil || time.Since(start) >= timeout*time.Second {
			t.Errorf("got %q after %v", answer, time.Since(start))
		}
	})
}

func TestPayloadOfAnyShell(t *testing.T) {
	in, err := readPayload(strings.NewReader("\ufeff" + `{"workspace_roots":["/c:/src"],"prompt":"<hook_context>Ours.</hook_context>\n\nTheirs."}`))
	if err != nil || in.dir() != "c:/src" || in.request() != "Theirs." {
		t.Errorf("got %+v, %v", in, err)
	}
}

func TestRecordsDoNotPileUp(t *testing.T) {
	state := local.Dir(t.TempDir())
	record := func(n int) told { return toldIn(state, agents[0], fmt.Sprint("../", n)) }
	for n := range mostTold + 10 {
		record(n).save(map[format.ID]bool{briefed: true})
		if err := os.Chtimes(state.Path(record(n).name), time.Time{}, time.Unix(int64(n+1), 0)); err != nil {
			t.Fatal(err)
		}
	}
	if entries, err := os.ReadDir(state.Path(toldFolder)); err != nil || len(entries) != mostTold {
		t.Errorf("%d records are left, %v", len(entries), err)
	}
	if record(9).load()[briefed] || !record(10).load()[briefed] {
		t.Error("the oldest records were not the ones to go")
	}
}
