package redact

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// mayMatch returns a quick test that every text passes in which a pattern has a
// match. It looks for the long runs of one class of characters that keys are
// made of, which spares most texts with a keyword such as "s." the pattern itself.
func mayMatch(re *syntax.Regexp) func(string) bool {
	const longRun = 8
	var subs []func(string) bool
	for _, sub := range re.Sub {
		subs = append(subs, mayMatch(sub))
	}
	switch {
	case re.Op == syntax.OpRepeat && re.Min >= longRun && re.Sub[0].Op == syntax.OpCharClass:
		return hasRun(re.Sub[0].Rune, re.Min)
	case re.Op == syntax.OpAlternate:
		return func(s string) bool {
			return slices.ContainsFunc(subs, func(test func(string) bool) bool { return test(s) })
		}
	case re.Op == syntax.OpConcat || re.Op == syntax.OpCapture:
		return func(s string) bool {
			return !slices.ContainsFunc(subs, func(test func(string) bool) bool { return !test(s) })
		}
	}
	return func(string) bool { return true }
}

// hasRun tests for so many bytes in a row that may be of a class, given as pairs of bounds.
func hasRun(class []rune, length int) func(string) bool {
	var member [256]bool
	for bounds := range slices.Chunk(class, 2) {
		for c := range rune(len(member)) {
			within := bounds[0] <= c && c <= bounds[1]
			partOfRune := c >= utf8.RuneSelf && bounds[1] > unicode.MaxASCII
			member[c] = member[c] || within || partOfRune
		}
	}
	return func(s string) bool {
		// Looking backwards from where a run would end passes over most of the text.
		for start := 0; start+length <= len(s); {
			i := start + length - 1
			for i >= start && member[s[i]] {
				i--
			}
			if i < start {
				return true
			}
			start = i + 1
		}
		return false
	}
}
