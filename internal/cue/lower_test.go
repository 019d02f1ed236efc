package cue

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestLowerChangesOnlyLettersThatKeepTheirSize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "A", "Z", "@", "[", " ", "É", "Ж", "İ", "\u212a", "Ⱥ", "说", "\ufffd", "\xff", "\xd0"}
	for range 2000 {
		var s string
		for range random.IntN(8) {
			s += pieces[random.IntN(len(pieces))]
		}
		want := strings.Map(func(r rune) rune {
			if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
				return small
			}
			return r
		}, strings.ToValidUTF8(s, ""))
		if got := lower(s); got != want {
			t.Fatalf("lower(%q) = %q, want %q", s, got, want)
		}
	}
}
