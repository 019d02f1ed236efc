package engine

import (
	"slices"
	"strings"

	segment "github.com/blugelabs/bluge_segment_api"
)

// A draft holds the documents of the next segment.
type draft struct {
	stored [][]byte // by document
	fields map[string]*field
	words  int // the length of all texts
}

// A field lists each occurrence of its terms. A list for each term would be
// simpler, but adding to those misses the processor's cache at nearly every word.
type field struct {
	numbers     map[string]uint32 // of the terms, as they first came
	occurrences []uint32          // those numbers, by document
	documents   []posting         // what each occurrence in them counts for; their lengths divide the occurrences
}

type posting struct {
	doc, frequency uint32
	length         uint32 // of the field in that document
}

func newDraft() *draft {
	d := &draft{fields: map[string]*field{}}
	d.field(storedField) // it has no terms, but needs a number
	return d
}

// clear empties a draft, and keeps its room for the next segment.
func (d *draft) clear() {
	d.stored, d.words = nil, 0
	for _, f := range d.fields {
		clear(f.numbers)
		f.occurrences, f.documents = f.occurrences[:0], f.documents[:0]
	}
}

// size is in terms, and counts each document's keywords and stored value as some more.
func (d *draft) size() int { return d.words + 50*len(d.stored) }

func (d *draft) add(doc Document) {
	n := uint32(len(d.stored))
	d.field(IDField).add(n, 1, doc.ID)
	if len(doc.Text) > 0 {
		d.field(textField).add(n, 1, doc.Text...)
		d.field(textLength.field).add(n, len(doc.Text), textLength.text)
	}
	for name, keywords := range doc.Keywords {
		d.field(name).add(n, 1, keywords...)
	}
	d.stored = append(d.stored, doc.Stored)
	d.words += len(doc.Text)
}

func (d *draft) field(name string) *field {
	if d.fields[name] == nil {
		d.fields[name] = &field{numbers: map[string]uint32{}}
	}
	return d.fields[name]
}

// add notes all the terms that a document has in the field, each so many times. Empty ones are left out.
func (f *field) add(doc uint32, times int, terms ...string) {
	if slices.Contains(terms, "") {
		terms = slices.DeleteFunc(slices.Clone(terms), func(text string) bool { return text == "" })
	}
	if cap(f.occurrences) < len(f.occurrences)+len(terms) { // append would copy a long list more often
		f.occurrences = slices.Grow(f.occurrences, len(f.occurrences)+len(terms))
	}
	for _, text := range terms {
		n, known := f.numbers[text]
		if !known {
			n = uint32(len(f.numbers))
			f.numbers[text] = n
		}
		f.occurrences = append(f.occurrences, n)
	}
	f.documents = append(f.documents, posting{doc, uint32(times), uint32(len(terms))})
}

// A list has the postings of a term.
type list struct {
	text     string
	postings []posting
}

// inverted returns the lists in the order of their terms.
func (f *field) inverted() []list {
	sizes := make([]int32, len(f.numbers))
	for _, term := range f.occurrences {
		sizes[term]++
	}
	lists, room := make([]list, len(f.numbers)), make([]posting, len(f.occurrences))
	for text, n := range f.numbers {
		lists[n], room = list{text, room[:0]}, room[sizes[n]:]
	}
	rest := f.occurrences
	for _, p := range f.documents {
		for _, term := range rest[:p.length] {
			l := &lists[term]
			if last := len(l.postings) - 1; last >= 0 && l.postings[last].doc == p.doc {
				l.postings[last].frequency += p.frequency
			} else {
				l.postings = append(l.postings, p)
			}
		}
		rest = rest[p.length:]
	}
	slices.SortFunc(lists, func(a, b list) int { return strings.Compare(a.text, b.text) })
	return lists
}

// A draft passes through a batch of bluge's as its one document, to reach [newSegment].
func (*draft) Analyze()                     {}
func (*draft) EachField(segment.VisitField) {}
