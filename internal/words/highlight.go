package words

import "strings"

// Highlight returns text with mark applied to each word that has one of the terms.
func Highlight(text string, terms []string, mark func(string) string) string {
	sieve := NewSieve(terms)
	var out strings.Builder
	for field := range strings.SplitAfterSeq(text, " ") {
		word := strings.TrimFunc(field, func(r rune) bool { return !IsLetter(r) })
		for range sieve.Words(word) {
			field = strings.Replace(field, word, mark(word), 1)
			break
		}
		out.WriteString(field)
	}
	return out.String()
}
