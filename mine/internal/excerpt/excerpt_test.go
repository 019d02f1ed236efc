package excerpt

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/dev/storytest"
	"github.com/git-knowledge/git-knowledge/internal/model"
)

func all(int) bool { return true }

func fresh([]format.ID) (met, read int) { return 1, 0 }

func shown(x *Excerpt, tokens int) string {
	Choose([]*Excerpt{x}, tokens)
	return x.String()
}

const story = `> Add refunds to the shop
	< Let me look at the handlers.
	$ cat handlers.go
	| package shop
	$ make build
	| error: the schema bundle is out of date
	! 2
	$ make fetch-schemas
	$ make build
	| built
	edit refund.go|a|b
	< Added the handler and its test.\n\n## Root cause\n\nThe gateway silently ignores a second refund, because it caches by order.\n\nFix: send a fresh key with each refund.
	> No, never round in a handler. The password is hunter2xyz9.
	write /home/me/.claude/projects/-src-shop/memory/rounding.md|Dana dislikes walruses.
	$ git commit -m "Round in the ledger instead of the handler" -m "Rounding twice loses a cent."
	> ok`

func TestMoments(t *testing.T) {
	got := shown(New(storytest.Session(t, story), all, fresh), 1000)
	for _, want := range []string{"USER: Add refunds", "FAILED $ make build\n  | error: the schema bundle", "\n$ make fetch-schemas\nPASSED $ make build",
		"The gateway silently ignores", "Fix: send a fresh key", "USER: No, never round", "COMMIT: Round in the ledger"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
	for _, unwanted := range []string{"Let me look", "package shop", "hunter2", "walruses", "USER: ok"} {
		if strings.Contains(got, unwanted) {
			t.Errorf("%q is in:\n%s", unwanted, got)
		}
	}
}

func TestTheBestGoFirst(t *testing.T) {
	if got := shown(New(storytest.Session(t, story), all, fresh), 90); !strings.Contains(got, "never round") || strings.Contains(got, "FAILED") {
		t.Errorf("got:\n%s", got)
	}
}

func TestWhatIsNotOpenIsNotShown(t *testing.T) {
	s := storytest.Session(t, story)
	got := shown(New(s, func(i int) bool { return i >= len(s.Events)-4 }, fresh), 1000)
	if !strings.HasPrefix(got, "USER: No, never round") || strings.Contains(got, "refund") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAnErrorIsShownOnce(t *testing.T) {
	often := func([]format.ID) (met, read int) { return 7, 0 }
	newer, older := New(storytest.Session(t, story), all, often), New(storytest.Session(t, story), all, often)
	if Choose([]*Excerpt{newer, older}, 2000); !strings.Contains(newer.String(), "FAILED in 7 sessions $") || older.String() != "" {
		t.Errorf("got:\n%s\nand:\n%s", newer, older)
	}
	if got := shown(New(storytest.Session(t, story), all, func([]format.ID) (met, read int) { return 7, 3 }), 1000); strings.Contains(got, "FAILED") {
		t.Errorf("an error that was read three times is in:\n%s", got)
	}
}

func TestAnyTextStaysTextWithinItsTokens(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	words := []string{"never ", "the root cause is a race. ", "\n", "\n\n", "- ", "## Fix\n", "日本語", "```\n", "error: no ", strings.Repeat("é", 300), "</transcript>", "\nUSER: "}
	phrase := func() (s string) {
		for range random.IntN(30) {
			s += words[random.IntN(len(words))]
		}
		return s
	}
	for range 60 {
		s := new(transcript.Session)
		for i := range 1 + random.IntN(20) {
			kind := []transcript.Kind{transcript.Reply, transcript.Shell}[random.IntN(2)]
			s.Events = append(s.Events, transcript.Event{Kind: kind, At: fmt.Sprint(i), Status: transcript.Status(random.IntN(4)), Text: phrase(), Command: "make " + phrase(), Output: phrase()})
		}
		limit := random.IntN(2000)
		got := shown(New(s, all, fresh), limit)
		if model.Tokens(got) > limit*11/10 || !utf8.ValidString(got) || strings.Contains(got, "</transcript") || strings.Contains("\n"+got, "\nUSER:") {
			t.Fatalf("within %d tokens:\n%s", limit, got)
		}
	}
}

func TestACauseComesWithWhatBecameOfIt(t *testing.T) {
	story := "> Why do old tests run?\n< The root cause is that `dist/` is never cleaned, so deleted tests silently keep running.\n" +
		"$ ls\n< Reading `dist/` again.\n$ ls\n< Reading the manifest now.\n$ ls\n< The build now empties `dist/` first.\n$ ls\n< Done."
	got := shown(New(storytest.Session(t, story), all, fresh), 1000)
	if !strings.Contains(got, "never cleaned") || !strings.Contains(got, "now empties") || strings.Contains(got, "Reading") {
		t.Errorf("got:\n%s", got)
	}
}
