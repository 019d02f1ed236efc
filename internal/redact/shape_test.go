package redact

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"strings"
	"testing"
)

func TestQuickTestNeverHidesAMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"abcd", "0123", "ABCD", "s.", " ", "-", "\u212a", "é", "\xff"}
	for _, expr := range []string{`\b(s\.(?i:[a-z]{8})|-\d{9,})`, `s\.[^ ]{10}`, `(?:\d{8})?-[A-Z]{8}`} {
		tree, err := syntax.Parse(expr, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		re, quick, matched, spared := regexp.MustCompile(expr), mayMatch(tree), 0, 0
		for range 5000 {
			var s strings.Builder
			for range 8 {
				s.WriteString(pieces[random.IntN(len(pieces))])
			}
			switch matches, may := re.MatchString(s.String()), quick(s.String()); {
			case matches && !may:
				t.Fatalf("%s matches %q, which fails the quick test", expr, s.String())
			case matches:
				matched++
			case !may:
				spared++
			}
		}
		if matched == 0 || spared == 0 {
			t.Errorf("%s: %d texts matched and %d were spared", expr, matched, spared)
		}
	}
}
