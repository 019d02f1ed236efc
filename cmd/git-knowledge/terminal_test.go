package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestCells(t *testing.T) {
	for s, want := range map[string]int{
		"make":               4,
		"\x1b[1mmake\x1b[0m": 4,
		"先に":                 4,
		"cafe\u0301":         4,
		"👩\u200d💻":           2,
	} {
		if got := cells(s); got != want {
			t.Errorf("cells(%q) = %d, want %d", s, got, want)
		}
	}
}

func TestColumns(t *testing.T) {
	printed := func(claim string) string {
		var out strings.Builder
		p := newPrinter(nil, &out, nil)
		p.width = 100
		p.columns([]labelled{{"fix", claim}}, []labelled{{"evidence", "none"}})
		if err := p.flush(); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	word := strings.Repeat("a", 40)
	if got, want := printed(word+" "+word), fmt.Sprintf("  fix: %s   │ evidence: none\n  %[1]s        │ \n", word); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got, want := printed(word+word), "  fix: "+word+word+"\n  evidence: none\n"; got != want {
		t.Errorf("a word wider than its column: got\n%swant\n%s", got, want)
	}
}
