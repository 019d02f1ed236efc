// Package text shortens and cleans strings that come from transcripts.
package text

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clip returns s cut to at most limit characters, the last being "…" if it was cut.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if limit < 1 {
		return ""
	}
	count, cut := 0, 0
	for i := range s {
		if count == limit-1 {
			cut = i
		}
		count++
		if count > limit {
			return strings.TrimRight(s[:cut], " \n") + "…"
		}
	}
	return s
}

// ContainsAny reports whether s holds any of the words.
func ContainsAny(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s, word) })
}

// OneLine replaces each run of white space in s with one space.
func OneLine(s string) string {
	return strings.Join(strings.Fields(s), " ")
}

var escapes = Pattern(`\x1b(?:\[[0-9;:?<=>]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][A-Z0-9])`)

// Plain returns s as valid UTF-8 without terminal escapes, control characters
// or invisible tags and changes of direction. Newlines and tabs stay.
func Plain(s string) string {
	if isPlain(s) {
		return s
	}
	if strings.IndexByte(s, '\x1b') >= 0 {
		s = escapes().ReplaceAllString(s, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t', ' ' <= r && r < 0x7f:
			return r
		case r == '\r' || separator(r):
			return '\n'
		case invisible(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

func invisible(r rune) bool {
	control := unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	zeroWidth := r == '\ufeff' || r == '\u200b'
	tag := 0xe0000 <= r && r <= 0xe007f
	return control || zeroWidth || tag
}

// separator reports whether r is Unicode's own end of a line or paragraph.
func separator(r rune) bool { return r == '\u2028' || r == '\u2029' }

// plainASCII is 1 for the bytes that need no second look, and 0 for the others.
var plainASCII = func() (plain [256]uint8) {
	for c := ' '; c <= '~'; c++ {
		plain[c] = 1
	}
	plain['\n'], plain['\t'] = 1, 1
	return plain
}()

func isPlain(s string) bool {
	for i := 0; i < len(s); i++ {
		for i+4 < len(s) && plainASCII[s[i]]&plainASCII[s[i+1]]&plainASCII[s[i+2]]&plainASCII[s[i+3]] != 0 {
			i += 4
		}
		if plainASCII[s[i]] != 0 {
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || invisible(r) || separator(r) {
			return false
		}
		i += size - 1
	}
	return true
}

// Code returns s on one line as a Markdown code span that s cannot close.
func Code(s string) string {
	s = OneLine(s)
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}

// Count returns "1 noun" or "n nouns".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Ends returns the start and end of s, about limit bytes in all. The start is
// cut at a line end, or else between words, so that no token is left in part.
// The end is whole lines, as part of a line may be a secret without the words
// that mark it. The result shares no memory with s.
func Ends(s string, limit int) string {
	if len(s) <= limit {
		return strings.Clone(s)
	}
	head, tail := s[:limit/2], s[len(s)-limit/2:]
	cut := strings.LastIndexByte(head, '\n')
	if cut < len(head)/2 {
		cut = max(0, cut, strings.LastIndexFunc(head, func(r rune) bool { return r == ' ' || r >= utf8.RuneSelf && r != utf8.RuneError }))
	}
	_, tail, _ = strings.Cut(tail, "\n")
	return head[:cut] + "\n…\n" + tail
}

// Sentence returns s with a capital first letter and closing punctuation.
func Sentence(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return ""
	}
	s = string(unicode.ToUpper(first)) + s[size:]
	if !strings.ContainsAny(s[len(s)-1:], ".!?") {
		s += "."
	}
	return s
}

// FirstLine returns the first line of s that is not blank, without the space around it.
func FirstLine(s string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	return strings.TrimSpace(line)
}
