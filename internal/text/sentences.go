package text

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentences yields the sentences of s with the white space that follows each,
// so that together they are s. A line's end ends one, as in lists and code, and
// so does the first space or clause past 300 bytes.
func Sentences(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := s; rest != ""; {
			end := len(rest) - len(strings.TrimLeftFunc(rest[sentenceEnd(rest):], unicode.IsSpace))
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

func sentenceEnd(s string) int {
	const shortest, long, longest = 12, 300, 400 // "1." and "e.g." are no sentences
	for i, r := range s {
		next := i + utf8.RuneLen(r)
		switch {
		case r == '\n' || i >= longest:
			return i
		case r == '。' || r == '！' || r == '？':
			return next
		case i < shortest:
		case r == ' ' && s[i-1] < 'A' && endsSentence(s[:i], s[next:]):
			return i
		case i >= long && r == ' ' && strings.ContainsAny(s[i-1:i], ",;:)"):
			return i
		case i >= longest-40 && r == ' ':
			return i
		}
	}
	return len(s)
}

func endsSentence(before, after string) bool {
	before = strings.TrimRight(before, `*_")`)
	if before == "" || !strings.ContainsAny(before[len(before)-1:], ".!?") {
		return false
	}
	abbreviated := slices.ContainsFunc([]string{"e.g.", "i.e.", " vs.", "..."}, func(end string) bool { return strings.HasSuffix(before, end) })
	first, _ := utf8.DecodeRuneInString(after)
	return !abbreviated && !unicode.IsLower(first)
}
