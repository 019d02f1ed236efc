package archive

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/local"
)

const name = "claude-code/s1"

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func newArchive(t *testing.T) Archive {
	return Archive(filepath.Join(t.TempDir(), local.ArchiveFolder))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, a Archive) *Conversation {
	t.Helper()
	c, err := a.Read(name)
	must(t, err)
	return c
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// randomTurns returns turns that are a minute apart, and whose texts are hard to encode.
func randomTurns(r *rand.Rand, count int) (turns []Turn) {
	pieces := []string{"word ", "\n", "\t", `"`, `\`, "<b>&", "数据", "é", "😀", "\u2028", `{"turn":1,`}
	roles := []Role{Prompt, Choice, Plan, Brief, Remark, Answer, Report, Commit, Failure}
	for i := range count {
		start := noon.Add(time.Duration(i) * time.Minute)
		t := Turn{Number: i + 1, Started: start, Ended: start.Add(time.Second), Steps: fmt.Sprint("step", i)}
		for range 1 + r.IntN(4) {
			var said strings.Builder
			for range r.IntN(30) {
				said.WriteString(pieces[r.IntN(len(pieces))])
			}
			t.Messages = append(t.Messages, Message{roles[r.IntN(len(roles))], said.String(), r.IntN(4) == 0})
		}
		if r.IntN(2) == 0 {
			t.Edits = []Edit{{"a.go", []uint32{1, r.Uint32()}}}
		}
		turns = append(turns, t)
	}
	return turns
}

// logOf returns the conversation of a log that holds just these turns.
func logOf(turns []Turn) *Conversation {
	c := &Conversation{Header{Session: name, Started: turns[0].Started, Ended: turns[len(turns)-1].Ended, Outcome: "unknown"}, slices.Clone(turns)}
	for i := range c.Turns {
		c.Turns[i].Number = i + 1
	}
	return c
}

func TestRoundTrip(t *testing.T) {
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 0))
		a := newArchive(t)
		want := logOf(randomTurns(r, 1+r.IntN(12)))
		must(t, a.Put(want))
		if got := read(t, a); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %+v, want %+v", seed, got, want)
		}
		n := r.IntN(len(want.Turns))
		got, err := a.ReadTurn(name, n+1)
		if err != nil || !reflect.DeepEqual(got.Turns, want.Turns[n:n+1]) {
			t.Fatalf("seed %d: turn %d is %+v, %v", seed, n+1, got, err)
		}
	}
}

// A log grows, drops its start, or is replaced by an older copy.
func TestPutNeverLosesTurns(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 1))
		a := newArchive(t)
		all := randomTurns(r, 12)
		reach := 0
		for range 8 {
			from := r.IntN(min(reach+1, len(all)))
			to := from + 1 + r.IntN(min(4, len(all)-from))
			reach = max(reach, to)
			must(t, a.Put(logOf(all[from:to])))
			first := contents(t, a.Path(name))
			if got := read(t, a); !reflect.DeepEqual(got, logOf(all[:reach])) {
				t.Fatalf("seed %d: after turns %d to %d it has %d turns, want %d", seed, from+1, to, len(got.Turns), reach)
			}
			must(t, a.Put(logOf(all[from:to])))
			if !bytes.Equal(contents(t, a.Path(name)), first) {
				t.Fatalf("seed %d: putting turns %d to %d again changed the file", seed, from+1, to)
			}
		}
	}
}

func TestPutKeepsTheFuller(t *testing.T) {
	turns := randomTurns(rand.New(rand.NewPCG(1, 2)), 3)
	excerpt := logOf(turns)
	excerpt.Excerpt = true
	excerpt.Turns = excerpt.Turns[:1]
	untimed := func(count int) *Conversation {
		c := &Conversation{Header: logOf(turns).Header}
		for i := range count {
			c.Turns = append(c.Turns, Turn{Number: i + 1, Messages: turns[i].Messages})
		}
		return c
	}
	skewed := logOf(turns)
	skewed.Turns[1].Ended = noon.Add(-time.Hour)
	for title, c := range map[string]struct{ first, second, want *Conversation }{
		"a log after its excerpt":     {excerpt, logOf(turns), logOf(turns)},
		"an excerpt after its log":    {logOf(turns), excerpt, logOf(turns)},
		"a log without times, cut":    {untimed(3), untimed(2), untimed(3)},
		"a log without times, grown":  {untimed(2), untimed(3), untimed(3)},
		"a log whose clock went back": {skewed, skewed, skewed},
	} {
		a := newArchive(t)
		must(t, errors.Join(a.Put(c.first), a.Put(c.second)))
		if got := read(t, a); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", title, got, c.want)
		}
	}
}

func TestDamageIsNamedAndMended(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 3))
	a := newArchive(t)
	c := logOf(randomTurns(r, 5))
	must(t, a.Put(c))
	sound := contents(t, a.Path(name))
	for round := range 1000 {
		data := slices.Clone(sound)
		for range 1 + r.IntN(3) {
			data[r.IntN(len(data))] = byte(r.Uint32())
		}
		cut := round%3 == 0
		if cut {
			data = data[:r.IntN(len(data)-1)]
		}
		must(t, os.WriteFile(a.Path(name), data, fileMode))
		_, _ = a.ReadTurn(name, 1+r.IntN(5)) // it must not panic
		_, err := a.Read(name)
		if cut && err == nil || err != nil && !strings.Contains(err.Error(), a.Path(name)) {
			t.Fatalf("round %d: the error is %v", round, err)
		}
	}
	must(t, os.WriteFile(a.Path(name), sound[:len(sound)-9], fileMode))
	if salvaged, _ := a.Read(name); len(salvaged.Turns) != 4 || !slices.Equal(a.Suspects(), []string{name}) {
		t.Errorf("a cut file gave %d turns, and the suspects are %q", len(salvaged.Turns), a.Suspects())
	}
	must(t, a.Put(c))
	if !bytes.Equal(contents(t, a.Path(name)), sound) || a.Suspects() != nil {
		t.Errorf("it was not mended; the suspects are %q", a.Suspects())
	}
}

func TestNewerFormatIsLeftAlone(t *testing.T) {
	a := newArchive(t)
	c := logOf(randomTurns(rand.New(rand.NewPCG(1, 4)), 1))
	must(t, a.Put(c))
	newer := fmt.Appendf(nil, `{"version":%d,"session":{"of":"another shape"}}`+"\n", Version+1)
	must(t, os.WriteFile(a.Path(name), newer, fileMode))
	if got, err := a.Read(name); got != nil || !errors.Is(err, ErrNewer) {
		t.Errorf("read %+v, %v", got, err)
	}
	must(t, a.Put(c))
	if !bytes.Equal(contents(t, a.Path(name)), newer) || a.Suspects() != nil {
		t.Error("it was overwritten, or is to be")
	}
}

// Every release must read this file. Never change it; a new format gets one of its own.
func TestVersion1(t *testing.T) {
	a := newArchive(t)
	must(t, os.MkdirAll(filepath.Dir(a.Path(name)), folderMode))
	must(t, os.WriteFile(a.Path(name), contents(t, "testdata/version1.jsonl"), fileMode))
	want := &Conversation{Header{Session: name, Branch: "main", Started: noon, Ended: noon.Add(time.Hour), Outcome: "success"}, []Turn{
		{Number: 1, Started: noon, Ended: noon.Add(time.Minute), Steps: "read edit go-test", Read: []string{"cart/cart.go"}, Commits: []string{"1a2b3c4"},
			Edits: []Edit{{"cart/total.go", []uint32{LineHash("\treturn round(total - coupon)")}}},
			Messages: []Message{
				{Prompt, "The total is a cent off.\nSee <cart>.", false}, {Brief, "Find the rounding.", false}, {Remark, "Looking.", true},
				{Report, "It is in total.go.", false}, {Choice, "Q: Round last?\nA: Yes", false}, {Plan, "# Round last", false},
				{Failure, "$ go test ./cart\ngot 99, want 100", false}, {Commit, "Round last", false}, {Answer, "现在最后才取整。", false},
			}},
		{Number: 2, Messages: []Message{{Prompt, "Thanks, now the tax.", false}}},
	}}
	if got := read(t, a); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestJournalAndRemove(t *testing.T) {
	a := newArchive(t)
	c := logOf(randomTurns(rand.New(rand.NewPCG(1, 5)), 1))
	other := &Conversation{Header: Header{Session: "codex/s2"}}
	must(t, errors.Join(a.Put(other), a.Put(c)))
	before := a.Mark()
	must(t, os.WriteFile(a.Path(name)+unfinished, []byte("of a killed writer"), fileMode))
	must(t, errors.Join(a.Remove(name), a.Remove(name), a.Remove("codex/absent")))
	changed, err := a.Changed(before, a.Mark())
	must(t, err)
	left, err := a.Sessions()
	must(t, err)
	if !slices.Equal(changed, []string{name}) || !slices.Equal(left, []string{other.Session}) || local.Exists(a.Path(name)+unfinished) {
		t.Errorf("changed %q, left %q", changed, left)
	}
	must(t, errors.Join(os.Remove(a.journal()), a.Put(c)))
	if _, err := a.Changed(before, a.Mark()); err == nil {
		t.Error("a new journal was taken for the old")
	}
}

func TestNamesAreNoPaths(t *testing.T) {
	a := newArchive(t)
	for _, session := range []string{"", "codex", "codex/", "../x", "codex/../x", "codex/a/b", `codex/a\b`, "codex/a.b"} {
		if a.Put(&Conversation{Header: Header{Session: session}}) == nil || a.Has(session) {
			t.Errorf("%q was stored", session)
		}
	}
}
