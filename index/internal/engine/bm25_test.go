package engine

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
)

// With bluge's own formula, two common words outscore the one rare word.
func TestRarityCountsInBM25(t *testing.T) {
	r, err := InMemory(func(w *Writer) (err error) {
		for i := range 20 {
			text := fmt.Sprint("plum pear n", i)
			if i == 7 {
				text = "zebra filler filler"
			}
			err = errors.Join(err, w.Add(Document{ID: "x", Text: strings.Fields(text), Stored: []byte(text)}))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	var found []Match
	for m, err := range r.Ranked(Selection{IDField: {"x"}}, []WeighedTerm{{Text: "plum", Weight: IDF(20, 19)}, {Text: "pear", Weight: IDF(20, 19)}, {Text: "zebra", Weight: IDF(20, 1)}}) {
		if err != nil {
			t.Fatal(err)
		}
		found = append(found, m)
	}
	want := math.Log(1+(20-1+0.5)/(1+0.5)) / (1 + k1)
	if len(found) != 20 || string(found[0].Stored) != "zebra filler filler" || math.Abs(found[0].Score-want) > 1e-6 || string(found[1].Stored) != "plum pear n0" {
		t.Errorf("found %v, want the zebra first with %v", found, want)
	}
}
