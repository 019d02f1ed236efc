package words

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// spelledOut are letters that people also type otherwise, and that Unicode does not decompose.
var spelledOut = map[rune]string{'ß': "ss", 'œ': "oe", 'æ': "ae", 'ø': "o", 'ł': "l", 'đ': "d", 'ı': "i"}

// fold drops from a text in NFKC its case, and the accents of Latin letters and of ё.
func fold(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	var out strings.Builder
	out.Grow(len(s))
	latin := false
	for _, r := range s {
		if latin && unicode.Is(unicode.Mn, r) {
			continue
		}
		r = unicode.ToLower(r)
		latin = unicode.Is(unicode.Latin, r)
		if latin && r >= utf8.RuneSelf {
			r, _ = utf8.DecodeRuneInString(norm.NFD.String(string(r)))
		}
		switch {
		case r == 'ё':
			out.WriteRune('е')
		case latin && spelledOut[r] != "":
			out.WriteString(spelledOut[r])
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// placeIn moves tokens from their places in the NFKC form of a chunk to those in the chunk itself.
func placeIn(chunk string, tokens []token) {
	// The same boundaries between characters, in either form.
	raw, normal := []int{0}, []int{0}
	var it norm.Iter
	for it.InitString(norm.NFKC, chunk); !it.Done(); {
		normal = append(normal, normal[len(normal)-1]+len(it.Next()))
		raw = append(raw, it.Pos())
	}
	place := func(offset int) int { return raw[min(sort.SearchInts(normal, offset), len(raw)-1)] }
	for i, t := range tokens {
		tokens[i].start = place(t.start)
		tokens[i].end = place(t.end)
	}
}
