package passage

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// asking is a question of equally weighty words.
type asking []string

func (a asking) Weights() []float64 { return slices.Repeat([]float64{1 / float64(len(a))}, len(a)) }

func (a asking) Credits(text string) []float64 {
	credits := make([]float64, len(a))
	for i, word := range a {
		if strings.Contains(text, word) {
			credits[i] = 1
		}
	}
	return credits
}

func TestAPassageKeepsItsLimitAndTheOrderOfItsWords(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"plum ", "pear ", "because ", ". Next ", "\n", "\n## ", "```\n", ": ", "語。", "\n- ", strings.Repeat("x", 500), " "}
	for range 300 {
		var messages []archive.Message
		var whole strings.Builder
		for n := range random.IntN(4) {
			var said strings.Builder
			for i := range random.IntN(60) {
				fmt.Fprintf(&said, "%s<%d>", pieces[random.IntN(len(pieces))], 100*n+i)
			}
			messages = append(messages, archive.Message{Role: archive.Remark, Text: said.String()})
			whole.WriteString(said.String())
		}
		limit := 50 + random.IntN(800)
		p := Read(messages, asking{"plum", "pear"}).Choose(limit, func(int) bool { return true })
		if utf8.RuneCountInString(p.Text) > limit || strings.Contains(p.Text, "\n") {
			t.Fatalf("%q is over %d characters, or several lines", p.Text, limit)
		}
		rest := whole.String()
		for _, mark := range regexp.MustCompile(`<\d+>`).FindAllString(p.Text, -1) {
			var found bool
			if _, rest, found = strings.Cut(rest, mark); !found {
				t.Fatalf("%s is out of order in %q", mark, p.Text)
			}
		}
	}
}

func TestPlainKeepsCodeAndDropsMarks(t *testing.T) {
	for line, want := range map[string]string{
		"Use **one** of [these](a/b.go:3), not `**/*.go` or `**kw**`.": "Use one of these, not `**/*.go` or `**kw**`.",
		"## Root cause": "Root cause:",
		"#123 is open":  "#123 is open",
		"2 ** 8 ** 2":   "2 ** 8 ** 2",
	} {
		s := sentence{text: line, heading: isHeading(line)}
		s.unmark()
		if s.text != want {
			t.Errorf("%q becomes %q, want %q", line, s.text, want)
		}
	}
}
