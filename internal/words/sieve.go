package words

import (
	"iter"
	"slices"
)

// A Sieve finds the words that have one of a few terms. It is not safe for concurrent use.
type Sieve struct{ terms map[string]bool }

// NewSieve returns a sieve for terms as [Word.Terms] gives them.
func NewSieve(terms []string) *Sieve {
	s := &Sieve{terms: map[string]bool{}}
	for _, term := range terms {
		s.terms[term] = true
	}
	return s
}

// Words yields those words of a text that have one of the terms, in order.
func (s *Sieve) Words(text string) iter.Seq[Word] {
	return slices.Values(slices.DeleteFunc(Of(text), func(w Word) bool {
		return !slices.ContainsFunc(w.Terms(), func(term string) bool { return s.terms[term] })
	}))
}
