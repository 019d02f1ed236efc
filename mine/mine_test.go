package mine

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// A repair is a finding at once. A rule that is given in passing must be seen in two sessions.
const (
	repair = `> Show the last commit
		$ git show --no-stat HEAD
		| fatal: unrecognized argument: --no-stat
		! 128
		$ git show HEAD
		`
	makeTest = "> Check the cart. " + testRule + "\n$ make test\n"
	testRule = "Always run `make test` before a push."
)

var (
	repairID   = format.TopicFlag.Key("git show", "--no-stat").ID()
	makeTestID = format.ContentID(testRule)
)

func quoted(f *format.Finding) (sessions []string) {
	for _, e := range f.Evidence {
		sessions = append(sessions, e.Session)
	}
	return sessions
}

func TestFirstRun(t *testing.T) {
	s := newShop(t)
	s.log("one", march(1), repair)
	notice := s.mine(counts{Sessions: 1, New: 1})

	s.holds(repairID)
	f := s.finding(repairID)
	equal(t, "trigger", f.Trigger, "fatal: unrecognized argument: --no-stat")
	equal(t, "fix", f.Fix, "git show HEAD")
	equal(t, "miner", f.Miner, format.RuleMiner("command-repair"))
	equal(t, "date", f.Date, "2026-03-01")
	equal(t, "evidence", f.Evidence, []format.Evidence{{Session: "claude-code/one", At: "toolu_2", Quote: f.Trigger}})

	record := s.record("one")
	equal(t, "task", record.Task, "")
	equal(t, "times", []time.Time{record.Started, record.Ended}, []time.Time{march(1), march(1).Add(2 * time.Second)})

	equal(t, "notice", notice, "Learned 1 finding from 1 session\n\n  "+string(repairID[:8])+"  "+f.Content)
	equal(t, "the ref's history", s.git("log", "--format=%B", s.store.Ref()), notice+"\n\n[skip ci]")
	equal(t, "last notice", Last(s.Context(), s.store).Notice, notice)
}

func TestUnchangedLogIsNotOpened(t *testing.T) {
	s := newShop(t)
	path := s.log("one", march(1), repair)
	s.mine(counts{Sessions: 1, New: 1})
	tip := s.tip()

	// Only a run that opens the file can tell, and it would warn.
	info, err := os.Stat(path)
	must(t, err)
	must(t, os.WriteFile(path, bytes.Repeat([]byte("?"), int(info.Size())), 0o666))
	must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))

	equal(t, "notice", s.mine(counts{Skipped: 1}), "")
	equal(t, "tip", s.tip(), tip)
}

func TestGrownLog(t *testing.T) {
	s := newShop(t)
	s.log("one", march(1), makeTest)
	s.log("still", march(2), "> Say hello\n< Hello.")
	s.mine(counts{Sessions: 2})

	s.log("one", march(1), makeTest+repair)
	s.mine(counts{Sessions: 1, New: 1, Skipped: 1})
	s.holds(repairID) // read twice, `make test` still has one session
	equal(t, "end", s.record("one").Ended, march(1).Add(4*time.Second))

	// A shorter copy takes nothing back.
	tip := s.tip()
	s.log("one", march(1), makeTest)
	s.mine(counts{Skipped: 1})
	equal(t, "tip", s.tip(), tip)
}

func TestRejectedFindingStaysOut(t *testing.T) {
	s := newShop(t)
	s.log("one", march(1), repair)
	s.mine(counts{Sessions: 1, New: 1})
	s.forget(string(repairID))

	s.log("two", march(2), repair)
	s.mine(counts{Sessions: 1, Suppressed: 1, Skipped: 1})
	s.holds()
}

func TestRejectedSessionStaysOut(t *testing.T) {
	s := newShop(t)
	s.log("one", march(1), makeTest)
	s.mine(counts{Sessions: 1})
	s.forget("claude-code/one")

	// Neither what it did before nor what it does now counts.
	s.log("one", march(1), makeTest+repair)
	s.log("two", march(2), makeTest)
	s.mine(counts{Sessions: 1})
	s.holds()
	equal(t, "record", s.record("one"), nil)
}

func TestWeakClaimWaits(t *testing.T) {
	s := newShop(t)
	first := s.log("one", march(1), makeTest)
	equal(t, "notice", s.mine(counts{Sessions: 1}), "Recorded 1 session, no new findings")
	s.holds()

	must(t, os.Remove(first)) // the claim waits without its log
	s.log("two", march(2), makeTest)
	s.mine(counts{Sessions: 1, New: 1})
	s.holds(makeTestID)
	f := s.finding(makeTestID)
	equal(t, "content", f.Content, testRule)
	equal(t, "sessions quoted", quoted(f), []string{"claude-code/two", "claude-code/one"})

	s.log("three", march(3), makeTest)
	s.mine(counts{Sessions: 1, Reinforced: 1, Skipped: 1})
	equal(t, "finding seen again", s.finding(makeTestID), f)
}

