package main

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestWordDiffEachSideCanBeReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sentence := func() string {
		words := make([]string, random.IntN(12))
		for i := range words {
			words[i] = []string{"run", "not", "`make`", "lint", "先に", "🙂"}[random.IntN(6)]
		}
		return strings.Join(words, " ")
	}
	show, hide := func(s string) string { return s }, func(string) string { return "" }
	for range 500 {
		before, after := sentence(), sentence()
		old, now := wordDiff(before, after, show, show, hide), wordDiff(before, after, show, hide, show)
		if strings.Join(strings.Fields(old), " ") != before || strings.Join(strings.Fields(now), " ") != after {
			t.Fatalf("%q to %q reads back as %q to %q", before, after, old, now)
		}
	}
}
