// Package keywords finds any of some hundred words in a text in one pass, so
// that a slow pattern need only run where its word is.
package keywords

import "iter"

// A Set holds words, each with a value. The zero Set is empty.
type Set[T any] struct {
	slots   [slotCount]uint16 // by three bytes: one more than the number of a bucket, or 0
	buckets [][]entry[T]
}

type entry[T any] struct {
	word  string
	value T
}

// A slot's number is the low five bits of each of three bytes, which tell all letters apart.
const byteBits, slotCount = 5, 1 << 15

// slide moves the three bytes of a slot on by one.
func slide(slot uint, next byte) uint { return (slot<<byteBits | uint(next)%(1<<byteBits)) % slotCount }

// Add adds a word, which must not be empty. It may be added with several values.
func (s *Set[T]) Add(word string, value T) {
	var first uint
	known := min(len(word), 3)
	for i := range known {
		first = slide(first, word[i])
	}
	// A short word stands for every three bytes that start with it.
	open := byteBits * (3 - known)
	for at := first << open; at < (first+1)<<open; at++ {
		if s.slots[at] == 0 {
			s.buckets = append(s.buckets, nil)
			s.slots[at] = uint16(len(s.buckets))
		}
		bucket := &s.buckets[s.slots[at]-1]
		*bucket = append(*bucket, entry[T]{word, value})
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
		var slot uint
		for i := range len(text) + 2 {
			var next byte
			if i < len(text) {
				next = text[i]
			}
			slot = slide(slot, next)
			bucket := s.slots[slot]
			start := i - 2
			if bucket == 0 || start < 0 {
				continue
			}
			entries := s.buckets[bucket-1]
			for n := range entries {
				e := &entries[n]
				end := start + len(e.word)
				// The last byte is quick to compare, and tells most words of a bucket apart.
				found := end <= len(text) && text[end-1] == e.word[len(e.word)-1] && text[start:end] == e.word
				if found && !yield(Match[T]{start, end, e.value}) {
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
