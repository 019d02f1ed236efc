// Package keywords finds any of some hundred words in a text in one pass, so
// that a slow pattern need only run where its word is.
package keywords

import (
	"iter"
	"strings"
)

// A Set holds words, each with a value. The zero Set is empty.
type Set[T any] struct {
	slots   [1 << slotBits]uint16 // by the hash of three bytes: one more than the number of a bucket, or 0
	buckets [][]entry[T]
}

type entry[T any] struct {
	word  string
	value T
}

const slotBits = 14

func slot(window uint32) uint32 { return (window & 0xffffff) * 0x9e3779b1 >> (32 - slotBits) }

// Add adds a word, which must not be empty. It may be added with several values.
func (s *Set[T]) Add(word string, value T) {
	var start uint32
	known := min(len(word), 3)
	for i := range known {
		start = start<<8 | uint32(word[i])
	}
	// A short word stands for every three bytes that start with it.
	open := 8 * (3 - known)
	filled := map[uint32]bool{}
	for rest := range uint32(1) << open {
		at := slot(start<<open | rest)
		if s.slots[at] == 0 {
			s.buckets = append(s.buckets, nil)
			s.slots[at] = uint16(len(s.buckets))
		}
		if !filled[at] {
			bucket := &s.buckets[s.slots[at]-1]
			*bucket = append(*bucket, entry[T]{word, value})
			filled[at] = true
		}
	}
}

// A Match is a word found in a text.
type Match[T any] struct {
	Start, End int
	Value      T
}

// In yields every occurrence of every word, by its start.
func (s *Set[T]) In(text string) iter.Seq[Match[T]] {
	return func(yield func(Match[T]) bool) {
		var window uint32
		for i := range len(text) + 2 {
			window <<= 8
			if i < len(text) {
				window |= uint32(text[i])
			}
			bucket := s.slots[slot(window)]
			start := i - 2
			if bucket == 0 || start < 0 {
				continue
			}
			for _, e := range s.buckets[bucket-1] {
				if strings.HasPrefix(text[start:], e.word) && !yield(Match[T]{start, start + len(e.word), e.value}) {
					return
				}
			}
		}
	}
}

// AnyIn reports whether text holds any of the words.
func (s *Set[T]) AnyIn(text string) bool {
	for range s.In(text) {
		return true
	}
	return false
}
