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

// newField counts the texts, which it sorts. Empty ones are left out.
func newField(name string, texts ...string) *field {
	slices.Sort(texts)
	f := &field{name: name, terms: make([]occurrence, 0, len(texts))}
	for i, text := range texts {
		if text == "" {
			continue
		}
		f.length++
		if i == 0 || text != texts[i-1] {
			f.terms = append(f.terms, occurrence{text: []byte(text)})
		}
		f.terms[len(f.terms)-1].count++
	}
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
