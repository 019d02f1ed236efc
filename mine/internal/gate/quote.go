package gate

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Find returns where a text holds a quote. It finds none that is too short to tell anything.
func Find(within, quote string) (start, end int, found bool) {
	const shortest = 10
	needle, _ := fold(strings.Trim(quote, " .…"))
	if len(needle) < shortest {
		return 0, 0, false
	}
	folded, offsets := fold(within)
	at := strings.Index(folded, needle)
	if at < 0 {
		return 0, 0, false
	}
	last := offsets[at+len(needle)-1]
	_, width := utf8.DecodeRuneInString(within[last:])
	return offsets[at], last + width, true
}

// fold leaves out what a faithful copy may still differ in: case, white space,
// quotation marks, emphasis and our own marks at the start of a line. It returns
// the offset in s of each byte.
func fold(s string) (string, []int) {
	folded := make([]byte, 0, len(s))
	offsets := make([]int, 0, len(s))
	for i, r := range s {
		if unicode.IsSpace(r) || strings.ContainsRune("`*'\"‘’“”|⏎", r) {
			continue
		}
		folded = utf8.AppendRune(folded, unicode.ToLower(r))
		for len(offsets) < len(folded) {
			offsets = append(offsets, i)
		}
	}
	return string(folded), offsets
}
