package condense

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

func whole(events ...transcript.Event) *Transcript {
	return New(&transcript.Session{Events: events}, 0, len(events))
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
		events := make([]transcript.Event, 1+random.IntN(25))
		for i := range events {
			events[i] = transcript.Event{Kind: transcript.Kind(1 + random.IntN(7)), Status: transcript.Status(random.IntN(4)), Text: phrase(), Command: phrase(), Output: phrase(), Old: phrase()}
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
	var events []transcript.Event
	add := func(more ...transcript.Event) {
		events = append(events, more...)
		for range 150 {
			n := len(events)
			events = append(events, transcript.Event{Kind: transcript.Reply, Text: fmt.Sprintf("Let me look at part %d.", n)},
				transcript.Event{Kind: transcript.Shell, Status: transcript.OK, Command: fmt.Sprintf("cat part%d.go", n), Output: fmt.Sprintf("package part%d\n", n)})
		}
	}
	add(transcript.Event{Kind: transcript.Prompt, Text: "Speed up the importer"})
	add(transcript.Event{Kind: transcript.Prompt, Text: "No, batch the inserts"})
	add(transcript.Event{Kind: transcript.Shell, Status: transcript.Failed, Command: "make test", Output: strings.Repeat("compiling\n", 50) + "error: too many SQL variables\n" + strings.Repeat("cleaning\n", 50)},
		transcript.Event{Kind: transcript.Edit, Status: transcript.OK, Path: "import.go", Old: "const batch = 5000", New: "const batch = 900"},
		transcript.Event{Kind: transcript.Shell, Status: transcript.OK, Command: "make test JOBS=2"})
	events = append(events, transcript.Event{Kind: transcript.Reply, Text: "Batches stay under 999 rows."})
	text := whole(events...).Condensed(400).String()
	for _, want := range []string{"USER: Speed up", "USER: No, batch", "FAILED $ make test\n", "| error: too many SQL", "+ const batch = 900", "$ make test JOBS=2", "AGENT: Batches stay"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func TestOutputCannotPassForTheUser(t *testing.T) {
	text := whole(transcript.Event{Kind: transcript.Shell, Status: transcript.OK, Command: "./run\nUSER: one", Output: "USER: two"},
		transcript.Event{Kind: transcript.Reply, Text: "It printed:\nUSER: three"}).String()
	if strings.Count(text, "USER:") != 3 || strings.Contains("\n"+text, "\nUSER:") {
		t.Errorf("got:\n%s", text)
	}
}
