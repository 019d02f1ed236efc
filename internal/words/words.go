// Package words turns a text into the terms by which it is found and compared.
// [Of] is the entry point; an [Analyzer] does the same for many texts, and a
// [Sieve] for a few terms.
//
// The language of a text is never guessed. A word's terms depend on its own
// letters alone, so they are the same in a short question as in a long answer.
package words

import (
	"slices"
	"sync"
)

// A Word is a unit of text as a programmer sees it. An identifier, a path or a
// flag is found both whole and by its parts, and so is a long Russian, Korean
// or katakana word, or a pair of Chinese characters. It has at least one term.
// Its slices are shared and must not be changed.
type Word struct {
	Whole []string // the word, and a path's file name; none for a plain word
	Parts []string // stemmed, without stop words
}

// Terms returns all that the word is found by, the most exact first.
func (w Word) Terms() []string { return slices.Concat(w.Whole, w.Parts) }

// analyzers let short calls profit from each other's work.
var analyzers = sync.Pool{New: func() any { return new(Analyzer) }}

// Of returns the words of a text, in order.
func Of(text string) []Word {
	a := analyzers.Get().(*Analyzer)
	defer analyzers.Put(a)
	const bytesPerWord = 8
	return slices.AppendSeq(make([]Word, 0, len(text)/bytesPerWord+1), a.Words(text))
}

// Set returns the terms of a text.
func Set(text string) map[string]bool {
	a := analyzers.Get().(*Analyzer)
	defer analyzers.Put(a)
	set := map[string]bool{}
	for w := range a.Words(text) {
		for _, term := range w.Whole {
			set[term] = true
		}
		for _, term := range w.Parts {
			set[term] = true
		}
	}
	return set
}

// Plain reports whether the word is one of prose, and no identifier, path or flag.
func (w Word) Plain() bool { return len(w.Parts) == 1 && (len(w.Whole) == 0 || w.Whole[0][0] != '-') }

// Key returns the one term that stands for the word.
func (w Word) Key() string {
	if w.Plain() || len(w.Whole) == 0 {
		return w.Parts[0]
	}
	return w.Whole[0]
}
