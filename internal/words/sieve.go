package words

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Sieve finds the words that have one of a few terms. It is faster than an
// [Analyzer] that has yet to learn the words, as it analyses only those that
// begin like a term. It is not safe for concurrent use.
type Sieve struct {
	terms      map[string]bool
	beginnings []string
	byInitial  [256][]string // the same, by their first byte
	passesAll  bool          // a term has no letter to be known by
	analyzer   Analyzer
}

// NewSieve returns a sieve for terms as [Word.Terms] gives them.
func NewSieve(terms []string) *Sieve {
	s := &Sieve{terms: make(map[string]bool, len(terms))}
	for _, term := range terms {
		s.terms[term] = true
		s.beginnings = append(s.beginnings, beginnings(term)...)
	}
	slices.Sort(s.beginnings)
	// One that begins with another adds nothing.
	kept := s.beginnings[:0]
	for _, b := range s.beginnings {
		if len(kept) == 0 || !strings.HasPrefix(b, kept[len(kept)-1]) {
			kept = append(kept, b)
		}
	}
	s.beginnings = kept
	for _, b := range s.beginnings {
		if b == "" {
			s.passesAll = true
		} else {
			s.byInitial[b[0]] = append(s.byInitial[b[0]], b)
		}
	}
	return s
}

// Words yields, in order, exactly those words of a text that have one of the terms.
func (s *Sieve) Words(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		s.each(text, func(t token) bool { return yield(t.Word) })
	}
}

// each yields the words that have a term, with their places in the text.
func (s *Sieve) each(text string, yield func(token) bool) {
	for start, end, simple := nextChunk(text, 0); start < end; start, end, simple = nextChunk(text, end) {
		if !s.mayMatch(text[start:end], simple) {
			continue
		}
		for _, t := range s.analyzer.tokens(text[start:end]) {
			t.start += start
			t.end += start
			matches := s.hasAny(t.Whole) || s.hasAny(t.Parts)
			if matches && !yield(t) {
				return
			}
		}
	}
}

func (s *Sieve) hasAny(terms []string) bool {
	return slices.ContainsFunc(terms, func(term string) bool { return s.terms[term] })
}

// mayMatch is false only if no word of the chunk has a term.
func (s *Sieve) mayMatch(chunk string, simple bool) bool {
	if s.passesAll {
		return true
	}
	if !simple {
		folded := fold(norm.NFKC.String(chunk))
		mayNegate := s.terms["not"] && strings.ContainsAny(folded, apostrophes)
		return mayNegate || slices.ContainsFunc(s.beginnings, func(b string) bool { return strings.Contains(folded, b) })
	}
	before := uint8(joiner)
	for i := range len(chunk) {
		kind := kinds[chunk[i]]
		mayBeginPiece := before&joiner|kind&capital != 0
		if mayBeginPiece && s.beginsLikeTerm(chunk[i:]) {
			return true
		}
		before = kind
	}
	return false
}

func (s *Sieve) beginsLikeTerm(ascii string) bool {
	for _, b := range s.byInitial[lower(ascii[0])] {
		same := 1
		for same < min(len(b), len(ascii)) && lower(ascii[same]) == b[same] {
			same++
		}
		if same == len(b) {
			return true
		}
	}
	return false
}

func lower(c byte) byte {
	if kinds[c]&capital != 0 {
		return c + 'a' - 'A'
	}
	return c
}
