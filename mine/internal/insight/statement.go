package insight

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// A statement is the content of a claim or a finding, taken apart for comparing.
type statement struct {
	id            format.ID
	content       string
	terms, denied terms
	names         []string

	standing Standing
	fresh    bool // it was first said in this run
}

func newStatement(id format.ID, content string) *statement {
	return &statement{id: id, content: content, terms: termsOf(content), denied: denied(content), names: namesIn(content)}
}

// likeness is the share of their words that two statements have in common.
func (s *statement) likeness(other *statement) float64 {
	return 2 * float64(s.terms.shared(other.terms)) / float64(max(1, len(s.terms)+len(other.terms)))
}

// opposes reports whether one statement denies a word that the other asserts.
func (s *statement) opposes(other *statement) bool {
	return s.denied.without(other.denied).shared(other.terms)+other.denied.without(s.denied).shared(s.terms) > 0
}

// renames reports whether each statement names something that the other does not.
func (s *statement) renames(other *statement) bool {
	return !s.namesAreIn(other.content) && !other.namesAreIn(s.content)
}

// mirrors reports whether s says the opposite of known, in nearly the same words.
func (s *statement) mirrors(known *statement) bool {
	const nearlySame = 0.85
	return s.likeness(known) >= nearlySame && s.opposes(known) && !s.renames(known)
}

// namesAreIn reports whether a text holds every name that s does.
func (s *statement) namesAreIn(content string) bool {
	return !slices.ContainsFunc(s.names, func(name string) bool { return !strings.Contains(content, name) })
}

// repeats reports whether s plainly says what known does, whatever the model
// thinks: it adds little to it, or is about the same names in much the same words.
func (s *statement) repeats(known *statement) bool {
	const alike = 0.6
	numbers := func(t terms) bool {
		return slices.ContainsFunc(t.list(), func(term string) bool { return strings.ContainsAny(term, "0123456789") })
	}
	if s.likeness(known) < alike || s.opposes(known) || s.renames(known) {
		return false
	}
	added := s.terms.without(known.terms)
	lost := known.terms.without(s.terms)
	newNumber := numbers(added) && numbers(lost)
	newName := !s.namesAreIn(known.content)
	if newNumber || newName {
		return false
	}
	oneHoldsTheOther := len(added) == 0 || len(lost) == 0
	swapsOne := len(added) == 1 && len(lost) == 1 // as likely another claim as a synonym
	return oneHoldsTheOther || len(s.names) > 0 && !swapsOne
}

// terms are the stems that tell what a text is about.
type terms map[string]bool

// negations deny the word that follows.
const negations = "not no never cannot avoid without instead rather"

// fillers matter to a search, but any advice may hold them, whatever it is about.
var fillers = sync.OnceValue(func() terms {
	return words.Set(negations + ` can't won't than always must need make sure while because since before after all each every only use out otherwise`)
})

func termsOf(s string) terms {
	set := terms{}
	for _, word := range words.Of(s) {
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

var negationTerms = sync.OnceValue(func() terms { return words.Set(negations) })

// denied returns the terms that directly follow a negation, as "npm" does in "use pnpm, not npm".
func denied(s string) terms {
	set := terms{}
	negated := false
	for _, word := range words.Of(s) {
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

func (t terms) list() []string { return slices.Sorted(maps.Keys(t)) }
