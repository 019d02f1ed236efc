package index

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/RoaringBitmap/roaring"
	blugeindex "github.com/blugelabs/bluge/index"
	segment "github.com/blugelabs/bluge_segment_api"
)

// A reader reads a snapshot's postings. It stands in for bluge's query
// packages, whose initialisation alone would double the start of every command.
type reader struct {
	*blugeindex.Snapshot
	parts []*part
}

// A part is a segment, with the documents that were deleted from it since.
type part struct {
	segment.Segment
	deleted      *roaring.Bitmap
	dictionaries map[string]segment.Dictionary
}

func newReader(snapshot *blugeindex.Snapshot) *reader {
	r := &reader{Snapshot: snapshot}
	for _, s := range snapshot.Segments() {
		whole := s.(interface{ Segment() segment.Segment }).Segment()
		r.parts = append(r.parts, &part{whole, s.Deleted(), map[string]segment.Dictionary{}})
	}
	return r
}

func (p *part) dictionary(field string) (dictionary segment.Dictionary, err error) {
	if dictionary = p.dictionaries[field]; dictionary == nil {
		if dictionary, err = p.Dictionary(field); err == nil {
			p.dictionaries[field] = dictionary
		}
	}
	return dictionary, err
}

// postings lists the documents that hold a term, without those in except.
func (p *part) postings(t term, except *roaring.Bitmap) (segment.PostingsList, error) {
	dictionary, err := p.dictionary(t.field)
	if err != nil {
		return nil, err
	}
	return dictionary.PostingsList(t.Term(), except, nil)
}

// holders counts the documents that hold a term.
func (r *reader) holders(t term) (count uint64, err error) {
	for _, p := range r.parts {
		list, err := p.postings(t, p.deleted)
		if err != nil {
			return 0, err
		}
		count += list.Count()
	}
	return count, nil
}

// terms calls visit with a field's terms from first to last, in order, until it
// returns false. That of a deleted document may be among them.
func (r *reader) terms(field, first, last string, visit func(string) bool) error {
	terms, err := r.DictionaryIterator(field, nil, []byte(first), []byte(last+"\x00"))
	if err != nil {
		return err
	}
	defer func() { _ = terms.Close() }()
	for {
		entry, err := terms.Next()
		if err != nil || entry == nil || !visit(entry.Term()) {
			return err
		}
	}
}

// A selection is the documents that hold, in each of its fields, any of the keywords.
type selection map[string][]string

func (p *part) selected(s selection) (docs *roaring.Bitmap, err error) {
	for field, keywords := range s {
		if !slices.Contains(p.Fields(), field) { // bluge would panic
			return roaring.New(), nil
		}
		var terms []segment.Term
		for _, keyword := range keywords {
			terms = append(terms, term{field, keyword})
		}
		holding, err := p.DocsMatchingTerms(terms)
		if err != nil {
			return nil, err
		}
		if docs != nil {
			holding.And(docs)
		}
		docs = holding
	}
	if p.deleted != nil {
		docs.AndNot(p.deleted)
	}
	return docs, nil
}

// each calls visit for every document of a selection, which must name a field.
func (r *reader) each(s selection, visit func(*document)) error {
	for _, p := range r.parts {
		docs, err := p.selected(s)
		if err != nil {
			return err
		}
		for _, n := range docs.ToArray() {
			d, err := p.document(n)
			if err != nil {
				return err
			}
			visit(d)
		}
	}
	return nil
}

func (p *part) document(n uint32) (*document, error) {
	d, decodeErr := new(document), errors.New("a document has nothing stored")
	err := p.VisitStoredFields(uint64(n), func(_ string, value []byte) bool {
		decodeErr = json.Unmarshal(value, d)
		return false
	})
	return d, errors.Join(err, decodeErr)
}
