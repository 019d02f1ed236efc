package format

import (
	"math/rand"
	"reflect"
	"strings"
	"testing"
	"testing/quick"
	"time"
)

// awkward is a string made of what YAML gives a meaning to.
type awkward string

func (awkward) Generate(r *rand.Rand, _ int) reflect.Value {
	pieces := []string{" ", "\t", "\n", "\r", "\r\n", "\u2028", "\u0085", "\ufeff", "\u00a0", "\x00", "\x1b", "\x7f", "\ufffe", "😀", "é",
		"-", "- ", "---", "...", ".", ":", ": ", "#", " #", ",", "?", "|", ">", "'", `"`, `\`, "`", "&a", "*a", "!!", "%", "@", "{", "}", "[", "]", "<<", "=", "~",
		"null", "true", "No", "0", "1", "0x", "0o", "e3", "_", ".inf", ".nan", "2026-03-01", "word", strings.Repeat("long ", 15)}
	var s string
	for range r.Intn(6) {
		s += pieces[r.Intn(len(pieces))]
	}
	return reflect.ValueOf(awkward(s))
}

func checkProperty(t *testing.T, property any) {
	t.Helper()
	if err := quick.Check(property, &quick.Config{MaxCount: 3000, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestFindingRoundTrip(t *testing.T) {
	checkProperty(t, func(a, b, c awkward, confidence uint8) bool {
		x, y, z := string(a), string(b), string(c)
		f := &Finding{Key: Key(x), Kind: Pitfall, Scope: Global, Content: "a" + x + "z", Trigger: y, Fix: z, Dir: x, Miner: Miner(y),
			Tags: []string{x, y}, Paths: []string{z}, Confidence: float64(confidence) / 255, Date: "2026-03-01",
			Supersedes: []ID{"1234567890123456", "1234567e90123456", "0b10101010101010"}, Evidence: []Evidence{{x, y, z}}}
		f.ID = f.ClaimID()
		path, data, err := f.Encode()
		if err != nil {
			t.Fatal(err)
		}
		got, err := DecodeFinding(path, data)
		return err == nil && reflect.DeepEqual(got, f) && PathID(path) == f.ID && !Edited(path, data)
	})
}

// A record written over itself keeps its bytes, or every run would make a commit.
func TestSessionRoundTrip(t *testing.T) {
	start := time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)
	checkProperty(t, func(a, b, c awkward) bool {
		x, y, z := string(a), string(b), string(c)
		s := &Session{Name: "codex/1", Agent: x, Model: y, Started: start, Ended: start, Branch: z, Task: x, Outcome: y,
			Tools: []ToolUse{{z, 2, 1}}, Files: []string{x, y}, Commits: []string{"1234567", "12e4567"},
			Slices: []Slice{{SliceID(Prompt, Project, z), Prompt, 1, z}}, Observed: []Observation{{Key(x).ID(), y, true, ByModel}}, ModelRead: []Span{{x, z, true}}}
		_, data, err := s.Encode(nil)
		if err != nil {
			t.Fatal(err)
		}
		got, err := DecodeSession(data)
		_, again, _ := s.Encode(data)
		return err == nil && reflect.DeepEqual(got, s) && string(again) == string(data)
	})
}

func TestUnknownFieldsSurvive(t *testing.T) {
	const previous = `session: codex/1
task: old
notes: |2
   indented
  flush
observed:
  - {id: aaaaaaaaaaaaaaaa, at: x, weight: 3}
`
	s, err := DecodeSession([]byte(previous))
	if err != nil {
		t.Fatal(err)
	}
	s.Task, s.Observed[0].At = "", "call"
	_, data, err := s.Encode([]byte(previous))
	want := "observed:\n  - {id: aaaaaaaaaaaaaaaa, at: call, weight: 3}\n" + `notes: " indented\nflush\n"` + "\n"
	if err != nil || !strings.HasSuffix(string(data), want) || strings.Contains(string(data), "task") {
		t.Errorf("rewritten as\n%s(%v), want no task and the ending\n%s", data, err, want)
	}
}
