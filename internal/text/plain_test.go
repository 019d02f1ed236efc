package text

import (
	"math/rand/v2"
	"testing"
)

func TestPlainMissesNoCharacter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	harmless := []string{"a", " ", "~", "\n", "\t", "word", "é"}
	for range 2000 {
		before, after := randomText(random, harmless, 6), randomText(random, harmless, 6)
		odd := []string{"\x00", "\x1f", "\x7f", "\u0085", "\u200b", "\u202e"}[random.IntN(6)]
		if got := Plain(before + odd + after); got != before+after {
			t.Fatalf("%q between %q and %q gives %q", odd, before, after, got)
		}
	}
}
