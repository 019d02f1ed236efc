package moment

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// closing returns the mark that closes the code or the quotation that r opens, or "".
func closing(r rune) string {
	switch r {
	case '`':
		return "`"
	case '"':
		return `"`
	case '\'':
		return "'"
	case '“':
		return "”"
	case '„':
		return "“"
	case '«':
		return "»"
	case '「':
		return "」"
	}
	return ""
}

// blanked returns s with an X for each byte of its code and quotations.
func blanked(s string) string {
	inWord := func(i int) bool { return 0 <= i && i < len(s) && syntax.IsWordChar(rune(s[i])) }
	var out strings.Builder
	done, unclosed := 0, ""
	for start, r := range s {
		mark := closing(r)
		if mark == "" || start < done || strings.Contains(unclosed, mark) {
			continue
		}
		inside := start + utf8.RuneLen(r)
		length := strings.Index(s[inside:], mark)
		if length < 0 {
			unclosed += mark
		}
		end := inside + length + len(mark)
		apostrophe := r == '\'' && (inWord(start-1) || inWord(end))
		if length > 0 && !apostrophe {
			out.WriteString(s[done:start])
			out.WriteString(strings.Repeat("X", end-start))
			done = end
		}
	}
	return out.String() + s[done:]
}
