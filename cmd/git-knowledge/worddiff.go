package main

import (
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// wordDiff returns one line that shows how before became after. Each run of words
// goes through the function for its fate. White space counts for nothing.
func wordDiff(before, after string, kept, removed, added func(string) string) string {
	// go-diff compares runes, so each distinct word gets one.
	var words []string
	codes := map[string]rune{}
	const first = 0x10000 // past the surrogates, which a string cannot hold
	encode := func(text string) (runes []rune) {
		for word := range strings.FieldsSeq(text) {
			if _, ok := codes[word]; !ok {
				codes[word] = first + rune(len(words))
				words = append(words, word)
			}
			runes = append(runes, codes[word])
		}
		return runes
	}
	show := map[diffmatchpatch.Operation]func(string) string{diffmatchpatch.DiffEqual: kept, diffmatchpatch.DiffDelete: removed, diffmatchpatch.DiffInsert: added}
	var parts []string
	for _, diff := range diffmatchpatch.New().DiffMainRunes(encode(before), encode(after), false) {
		var run []string
		for _, code := range diff.Text {
			run = append(run, words[code-first])
		}
		if len(run) > 0 {
			parts = append(parts, show[diff.Type](strings.Join(run, " ")))
		}
	}
	return strings.Join(parts, " ")
}
