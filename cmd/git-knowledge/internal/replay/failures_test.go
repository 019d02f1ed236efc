package replay

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
	"github.com/git-knowledge/git-knowledge/mine"
)

var retell = flag.Bool("retell", false, "write what is told into testdata/failures.txtar")

// TestFailuresAreAnswered has a case in each file of the archive: earlier sessions
// in the form of package testlog, each under "# N sessions", a day apart; a call
// under "# now"; and under "# told" exactly what an agent then hears, without ids.
func TestFailuresAreAnswered(t *testing.T) {
	const name = "testdata/failures.txtar"
	cases, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	for i, file := range cases.Files {
		t.Run(file.Name, func(t *testing.T) {
			stories, want, _ := strings.Cut(string(file.Data), "# told\n")
			past, now, _ := strings.Cut(stories, "# now\n")
			got := toldOf(t, past, now)
			cases.Files[i].Data = []byte(stories + "# told\n" + got)
			if got != want && !*retell {
				t.Errorf("got:\n%swant:\n%s", got, want)
			}
		})
	}
	if *retell {
		if err := os.WriteFile(name, txtar.Format(cases), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

var findingID = regexp.MustCompile(`\[[0-9a-f]{8}\] `)

func toldOf(t *testing.T, past, now string) string {
	t.Helper()
	var sessions []*transcript.Session
	for _, section := range strings.Split("\n"+past, "\n# ")[1:] {
		head, story, _ := strings.Cut(section, "\n")
		var count int
		if _, err := fmt.Sscanf(head, "%d session", &count); err != nil {
			t.Fatalf("heading %q: %v", head, err)
		}
		for range count {
			sessions = append(sessions, sessionOf(t, len(sessions), story))
		}
	}
	learned := mine.Learn(sessions)
	ix, err := index.Of(learned.Findings, learned.Records, learned.Conversations...)
	if err != nil {
		t.Fatal(err)
	}
	defer ix.Close()
	events := sessionOf(t, len(sessions), now).Events
	call := events[len(events)-1].Call()
	told, err := ix.Context(t.Context(), index.Request{Failure: call.Output, Call: call})
	if err != nil {
		t.Fatal(err)
	}
	var entries strings.Builder
	for line := range strings.Lines(told.Text) {
		if strings.HasPrefix(line, "- ") {
			entries.WriteString(findingID.ReplaceAllString(line, ""))
		}
	}
	return entries.String()
}

func sessionOf(t *testing.T, n int, story string) *transcript.Session {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log.jsonl")
	header := testlog.Session{ID: fmt.Sprint("s", n+1), Dir: "/srv/shop", Start: time.Date(2026, 3, 1+n, 9, 0, 0, 0, time.UTC)}
	if err := os.WriteFile(path, header.Claude(story), 0o666); err != nil {
		t.Fatal(err)
	}
	logs, err := extract.Identify(logfile.File{Path: path})
	sessions, errs := extract.Read(logs)
	if err != nil || len(sessions) != 1 {
		t.Fatalf("read the story: %v %v", err, errs)
	}
	return sessions[0]
}