func TestResetRefIsMinedAgain(t *testing.T) {
	s := newShop(t)
	s.log("one", march(1), makeTest)
	s.mine(counts{Sessions: 1})
	early := s.tip()
	s.log("one", march(1), makeTest+repair)
	s.mine(counts{Sessions: 1, New: 1})
	tree := s.git("rev-parse", s.tip()+"^{tree}")

	for _, reset := range [][]string{{"update-ref", s.store.Ref(), early}, {"update-ref", "-d", s.store.Ref()}} {
		s.git(reset...)
		s.git("update-ref", "-d", "refs/knowledge-sync/local/heads/knowledge/twin")
		s.mine(counts{Sessions: 1, New: 1})
		equal(t, "tree", s.git("rev-parse", s.tip()+"^{tree}"), tree)
	}
}

func TestCancelledRunLeavesTheLogsDue(t *testing.T) {
	s := newShop(t)
	s.log("one", march(1), repair)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Run(ctx, s.store, Options{Progress: func(int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	equal(t, "last run", Last(s.Context(), s.store), nil)
	s.mine(counts{Sessions: 1, New: 1})
}

func TestLinksToCommits(t *testing.T) {
	s := newShop(t)
	start := time.Now().Add(-time.Hour) // only a recent session waits for its commit
	commit := func(file, author string, after time.Duration) string {
		date := start.Add(after).Format(time.RFC3339)
		must(t, os.WriteFile(filepath.Join(s.dir, file), []byte(date), 0o666))
		s.git("add", file)
		s.git("commit", "-q", "-m", "Change "+file, "--date", date, "--author", author)
		return s.git("rev-parse", "HEAD")
	}
	const ann, bob = "Ann <ann@example.com>", "Bob <bob@example.com>"
	printed := commit("price.go", ann, -time.Minute)
	s.log("edits", start, "> Raise the price\nedit price.go|10|12\n")
	s.log("commits", start, "> Commit\n$ git commit -m Price\n| [main "+printed[:7]+"] Price\n")
	s.mine(counts{Sessions: 2})
	equal(t, "the commit that a session printed", s.record("commits").Commits, []string{printed})
	equal(t, "commits before the edit", len(s.record("edits").Commits), 0)

	commit("cart.go", ann, time.Minute)
	commit("price.go", bob, 2*time.Minute)
	first := commit("price.go", ann, 3*time.Minute)
	commit("price.go", ann, 4*time.Minute)
	equal(t, "notice", s.mine(counts{Skipped: 2}), "Linked 1 session to new commits")
	equal(t, "the user's first commit of the file", s.record("edits").Commits, []string{first})
}

func TestLearnAgreesWithRun(t *testing.T) {
	s := newShop(t)
	paths := []string{
		s.log("one", march(1), makeTest+repair),
		s.log("two", march(2), makeTest+"$ make lint\n"),
		s.log("three", march(3), "> Never commit generated files.\n"),
	}
	s.mine(counts{Sessions: 3, New: 3})

	var sessions []*transcript.Session
	for _, path := range paths {
		sessions = append(sessions, readAll(t, path)...)
	}
	learned := Learn(sessions)
	equal(t, "findings and records", []int{len(learned.Findings), len(learned.Records)}, []int{3, 3})
	for _, f := range learned.Findings {
		path, data, err := f.Encode()
		must(t, err)
		equal(t, path, string(data), s.git("show", s.tip()+":"+path)+"\n")
	}
	for _, record := range learned.Records {
		record.DropExcerpts()
		record.Branch = "" // there is no remote that has it
		path, data, err := record.Encode(nil)
		must(t, err)
		equal(t, path, string(data), s.git("show", s.tip()+":"+path)+"\n")
	}
}

func TestLogOverALimitIsNamedOnce(t *testing.T) {
	s := newShop(t)
	must(t, os.Truncate(s.log("huge", march(1), repair), 5<<30))
	r, err := Run(s.Context(), s.store, Options{})
	must(t, err)
	if len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "huge.jsonl: the log is over the limit of 4 GB") {
		t.Errorf("warnings: %q", r.Warnings)
	}
	s.mine(counts{})
	homes, err := Survey(s.Context(), s.store)
	must(t, err)
	equal(t, "in the status", slices.ContainsFunc(homes, func(l Logs) bool { return slices.Equal(l.TooLarge, r.Warnings) }), true)

	s.log("huge", march(1), repair)
	s.mine(counts{Sessions: 1, New: 1})
}
