package redact

import (
	"strings"
	"unicode"
)

const digits, capitals, lowerCase = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz"

// ellipsis ends a text that [text.Clip] has cut.
const ellipsis = "…"

func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }

func isNumber(s string) bool  { return s != "" && strings.Trim(s, digits) == "" }
func plainWord(s string) bool { return strings.Trim(s, lowerCase) == "" }

// unspaced reports whether r is of a script in which no space need part a word from a value.
func unspaced(r rune) bool {
	const firstThai = 0x0e00
	punctuation := 0x3000 <= r && r <= 0x30ff || 0xff00 <= r && r <= 0xffef
	return r >= firstThai && (punctuation || unicode.In(r, unicode.Han, unicode.Hangul, unicode.Thai))
}

// wordsOf splits an identifier into its words, in lower case.
func wordsOf(name string) (words []string) {
	start := 0
	for i := 0; i <= len(name); i++ {
		separator := i == len(name) || !isAlnum(name[i])
		hump := !separator && i > 0 && isUpper(name[i]) && !isUpper(name[i-1])
		if (separator || hump) && i > start {
			words = append(words, strings.ToLower(name[start:i]))
			start = i
		}
		if separator {
			start = i + 1
		}
	}
	return words
}

// lastWord returns the letters that s ends in.
func lastWord(s string) string {
	start := len(s)
	for start > 0 && isLetter(s[start-1]) {
		start--
	}
	return s[start:]
}

// skip returns the first index from i on whose byte is not one of these.
func skip(s string, i int, these string) int {
	for i < len(s) && strings.IndexByte(these, s[i]) >= 0 {
		i++
	}
	return i
}

// skipBlanks also passes over the marks by which shells continue a line.
func skipBlanks(s string, i int) int {
	for {
		i = skip(s, i, " \t")
		switch rest := s[i:]; {
		case strings.HasPrefix(rest, "\u00a0"), strings.HasPrefix(rest, "\\\n"), strings.HasPrefix(rest, "^\n"):
			i += 2
		case strings.HasPrefix(rest, "`\n") && i > 0 && s[i-1] == ' ':
			i += 2
		default:
			return i
		}
	}
}

// prefixIn returns the first of the prefixes that s has, or "".
func prefixIn(s string, prefixes ...string) string {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return prefix
		}
	}
	return ""
}

// lineBefore returns the part of its line that precedes index i.
func lineBefore(s string, i int) string { return s[strings.LastIndexByte(s[:i], '\n')+1 : i] }

// lineAfter returns the rest of the line from index i.
func lineAfter(s string, i int) string {
	line, _, _ := strings.Cut(s[i:], "\n")
	return line
}

func lowerASCII(s string) []byte {
	lower := []byte(s)
	for i, c := range lower {
		if isUpper(c) {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	return lower
}
