package keywords

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestFindsWhatAPlainSearchFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spell := func(length int) (s string) {
		for range length {
			s += []string{"a", "A", "b", "\x00", "\xff"}[random.IntN(5)]
		}
		return s
	}
	words := []string{"a"}
	for range 30 {
		words = append(words, spell(2+random.IntN(4)))
	}
	var set Set[int]
	for n, word := range words {
		set.Add(word, n)
	}
	for range 500 {
		text := spell(random.IntN(20))
		var want []Match[int]
		for start := range len(text) {
			for n, word := range words {
				if strings.HasPrefix(text[start:], word) {
					want = append(want, Match[int]{start, start + len(word), n})
				}
			}
		}
		if got := slices.Collect(set.In(text)); !slices.Equal(got, want) {
			t.Fatalf("in %q: got %v, want %v", text, got, want)
		}
	}
}
