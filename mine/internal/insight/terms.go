package insight

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// terms are the stems of the words that matter in a text.
type terms map[string]bool

var stopWords = sync.OnceValue(func() shell.Set {
	return shell.Words(`a an the is are was were be been it its this that these those to of in on for at by with and or so as if then than but from into
		please always should must need needs have has had do does did you we i our your my me they them here there make sure just also can will would
		when while because since before after about all any each every only not no never don doesn didn isn aren won wasn cannot t s avoid without
		instead rather use uses used using which what out otherwise`)
})

func wordsOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

func termsOf(s string) terms {
	set, met := terms{}, map[string]bool{}
	for _, word := range wordsOf(s) {
		if met[word] || stopWords()[word] {
			continue
		}
		met[word], set[stem(word)] = true, true
		// These scripts put no space between words, so each character stands for one.
		for _, r := range word {
			if r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
				set[string(r)] = true
			}
		}
	}
	return set
}

func (t terms) shared(other terms) (n int) {
	for term := range t {
		if other[term] {
			n++
		}
	}
	return n
}

// share returns the part of t that other holds.
func (t terms) share(other terms) float64 { return float64(t.shared(other)) / float64(max(1, len(t))) }

func (t terms) without(other terms) terms {
	rest := maps.Clone(t)
	maps.DeleteFunc(rest, func(term string, _ bool) bool { return other[term] })
	return rest
}

// denied returns the terms that directly follow a negation, as "npm" does in "use pnpm, not npm".
func denied(s string) terms {
	negations, set, pending := shell.Words("not no never cannot avoid without instead rather"), terms{}, false
	for _, word := range wordsOf(strings.NewReplacer("n't", "n not", "n’t", "n not").Replace(s)) {
		if negations[word] {
			pending = true
		} else if pending && !stopWords()[word] {
			set[stem(word)], pending = true, false
		}
	}
	return set
}

func (t terms) list() []string { return slices.Sorted(maps.Keys(t)) }
