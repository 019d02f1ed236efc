package engine

import (
	"slices"

	segment "github.com/blugelabs/bluge_segment_api"
)

// A term is a word or a keyword of a field.
type term struct {
	field, text string
}

func (t term) Field() string { return t.field }
func (t term) Term() []byte  { return []byte(t.text) }

// fields is a document as bluge takes it, already analysed.
type fields []*field

func (fields) Analyze() {}

func (f fields) EachField(visit segment.VisitField) {
	for _, field := range f {
		visit(field)
	}
}

// A field holds terms to index, or else a value to store.
type field struct {
	name   string
	terms  []occurrence
	length int
	stored []byte
}

// A vocabulary makes fields. It holds each term's bytes once, and counts without sorting.
type vocabulary struct {
	entries map[string]*entry
	counted []occurrence // room to count in, so that a field keeps none to spare
}

// An entry says where a term stands in the last field that had it.
type entry struct {
	text  []byte
	field *field
	at    int
}

// field counts the texts. Empty ones are left out.
func (v *vocabulary) field(name string, texts ...string) *field {
	if v.entries == nil {
		v.entries = map[string]*entry{}
	}
	f := &field{name: name, terms: v.counted[:0]}
	for _, text := range texts {
		if text == "" {
			continue
		}
		e := v.entries[text]
		if e == nil {
			e = &entry{text: []byte(text)}
			v.entries[text] = e
		}
		if e.field != f {
			e.field, e.at = f, len(f.terms)
			f.terms = append(f.terms, occurrence{text: e.text})
		}
		f.terms[e.at].count++
		f.length++
	}
	v.counted, f.terms = f.terms, slices.Clone(f.terms)
	return f
}

func (f *field) Name() string         { return f.name }
func (f *field) Length() int          { return f.length }
func (f *field) Value() []byte        { return f.stored }
func (f *field) Index() bool          { return f.stored == nil }
func (f *field) Store() bool          { return f.stored != nil }
func (f *field) IndexDocValues() bool { return false }

func (f *field) EachTerm(visit segment.VisitTerm) {
	for i := range f.terms {
		visit(&f.terms[i])
	}
}

type occurrence struct {
	text  []byte
	count int
}

func (o *occurrence) Term() []byte                     { return o.text }
func (o *occurrence) Frequency() int                   { return o.count }
func (*occurrence) EachLocation(segment.VisitLocation) {}
