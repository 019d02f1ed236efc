package words

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// OfQuestion is [Of] for a question put to texts whose terms are known. It differs in two ways:
//
//   - An unknown compound gets its two halves as parts, and two neighbours get as a whole the known
//     compound that they make, so that Datenbankmigration and "Migration der Datenbank" find each other.
//   - A stop word that is English too, such as "die", is left out if other words show its language.
func OfQuestion(text string, known func(term string) bool) []Word {
	a := analyzers.Get().(*Analyzer)
	defer analyzers.Put(a)
	language := languagesOf(text)
	var words []Word
	var spelled []string // of each word, if it can be part of a compound
	for start, end, _ := nextChunk(text, 0); start < end; start, end, _ = nextChunk(text, end) {
		for _, t := range a.tokens(text[start:end]) {
			raw := text[start+t.start : start+t.end]
			word := fold(norm.NFKC.String(raw))
			isAcronym := len(raw) > 1 && raw == strings.ToUpper(raw)
			isPath := text[start] == '/'
			if stopWordIn(word)&language != 0 && !isAcronym && !isPath {
				continue
			}
			if len(t.Whole) > 0 || !isCompoundable(word) {
				word = ""
			}
			words = append(words, withHalves(t.Word, word, known))
			spelled = append(spelled, word)
		}
	}
	for i := 1; i < len(words); i++ {
		for _, term := range compounds(spelled[i-1], spelled[i], known) {
			words[i-1].Whole = append(slices.Clip(words[i-1].Whole), term)
			words[i].Whole = append(slices.Clip(words[i].Whole), term)
		}
	}
	return words
}

// languagesOf returns the languages whose own stop words a text has.
func languagesOf(text string) (all languages) {
	for start, end, _ := nextChunk(text, 0); start < end; start, end, _ = nextChunk(text, end) {
		word := fold(norm.NFKC.String(text[start:end]))
		// "im" is also a hasty I'm.
		if !mayBeEnglish(word) && word != "im" {
			all |= stopWordIn(word)
		}
	}
	return all
}

// shortestHalf keeps prefixes and endings from passing for words.
const shortestHalf = 4

func isCompoundable(word string) bool {
	return len(word) >= shortestHalf && !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

// withHalves gives an unknown plain word the two known words that it is made of, if there are such.
func withHalves(w Word, spelled string, known func(string) bool) Word {
	if len(spelled) < 2*shortestHalf || known(w.Parts[0]) {
		return w
	}
	for cut := len(spelled) - shortestHalf; cut >= shortestHalf; cut-- {
		tail := stem(spelled[cut:])
		if !known(tail) {
			continue
		}
		// The stemmer takes off a linking s or en, as it does a plural's.
		if head := stem(spelled[:cut]); known(head) {
			return Word{Whole: w.Parts, Parts: []string{head, tail}}
		}
	}
	return w
}

// compounds returns the known terms that two words make, in either order, with or without a linking letter.
func compounds(a, b string, known func(string) bool) (terms []string) {
	if a == "" || b == "" {
		return nil
	}
	for _, link := range []string{"", "s", "n"} {
		terms = append(terms, stem(a+link+b), stem(b+link+a))
	}
	return slices.DeleteFunc(slices.Compact(terms), func(term string) bool { return !known(term) })
}
