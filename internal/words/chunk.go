package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// joiners hold an identifier, a path or a flag together.
	joiners     = "_-./:@"
	wideJoiners = "＿－．／"
	apostrophes = "'’"
)

// The kinds of byte, as bits.
const (
	letter = 1 << iota
	capital
	joiner
)

var kinds = func() (kinds [256]uint8) {
	for _, c := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		kinds[c] = letter
	}
	for c := 'A'; c <= 'Z'; c++ {
		kinds[c] = letter | capital
	}
	for _, c := range joiners {
		kinds[c] = joiner
	}
	return kinds
}()

// IsLetter reports whether r can be part of a plain word.
func IsLetter(r rune) bool {
	if uint32(r) < utf8.RuneSelf {
		return kinds[r]&letter != 0
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// nextChunk finds, at or after from, a stretch of letters, joiners and inner
// apostrophes. What words a chunk holds does not depend on its neighbours.
// A simple one is ASCII without an apostrophe. If there is none, start is len(text).
func nextChunk(text string, from int) (start, end int, simple bool) {
	for start = from; start < len(text) && kinds[text[start]] == 0; {
		if text[start] < utf8.RuneSelf {
			start++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[start:])
		if continuesChunk(r) {
			break
		}
		start += size
	}
	simple = true
	for end = start; ; {
		for end < len(text) && kinds[text[end]] != 0 {
			end++
		}
		if end == len(text) || text[end] < utf8.RuneSelf && text[end] != '\'' {
			return start, end, simple
		}
		r, size := utf8.DecodeRuneInString(text[end:])
		if !continuesChunk(r) && !isInnerApostrophe(r, text[end+size:]) {
			return start, end, simple
		}
		end += size
		simple = false
	}
}

func continuesChunk(r rune) bool { return IsLetter(r) || strings.ContainsRune(wideJoiners, r) }

func isApostrophe(r rune) bool { return strings.ContainsRune(apostrophes, r) }

func isInnerApostrophe(r rune, after string) bool {
	next, _ := utf8.DecodeRuneInString(after)
	return isApostrophe(r) && IsLetter(next)
}
