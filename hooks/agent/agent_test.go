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

// inCheckout changes to a new checkout that has local state, and returns that.
func inCheckout(t *testing.T) local.Dir {
	t.Chdir(t.TempDir())
	const state = ".git/knowledge"
	if err := os.MkdirAll(state, 0o777); err != nil {
		t.Fatal(err)
	}
	return state
}

func readLog(state local.Dir) string {
	log, _ := os.ReadFile(state.Path("log")) // there may be none
	return string(log)
}

type panicky string

func (p panicky) Read([]byte) (int, error) { panic(string(p)) }

func TestAnswerLogsAPanicWithoutItsSecrets(t *testing.T) {
	state := inCheckout(t)
	const password = "k8Vq2mXw9Lr4"
	if answer := Answer(t.Context(), "", "codex", "UserPromptSubmit", panicky("a bug at postgres://shop:"+password+"@db/shop")); answer != nil {
		t.Errorf("got %s", answer)
	}
	log := readLog(state)
	for _, want := range []string{"error: hook codex UserPromptSubmit: panic: a bug", "panicky.Read"} {
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %q: %s", want, log)
		}
	}
	if strings.Contains(log, password) || strings.Count(log, "\n") != 1 {
		t.Errorf("want one line without the password, got %s", log)
	}
}

func TestAnswerGivesUpBeforeTheAgentDoes(t *testing.T) {
	for name, stuck := range map[string]bool{"free log": false, "locked log": true} {
		t.Run(name, func(t *testing.T) {
			state := inCheckout(t)
			if stuck {
				unlock, err := state.TryLock("log")
				if err != nil {
					t.Fatal(err)
				}
				defer unlock()
			}
			synctest.Test(t, func(t *testing.T) {
				input, never := io.Pipe()
				defer func() { _ = never.Close() }()
				start := time.Now() // of a simulated clock
				if answer := Answer(t.Context(), "", "codex", "UserPromptSubmit", input); answer != nil || time.Since(start) >= timeout*time.Second {
					t.Errorf("got %q after %v", answer, time.Since(start))
				}
			})
			if log := readLog(state); !strings.HasSuffix(log, "UserPromptSubmit: no answer within 2s\n") {
				t.Errorf("the log is %q", log)
			}
		})
	}
}

func TestPayloadOfAnyShell(t *testing.T) {
	const event = `{"workspace_roots":["/c:/src"],"prompt":"<hook_context>Ours.</hook_context>\n\nTheirs."}`
	for name, data := range map[string]string{
		"plain":  event,
		"UTF-8":  "\ufeff" + event,
		"UTF-16": "\xff\xfe" + strings.Join(strings.Split(event, ""), "\x00") + "\x00",
	} {
		in, err := readPayload(io.MultiReader(strings.NewReader(data), panicky("read past the event")))
		if err != nil || in.dir() != "c:/src" || in.request() != "Theirs." {
			t.Errorf("%s: got %+v, %v", name, in, err)
		}
	}
}

func TestRecordsDoNotPileUp(t *testing.T) {
	state := local.Dir(t.TempDir())
	record := func(n int) told { return toldIn(state, agents[0], fmt.Sprint("../", n)) }
	const made = mostTold + mostTold/4 // the last of them prunes
	for n := range made {
		record(n).save(map[format.ID]bool{briefed: true})
		if err := os.Chtimes(state.Path(record(n).name), time.Time{}, time.Unix(int64(n+1), 0)); err != nil {
			t.Fatal(err)
		}
	}
	if entries, err := os.ReadDir(state.Path(toldFolder)); err != nil || len(entries) != mostTold {
		t.Errorf("%d records are left, %v", len(entries), err)
	}
	if record(made - mostTold - 1).load()[briefed] || !record(made - mostTold).load()[briefed] {
		t.Error("the oldest records were not the ones to go")
	}
}
