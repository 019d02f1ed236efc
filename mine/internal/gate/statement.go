package gate

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// A Statement is the content of a claim or a finding, taken apart for comparing.
type Statement struct {
	ID       format.ID
	Content  string
	Terms    Terms
	Names    []string // of commands, paths, flags and identifiers
	Standing Standing

	denied Terms
	date   format.Date
}

// NewStatement takes a text apart.
func NewStatement(id format.ID, content string) *Statement {
	return &Statement{ID: id, Content: content, Terms: TermsOf(content), Names: namesIn(content), denied: denied(content)}
}

// Likeness is the share of their words that two statements have in common.
func (s *Statement) Likeness(other *Statement) float64 {
	return 2 * float64(s.Terms.Shared(other.Terms)) / float64(max(1, len(s.Terms)+len(other.Terms)))
}

// Opposes reports whether one statement denies a word that the other asserts.
func (s *Statement) Opposes(other *Statement) bool {
	// A negation's place differs by language and by wording, so it is enough that only one has any.
	if negative(s.Content) != negative(other.Content) && s.Terms.Share(other.Terms) == 1 && other.Terms.Share(s.Terms) == 1 {
		return true
	}
	return s.denied.without(other.denied).Shared(other.Terms)+other.denied.without(s.denied).Shared(s.Terms) > 0
}

// renames reports whether each statement names something that the other does not.
func (s *Statement) renames(other *Statement) bool {
	return !s.namesAreIn(other.Content) && !other.namesAreIn(s.Content)
}

// mirrors reports whether s says the opposite of known, in nearly the same words.
func (s *Statement) mirrors(known *Statement) bool {
	const nearlySame = 0.85
	return s.Likeness(known) >= nearlySame && s.Opposes(known) && !s.renames(known)
}

// namesAreIn reports whether a text holds every name that s does.
func (s *Statement) namesAreIn(content string) bool {
	return !slices.ContainsFunc(s.Names, func(name string) bool { return !strings.Contains(content, name) })
}

// repeats reports whether s plainly says what known does, whatever the model
// thinks: it adds little to it, or is about the same names in much the same words.
func (s *Statement) repeats(known *Statement) bool {
	const alike = 0.6
	numbers := func(t Terms) bool {
		return slices.ContainsFunc(t.List(), func(term string) bool { return strings.ContainsAny(term, "0123456789") })
	}
	if s.Likeness(known) < alike || s.Opposes(known) || s.renames(known) {
		return false
	}
	added := s.Terms.without(known.Terms)
	lost := known.Terms.without(s.Terms)
	newNumber := numbers(added) && numbers(lost)
	newName := !s.namesAreIn(known.Content)
	if newNumber || newName {
		return false
	}
	oneHoldsTheOther := len(added) == 0 || len(lost) == 0
	swapsOne := len(added) == 1 && len(lost) == 1 // as likely another claim as a synonym
	return oneHoldsTheOther || len(s.Names) > 0 && !swapsOne
}
