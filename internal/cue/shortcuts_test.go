package cue

import (
	"math/rand/v2"
	"slices"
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

func TestAnyOfAgreesWithOfLesson(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var pieces []string
	for _, l := range lessonLanguages() {
		for _, list := range l {
			pieces = append(pieces, strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune("|^*\n\t", r) })...)
		}
	}
	slices.Sort(pieces)
	for _, cues := range []Cue{Behaves | Limits | Insists, Chooses | Intends, Explains} {
		test := AnyOf(cues)
		for range 5000 {
			var s string
			for range random.IntN(5) {
				s += pieces[random.IntN(len(pieces))] + []string{" ", " ", "", "S, "}[random.IntN(4)]
			}
			if got, want := test(s), OfLesson(s).Has(cues); got != want {
				t.Fatalf("%b in %q: got %v, want %v", cues, s, got, want)
			}
		}
	}
}
