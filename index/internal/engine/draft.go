package engine

import (
	"strings"

	segment "github.com/blugelabs/bluge_segment_api"
)

// A draft holds the documents of the next segment, inverted as they are added.
type draft struct {
	stored [][]byte // by document
	fields map[string]field
	terms  int // in the texts, repeats too
}

// A field lists the documents that hold each of its terms.
type field map[string]*[]posting

type posting struct {
	doc, frequency uint32
	length         uint32 // of the field in that document
}

func newDraft() *draft {
	return &draft{fields: map[string]field{IDField: {}, storedField: {}}}
}

func (d *draft) add(doc Document) {
	d.index(IDField, doc.ID)
	if len(doc.Text) > 0 {
		d.index(textField, doc.Text...)
		d.count(d.field(textLength.field), textLength.text, len(doc.Text), 1)
	}
	for name, keywords := range doc.Keywords {
		d.index(name, keywords...)
	}
	d.stored = append(d.stored, doc.Stored)
	d.terms += len(doc.Text)
}

// size is in terms, and counts each document's keywords and stored value as some more.
func (d *draft) size() int { return d.terms + 50*len(d.stored) }

func (d *draft) field(name string) field {
	if d.fields[name] == nil {
		d.fields[name] = field{}
	}
	return d.fields[name]
}

// index gives the next document a field. Empty terms are left out.
func (d *draft) index(name string, terms ...string) {
	f, length := d.field(name), 0
	for _, text := range terms {
		if text != "" {
			length++
		}
	}
	for _, text := range terms {
		if text != "" {
			d.count(f, text, 1, length)
		}
	}
}

// count notes that the next document holds a term so many times more, in a field of some length.
func (d *draft) count(f field, text string, times, length int) {
	list := f[text]
	if list == nil {
		list = new([]posting)
		f[strings.Clone(text)] = list // it may be part of a long text
	}
	doc := uint32(len(d.stored))
	if n := len(*list); n > 0 && (*list)[n-1].doc == doc {
		(*list)[n-1].frequency += uint32(times)
		return
	}
	*list = append(*list, posting{doc, uint32(times), uint32(length)})
}

// A draft passes through a batch of bluge's as its one document, to reach [newSegment].
func (*draft) Analyze()                     {}
func (*draft) EachField(segment.VisitField) {}
