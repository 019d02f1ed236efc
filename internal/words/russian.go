package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blugelabs/bluge/analysis"
	"github.com/blugelabs/bluge/analysis/lang/ru"
)

func isCyrillic(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return first >= utf8.RuneSelf && unicode.Is(unicode.Cyrillic, first)
}

// russianWord is found whole by its stem, and in part by its root.
func russianWord(word string) Word {
	stem := russianStem(word)
	root := russianRoot(stem)
	if root == stem {
		return Word{Parts: []string{root}}
	}
	return Word{Whole: []string{stem}, Parts: []string{root}}
}

func russianStem(word string) string {
	return string(ru.StemmerFilter().Filter(analysis.TokenStream{{Term: []byte(word)}})[0].Term)
}

// longPrefixes would leave too little of the root in a word's first letters.
var longPrefixes = []string{"авто", "пере", "пред"}

// russianRoot returns the first letters of a stem. They join what the stemmer leaves apart:
// the aspects of a verb (запустить, запускать), and fleeting vowels (настройка, настроек).
func russianRoot(stem string) string {
	letters := 5
	for _, prefix := range longPrefixes {
		if strings.HasPrefix(stem, prefix) {
			letters += utf8.RuneCountInString(prefix)
		}
	}
	for i := range stem {
		if letters == 0 {
			return stem[:i]
		}
		letters--
	}
	return stem
}
