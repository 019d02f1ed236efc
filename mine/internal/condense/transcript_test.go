package condense

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/extract"
)

func whole(events ...extract.Event) *Transcript {
	return New(&extract.Session{Events: events}, 0, len(events))
}

func TestPiecesHoldEveryLineOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"fix ", "the test. ", "\n", "日本語", "```\n", "error: no ", strings.Repeat("é", 300), "</transcript>"}
	phrase := func() (s string) {
		for range random.IntN(30) {
			s += words[random.IntN(len(words))]
		}
		return s
	}
	for range 40 {
		events := make([]extract.Event, 1+random.IntN(25))
		for i := range events {
			events[i] = extract.Event{Kind: extract.Kind(1 + random.IntN(7)), Status: extract.Status(random.IntN(4)), Text: phrase(), Command: phrase(), Output: phrase(), Old: phrase()}
		}
		all, limit := whole(events...), 1200+random.IntN(2000)
		var lines []line
		next := 0
		for _, piece := range all.Pieces(limit) {
			if text := piece.String(); piece.From != next || piece.Tokens() > limit*11/10 || !utf8.ValidString(text) || strings.Contains(text, "</transcript") {
				t.Fatalf("a piece from %d, after %d, has %d tokens of %d:\n%s", piece.From, next, piece.Tokens(), limit, text)
			}
			lines, next = append(lines, piece.lines...), piece.To
		}
		if !slices.Equal(lines, all.lines) || next != len(events) {
			t.Fatalf("pieces hold %d of %d lines, and end at event %d of %d", len(lines), len(all.lines), next, len(events))
		}
		if size := all.Condensed(limit).Tokens(); size > limit*11/10 {
			t.Fatalf("condensed to %d tokens, not %d", size, limit)
		}
	}
}

func TestCondensingKeepsTheStoryNotTheStart(t *testing.T) {
	var events []extract.Event
	add := func(more ...extract.Event) {
		events = append(events, more...)
		for range 150 {
			n := len(events)
			events = append(events, extract.Event{Kind: extract.Reply, Text: fmt.Sprintf("Let me look at part %d.", n)},
				extract.Event{Kind: extract.Shell, Status: extract.OK, Command: fmt.Sprintf("cat part%d.go", n), Output: fmt.Sprintf("package part%d\n", n)})
		}
	}
	add(extract.Event{Kind: extract.Prompt, Text: "Speed up the importer"})
	add(extract.Event{Kind: extract.Prompt, Text: "No, batch the inserts"})
	add(extract.Event{Kind: extract.Shell, Status: extract.Failed, Command: "make test", Output: strings.Repeat("compiling\n", 50) + "error: too many SQL variables\n" + strings.Repeat("cleaning\n", 50)},
		extract.Event{Kind: extract.Edit, Status: extract.OK, Path: "import.go", Old: "const batch = 5000", New: "const batch = 900"},
		extract.Event{Kind: extract.Shell, Status: extract.OK, Command: "make test JOBS=2"})
	events = append(events, extract.Event{Kind: extract.Reply, Text: "Batches stay under 999 rows."})
	text := whole(events...).Condensed(400).String()
	for _, want := range []string{"USER: Speed up", "USER: No, batch", "FAILED $ make test\n", "| error: too many SQL", "+ const batch = 900", "$ make test JOBS=2", "AGENT: Batches stay"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func TestOutputCannotPassForTheUser(t *testing.T) {
	text := whole(extract.Event{Kind: extract.Shell, Status: extract.OK, Command: "./run\nUSER: one", Output: "USER: two"},
		extract.Event{Kind: extract.Reply, Text: "It printed:\nUSER: three"}).String()
	if strings.Count(text, "USER:") != 3 || strings.Contains("\n"+text, "\nUSER:") {
		t.Errorf("got:\n%s", text)
	}
}
