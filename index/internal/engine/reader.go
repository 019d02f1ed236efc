package engine

import (
	"errors"
	"slices"

	"github.com/RoaringBitmap/roaring"
	blugeindex "github.com/blugelabs/bluge/index"
	segment "github.com/blugelabs/bluge_segment_api"
)

// A Reader reads a snapshot's postings. It stands in for bluge's query
// packages, whose initialisation alone would double the start of every command.
type Reader struct {
	snapshot      *blugeindex.Snapshot
	parts         []*part
	averageLength float64 // of the documents' texts
}

// A part is a segment, with the documents that were deleted from it since.
type part struct {
	segment.Segment
	deleted      *roaring.Bitmap
	dictionaries map[string]segment.Dictionary
}

func newReader(snapshot *blugeindex.Snapshot) *Reader {
	r := &Reader{snapshot: snapshot}
	for _, s := range snapshot.Segments() {
		whole := s.(interface{ Segment() segment.Segment }).Segment()
		r.parts = append(r.parts, &part{whole, s.Deleted(), map[string]segment.Dictionary{}})
	}
	return r
}

// Close releases the index's files. A nil Reader may be closed.
func (r *Reader) Close() {
	if r != nil {
		_ = Guard(r.snapshot.Close) // nothing was written
	}
}

// Count returns the number of documents.
func (r *Reader) Count() (uint64, error) { return r.snapshot.Count() }

func (p *part) dictionary(field string) (segment.Dictionary, error) {
	if known := p.dictionaries[field]; known != nil {
		return known, nil
	}
	dictionary, err := p.Dictionary(field)
	if err == nil {
		p.dictionaries[field] = dictionary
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

// Holders counts the documents whose text holds a term.
func (r *Reader) Holders(text string) (uint64, error) { return r.holders(term{textField, text}) }

// Holds reports whether any document has a keyword.
func (r *Reader) Holds(field, keyword string) (bool, error) {
	count, err := r.holders(term{field, keyword})
	return count > 0, err
}

func (r *Reader) holders(t term) (count uint64, err error) {
	for _, p := range r.parts {
		list, err := p.postings(t, p.deleted)
		if err != nil {
			return 0, err
		}
		count += list.Count()
	}
	return count, nil
}

// A Selection is the documents that hold, in each of its fields, any of the keywords.
type Selection map[string][]string

func (p *part) selected(s Selection) (docs *roaring.Bitmap, err error) {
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

// Each visits what the documents of a selection have stored. The selection must name a field.
func (r *Reader) Each(s Selection, visit func(stored []byte) error) error {
	for _, p := range r.parts {
		docs, err := p.selected(s)
		if err != nil {
			return err
		}
		for _, n := range docs.ToArray() {
			stored, err := p.stored(n)
			if err != nil {
				return err
			}
			if err := visit(stored); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *part) stored(n uint32) (stored []byte, err error) {
	err = p.VisitStoredFields(uint64(n), func(_ string, value []byte) bool {
		stored = slices.Clone(value)
		return false
	})
	if err == nil && stored == nil {
		err = errors.New("a document has nothing stored")
	}
	return stored, err
}
