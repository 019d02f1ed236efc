// Package jsonscan picks values out of a JSON document in one pass, without
// copying it. It is for logs, most of whose bytes nobody needs: a [Scanner]
// checks the grammar of what it skips, but does not look inside skipped strings.
package jsonscan

import (
	"bytes"
	"errors"
	"fmt"
)

// A Scanner reads one document. Each method reads the next value, which may
// also be null. After an error they return zero values, so one check of
// [Scanner.End] serves for all.
type Scanner struct {
	data  []byte
	at    int
	depth int
	err   error
}

// New returns a scanner at the start of data.
func New(data []byte) *Scanner { return &Scanner{data: data} }

// End returns the first error, or one for anything after the document.
func (s *Scanner) End() error {
	s.Peek()
	if s.at < len(s.data) {
		s.fail("the end")
	}
	return s.err
}

func (s *Scanner) fail(wanted string) {
	if s.err == nil {
		s.err = fmt.Errorf("decode JSON: expected %s at byte %d", wanted, s.at)
	}
	s.at = len(s.data)
}

var space = [256]bool{' ': true, '\n': true, '\t': true, '\r': true}

// Peek returns the first byte of the next value, or 0 if there is none.
func (s *Scanner) Peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c > ' ' || !space[c] {
			return c
		}
	}
	return 0
}

func (s *Scanner) take(c byte) bool {
	if s.Peek() != c {
		return false
	}
	s.at++
	return true
}

func (s *Scanner) word(word string) bool {
	if s.Peek() != word[0] || !bytes.HasPrefix(s.data[s.at:], []byte(word)) {
		return false
	}
	s.at += len(word)
	return true
}

// Object calls field with each key, as it is written. field may read the
// value; if it does not, or is nil, the value is skipped.
func (s *Scanner) Object(field func(key []byte)) {
	for more := s.open('{', '}'); more; more = s.next('}') {
		key := s.quoted()
		if !s.take(':') {
			s.fail("a colon")
		}
		s.Peek()
		start := s.at
		if field != nil {
			field(key)
		}
		if s.at == start {
			s.skip()
		}
	}
}

// List is like [Scanner.Object], for the items of an array.
func (s *Scanner) List(item func()) {
	for more := s.open('[', ']'); more; more = s.next(']') {
		s.Peek()
		start := s.at
		if item != nil {
			item()
		}
		if s.at == start {
			s.skip()
		}
	}
}

// maxDepth bounds the stack.
const maxDepth = 10000

func (s *Scanner) open(opening, closing byte) (more bool) {
	switch {
	case s.depth == maxDepth:
		s.err = errors.New("decode JSON: it is nested too deeply")
		s.at = len(s.data)
	case s.take(opening):
		more = !s.take(closing)
		if more {
			s.depth++
		}
	case !s.word("null"):
		s.fail(string(opening))
	}
	return more
}

func (s *Scanner) next(closing byte) (more bool) {
	if s.take(',') {
		return true
	}
	s.depth--
	if !s.take(closing) {
		s.fail(string(closing))
	}
	return false
}

// Bool reads true or false.
func (s *Scanner) Bool() bool {
	value := s.word("true")
	if !value && !s.word("false") && !s.word("null") {
		s.fail("true or false")
	}
	return value
}

// Raw returns the next value as it is written. It shares memory with the document.
func (s *Scanner) Raw() []byte {
	s.Peek()
	start := s.at
	s.skip()
	if s.err != nil {
		return nil
	}
	return s.data[start:s.at]
}

func (s *Scanner) skip() {
	switch s.Peek() {
	case '"':
		s.quoted()
	case '{':
		s.Object(nil)
	case '[':
		s.List(nil)
	case 't', 'f', 'n':
		s.Bool()
	default:
		s.number()
	}
}

// number accepts any run of the characters that numbers are written with.
func (s *Scanner) number() {
	start := s.at
	for ; s.at < len(s.data); s.at++ {
		c := s.data[s.at]
		anywhere := '0' <= c && c <= '9' || c == '-'
		inside := c == '.' || c == '+' || c|0x20 == 'e'
		if !anywhere && (!inside || s.at == start) {
			break
		}
	}
	if s.at == start {
		s.fail("a value")
	}
}
