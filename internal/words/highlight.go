package words

import (
	"strings"
	"unicode/utf8"
)

// Highlight returns text with mark applied to each word that has one of the terms, and all other bytes as they were.
// Matches that touch, as in Chinese and Japanese, are marked as one.
//
// Bluge's highlighter is not used, as its imports build geographic tables for 2.6 ms at every start.
func Highlight(text string, terms []string, mark func(string) string) string {
	type span struct{ start, end int }
	var spans []span
	s := NewSieve(terms)
	s.each(text, func(t token) bool {
		t = s.narrow(t, text)
		if last := len(spans) - 1; last >= 0 && t.start <= spans[last].end {
			spans[last].end = max(spans[last].end, t.end)
		} else if t.start < t.end {
			spans = append(spans, span{t.start, t.end})
		}
		return true
	})
	var out strings.Builder
	done := 0
	for _, span := range spans {
		out.WriteString(text[done:span.start])
		out.WriteString(mark(text[span.start:span.end]))
		done = span.end
	}
	out.WriteString(text[done:])
	return out.String()
}

// narrow leaves out of a pair of Chinese characters the one that has no part in the match.
func (s *Sieve) narrow(t token, text string) token {
	first, size := utf8.DecodeRuneInString(text[t.start:t.end])
	if scriptOf(first) != han || len(t.Parts) != 2 || s.hasAny(t.Whole) {
		return t
	}
	if !s.terms[t.Parts[0]] {
		t.start += size
	} else if !s.terms[t.Parts[1]] {
		t.end = t.start + size
	}
	return t
}
