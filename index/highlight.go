package index

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/words"
)

// Highlight returns text with mark applied to each word that the query would match.
func Highlight(text, query string, mark func(string) string) string {
	wanted := words.Set(query)
	var out strings.Builder
	for text != "" {
		start := strings.IndexFunc(text, words.IsLetter)
		if start < 0 {
			break
		}
		end := len(text)
		if n := strings.IndexFunc(text[start:], func(r rune) bool { return !words.IsLetter(r) }); n >= 0 {
			end = start + n
		}
		piece := text[start:end]
		if slices.ContainsFunc(words.Of(piece), func(w words.Word) bool {
			return slices.ContainsFunc(w.Terms(), func(t string) bool { return wanted[t] && !vagueTerms()[t] })
		}) {
			piece = mark(piece)
		}
		out.WriteString(text[:start] + piece)
		text = text[end:]
	}
	return out.String() + text
}
