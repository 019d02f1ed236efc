package engine

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTermsListsARangeAcrossSegments(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	word := func(longest int) (text string) {
		for range 1 + random.IntN(longest) {
			text += []string{"a", "b", "\x00", "ccc", "é"}[random.IntN(5)]
		}
		return text
	}
	for range 30 {
		var all []string
		r := must(InMemory(func(w *Writer) (err error) {
			for range 1 + random.IntN(4) {
				d := Document{ID: "x", Stored: []byte("x"), Keywords: map[string][]string{}}
				for range random.IntN(3) * random.IntN(60) { // some segments lack the field
					d.Keywords["shelf"] = append(d.Keywords["shelf"], word(7))
				}
				all = append(all, d.Keywords["shelf"]...)
				err = errors.Join(err, w.Add(d), w.flush())
			}
			return err
		}))
		all = slices.Compact(slices.Sorted(slices.Values(all)))
		for range 200 {
			first, most := word(4), 1+random.IntN(40)
			last := []string{first, first + "\xff", word(4)}[random.IntN(3)]
			want := slices.DeleteFunc(slices.Clone(all), func(text string) bool { return text < first || text > last })
			var got []string
			err := r.Terms("shelf", first, last, func(text string) bool {
				got = append(got, text)
				return len(got) < most
			})
			if want = want[:min(len(want), most)]; err != nil || !slices.Equal(got, want) {
				t.Fatalf("from %q to %q: %q (%v), want %q", first, last, got, err, want)
			}
		}
		r.Close()
	}
}
