package moment

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestBlankedFindsWhatThePatternFinds(t *testing.T) {
	quoted := regexp.MustCompile("`[^`]+`|\"[^\"]+\"|“[^”]+”|„[^“]+“|«[^»]+»|「[^」]+」|\\B'[^']+'\\B")
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"`", `"`, "'", "'", "“", "”", "„", "«", "»", "「", "」", "a", "_", "1", " ", " ", "é", "\n", "\xff"}
	for range 50000 {
		var s string
		for range random.IntN(10) {
			s += pieces[random.IntN(len(pieces))]
		}
		want := quoted.ReplaceAllStringFunc(s, func(span string) string { return strings.Repeat("X", len(span)) })
		if got := blanked(s); got != want {
			t.Fatalf("blanked(%q) = %q, want %q", s, got, want)
		}
	}
}
