package gate

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// Terms are the stems that tell what a text is about.
type Terms map[string]bool

// negations deny the word that follows.
const negations = "not no never nothing cannot avoid without instead rather nicht nie niemals kein keine keinen не нельзя никогда 不要 禁止"

var spelledOut = strings.NewReplacer("can't", "cannot", "won't", "will not", "n't", " not", "n’t", " not")

// fillers matter to a search, but any advice may hold them, whatever it is about.
var fillers = sync.OnceValue(func() Terms {
	return words.Set(negations + ` than always must need make sure while because since before after all each every only use out otherwise
		ever now immer всегда going forward remember longer anymore`)
})

// TermsOf returns the terms of a text.
func TermsOf(s string) Terms {
	set := Terms{}
	for _, word := range words.Of(spelledOut.Replace(s)) {
		for _, part := range word.Parts {
			if !fillers()[part] {
				set[part] = true
			}
		}
	}
	// Thai puts no space between words, so each letter stands for one.
	for _, r := range s {
		if r > unicode.MaxLatin1 && unicode.Is(unicode.Thai, r) && unicode.IsLetter(r) {
			set[string(r)] = true
		}
	}
	return set
}

var negationTerms = sync.OnceValue(func() Terms { return words.Set(negations) })

// denied returns the terms that directly follow a negation, as "npm" does in "use pnpm, not npm".
func denied(s string) Terms {
	set := Terms{}
	negated := false
	for _, word := range words.Of(spelledOut.Replace(s)) {
		for _, part := range word.Parts {
			switch {
			case negationTerms()[part]:
				negated = true
			case negated && !fillers()[part]:
				set[part] = true
				negated = false
			}
		}
	}
	return set
}

// Shared returns the number of terms that both hold.
func (t Terms) Shared(other Terms) (n int) {
	for term := range t {
		if other[term] {
			n++
		}
	}
	return n
}

// Share returns the part of t that other holds.
func (t Terms) Share(other Terms) float64 { return float64(t.Shared(other)) / float64(max(1, len(t))) }

func (t Terms) without(other Terms) Terms {
	rest := maps.Clone(t)
	maps.DeleteFunc(rest, func(term string, _ bool) bool { return other[term] })
	return rest
}

// List returns the terms, sorted.
func (t Terms) List() []string { return slices.Sorted(maps.Keys(t)) }

// negation is a word that denies. Several are stop words, and so no terms.
var negation = text.Pattern(`(?i)\b(?:not|no|never|nothing|cannot|avoid|nicht|nie|niemals|kein\w*|jamais|nunca)\b|n['’]t\b|(?:^|\s)(?:не|нельзя|никогда)\s|不|禁止|ない`)

func negative(s string) bool { return negation().MatchString(s) }
