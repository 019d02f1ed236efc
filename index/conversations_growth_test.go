package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// contents lists all the terms of the archive's index, each with the turns that have it.
func contents(t *testing.T, c *conversations, turns int) (all []string) {
	t.Helper()
	list := func(field, term string) bool {
		var holders []int
		err := each(c.reader, engine.Selection{field: {term}}, func(d *document) { holders = append(holders, d.Place.Turn) })
		if err != nil {
			t.Fatal(err)
		}
		if slices.Sort(holders); len(holders) > 0 {
			all = append(all, fmt.Sprint(field, " ", term, " ", holders))
		}
		return true
	}
	for _, field := range []string{turnField, pathField, shelfField} {
		if err := c.reader.Terms(field, "\x00", "\xff", func(term string) bool { return list(field, term) }); err != nil {
			t.Fatal(err)
		}
	}
	if len(all) < turns {
		t.Fatalf("only %d terms for %d turns", len(all), turns)
	}
	return all
}

func TestChangedConversationIsIndexedAsAfresh(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	turn := func() archive.Turn {
		word := fmt.Sprint("part", random.Int())
		turn := edits(word+".go", says("Tidy "+word, strings.Repeat("It is tidy now. ", random.IntN(2000))))
		turn.Passes = []archive.Pass{{Work: "make " + word}}
		return turn
	}
	c := &conversations{archive: archive.Archive(t.TempDir())}
	t.Cleanup(c.close)
	var turns []archive.Turn
	partly := 0
	for range 25 {
		switch random.IntN(4) {
		case 0: // a rewind
			turns = turns[:len(turns)-random.IntN(len(turns)/2+1)]
		case 1:
			turns = append(turns, turn())
			turns[random.IntN(len(turns))] = turn()
		}
		for range 1 + random.IntN(6) {
			turns = append(turns, turn())
		}
		if err := c.archive.Put(talk("long", 1, turns...)); err != nil {
			t.Fatal(err)
		}
		if len(c.mark.Extents) > 0 && c.readGrowth("codex/long", c.mark.Extents[0].Blocks).Kept > 0 {
			partly++
		}
		if err := c.open(t.Context(), false); err != nil {
			t.Fatal(err)
		}
		fresh := &conversations{archive: c.archive}
		if err := fresh.inMemory(); err != nil {
			t.Fatal(err)
		}
		if got, want := contents(t, c, len(turns)), contents(t, fresh, len(turns)); !slices.Equal(got, want) {
			t.Fatalf("with %d turns:\n got %q\nwant %q", len(turns), got, want)
		}
		fresh.close()
	}
	if partly < 10 {
		t.Errorf("only %d changes were indexed in part", partly)
	}
}
