package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// TestStories mines the cases in testdata. Each file of an archive is one case:
// stories in the form of package testlog, each under a line "# N sessions", and
// then under "# findings" exactly what they must give, in any order.
func TestStories(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			stories, want, _ := strings.Cut(string(file.Data), "# findings\n")
			t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar")+"/"+file.Name, func(t *testing.T) {
				findings, _ := learn(t, testlog.Session.Claude, stories, NoHistory{})
				if got := describe(findings); got != sortEntries(want) {
					t.Errorf("got:\n%s\nwant:\n%s", got, sortEntries(want))
				}
			})
		}
	}
}

func learn(t *testing.T, write func(testlog.Session, string) []byte, stories string, history History) ([]*format.Finding, *tally.Tally) {
	t.Helper()
	var records []*format.Session
	var sightings [][]Candidate
	logs := map[string]string{}
	for _, section := range strings.Split("\n"+stories, "\n# ")[1:] {
		head, story, _ := strings.Cut(section, "\n")
		var count int
		if _, err := fmt.Sscanf(head, "%d session", &count); err != nil {
			t.Fatalf("heading %q: %v", head, err)
		}
		for range count {
			n := len(records)
			path := filepath.Join(t.TempDir(), "log.jsonl")
			data := write(testlog.Session{ID: fmt.Sprint("s", n), Dir: "/srv/shop", Start: time.Date(2026, 3, 1+n, 9, 0, 0, 0, time.UTC)}, story)
			if err := os.WriteFile(path, data, 0o666); err != nil {
				t.Fatal(err)
			}
			found, err := extract.Identify(logfile.File{Path: path})
			sessions, errs := extract.Read(found)
			if err != nil || len(sessions) != 1 {
				t.Fatalf("read the story: %v %v", err, errs)
			}
			record, candidates := sessions[0].Record(), Observe(episode.Read(sessions[0]))
			logs[record.Name] = strings.NewReplacer(`\n`, "\n", "/srv/shop/", "").Replace(story) + "File does not exist."
			records, sightings = append(records, record), append(sightings, candidates)
		}
	}
	g := gate.Empty()
	if err := Unite(sightings, nil, nil, g); err != nil {
		t.Fatal(err)
	}
	for i, record := range records {
		record.Observed = Observations(sightings[i])
	}
	seen := tally.New(records)
	findings, err := Weigh(slices.Concat(sightings...), seen, history, g)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range findings {
		for _, e := range f.Evidence {
			if e.Quote == "" || !strings.Contains(logs[e.Session], e.Quote) {
				t.Errorf("%s quotes %q, which is not in %s", f.Key, e.Quote, e.Session)
			}
		}
	}
	return findings, seen
}

func describe(findings []*format.Finding) string {
	var out strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&out, "%s: %s\n", f.Kind, f.Content)
		if f.Fix != "" {
			fmt.Fprintf(&out, "  fix: %s\n", strings.ReplaceAll(f.Fix, "\n", `\n`))
		}
	}
	return sortEntries(out.String())
}

func sortEntries(list string) string {
	entries := strings.Split(strings.ReplaceAll(strings.TrimSpace(list), "\n  ", "\t"), "\n")
	slices.Sort(entries)
	return strings.ReplaceAll(strings.Join(entries, "\n"), "\t", "\n  ")
}

const repair = `# 1 session
$ git show --no-stat HEAD
| fatal: unrecognized argument: --no-stat
! 128
$ git show HEAD
`

// Keys are part of the stored format: two releases must reach the same id.
func TestKeysAndFields(t *testing.T) {
	stories := repair + `# 2 sessions
$ python tool.py
| zsh: command not found: python
! 127
$ python3 tool.py
`
	want := map[string]string{
		"flag:git show:--no-stat": "global fatal: unrecognized argument: --no-stat [git] 0.9 rule/command-repair",
		"tool:python":             "global command not found: python [python one-machine] 0.9 rule/command-repair",
	}
	for agent, write := range map[string]func(testlog.Session, string) []byte{"claude": testlog.Session.Claude, "codex": testlog.Session.Codex} {
		findings, _ := learn(t, write, stories, NoHistory{})
		for _, f := range findings {
			if got := fmt.Sprint(f.Scope, " ", f.Trigger, " ", f.Tags, " ", f.Confidence, " ", f.Miner); got != want[string(f.Key)] || f.ID != f.Key.ID() {
				t.Errorf("%s: %s is %q, want %q", agent, f.Key, got, want[string(f.Key)])
			}
		}
		if len(findings) != len(want) {
			t.Errorf("%s: got\n%s", agent, describe(findings))
		}
	}
}

func TestLauncherSecretsStayOutOfKeys(t *testing.T) {
	command := "docker run -e DB_PASSWORD=ab/hunter22 -v /home/alice img npx --registry https://bo:hunter22@example.com/ jest"
	for _, line := range []string{command, strings.Replace(command, "--registry", "-p", 1)} {
		event := transcript.Event{Kind: transcript.Shell, Command: line, Status: transcript.OK}
		if got := fmt.Sprint(Observe(episode.Read(&transcript.Session{Events: []transcript.Event{event}}))); text.ContainsAny(got, "hunter22", "alice") {
			t.Errorf("%q gives %s", line, got)
		}
	}
}

func FuzzObserve(f *testing.F) {
	f.Add("xcodebuild -scheme A", "error: no scheme named A", "xcodebuild -scheme B")
	f.Add("docker-compose exec a b", "sh: docker-compose: not found", "docker compose exec a b")
	f.Add("mvn -pl a test -Dtest=B", "* What went wrong:\n> cannot find it", "cd a; pnpm -F b exec jest -m 2")
	f.Fuzz(func(t *testing.T, first, output, second string) {
		failed := transcript.Event{Kind: transcript.Shell, Command: first, Output: output, Status: transcript.Failed}
		passed := transcript.Event{Kind: transcript.Shell, Command: second, Status: transcript.OK}
		again := transcript.Event{Kind: transcript.Shell, Command: first, Status: transcript.OK}
		for _, c := range Observe(episode.Read(&transcript.Session{Events: []transcript.Event{failed, passed, again}})) {
			if len(c.Evidence) != 1 {
				t.Errorf("%s has evidence %v", c.Key, c.Evidence)
			}
		}
	})
}

type holding struct {
	NoHistory
	id format.ID
}

func (h holding) Has(id format.ID) bool { return id == h.id }

func TestCureSupersedesOpenFinding(t *testing.T) {
	open := format.KeyID("open:flag:git show:--no-stat")
	findings, _ := learn(t, testlog.Session.Claude, repair, holding{id: open})
	if len(findings) != 1 || !slices.Equal(findings[0].Supersedes, []format.ID{open}) {
		t.Errorf("got %+v, want one finding that supersedes %s", findings, open)
	}
}
