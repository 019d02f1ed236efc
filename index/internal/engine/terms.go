package engine

import (
	"cmp"
	"slices"

	segment "github.com/blugelabs/bluge_segment_api"
)

// Terms calls visit with a field's terms from first to last, in order, until it
// returns false. That of a deleted document may be among them.
func (r *Reader) Terms(field, first, last string, visit func(string) bool) error {
	if first > last {
		return nil
	}
	var cursors []*cursor
	for _, p := range r.parts {
		dictionary, err := p.dictionary(field)
		if err != nil {
			return err
		}
		c := &cursor{terms: dictionary.Iterator(commonPrefix(first, last), []byte(first), []byte(last+"\x00"))}
		if err := c.advance(); err != nil {
			return err
		}
		cursors = append(cursors, c)
	}
	for {
		cursors = slices.DeleteFunc(cursors, func(c *cursor) bool { return c.text == "" })
		if len(cursors) == 0 {
			return nil
		}
		next := slices.MinFunc(cursors, func(a, b *cursor) int { return cmp.Compare(a.text, b.text) }).text
		if !visit(next) {
			return nil
		}
		for _, c := range cursors {
			if c.text != next {
				continue
			}
			if err := c.advance(); err != nil {
				return err
			}
		}
	}
}

// A cursor stands at a term of one segment.
type cursor struct {
	terms segment.DictionaryIterator
	text  string // "" past the last
}

func (c *cursor) advance() error {
	entry, err := c.terms.Next()
	c.text = ""
	if entry != nil {
		c.text = entry.Term()
	}
	return err
}

// A prefix is an automaton for the terms that start with it. Without one, a
// dictionary spells out the whole first term beyond a range, and most ranges are empty.
// Its state is the number of bytes that have matched.
type prefix string

const mismatch = -1

func commonPrefix(a, b string) prefix {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return prefix(a[:n])
}

func (prefix) Start() int                       { return 0 }
func (prefix) CanMatch(state int) bool          { return state != mismatch }
func (p prefix) IsMatch(state int) bool         { return state == len(p) }
func (p prefix) WillAlwaysMatch(state int) bool { return state == len(p) }

func (p prefix) Accept(state int, next byte) int {
	switch {
	case state == len(p):
		return state
	case state != mismatch && p[state] == next:
		return state + 1
	}
	return mismatch
}
