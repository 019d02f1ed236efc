package engine

import blugeindex "github.com/blugelabs/bluge/index"

// Document is what is indexed and found.
type Document struct {
	ID       string              // several documents may share one, and are then deleted together
	Text     []string            // the terms that it is ranked by
	Keywords map[string][]string // by field, for a [Selection]
	Stored   []byte              // what a [Reader] hands back
}

// IDField is the field of a [Selection] that holds the documents' ids.
const IDField = "_id"

const textField, storedField = "text", "stored"

// Add indexes a document.
func (w *Writer) Add(d Document) error {
	doc := fields{
		w.terms.field(IDField, d.ID),
		{name: storedField, stored: d.Stored},
	}
	if len(d.Text) > 0 {
		length := &field{name: textLength.field, terms: []occurrence{{textLength.Term(), len(d.Text)}}, length: 1}
		doc = append(doc, w.terms.field(textField, d.Text...), length)
	}
	for field, values := range d.Keywords {
		doc = append(doc, w.terms.field(field, values...))
	}
	w.batch.Insert(doc)
	const ofDocument, batchSize = 50, 400_000 // in terms; a batch takes some 100 bytes for each
	w.batched += ofDocument + len(d.Text)
	if w.batched < batchSize {
		return nil
	}
	return w.flush()
}

// Delete removes the documents with this id that earlier writers added. Call it before adding any with that id.
func (w *Writer) Delete(id string) { w.DeleteBy(IDField, id) }

// DeleteBy is like [Writer.Delete], for the documents that have a keyword.
func (w *Writer) DeleteBy(field, keyword string) { w.batch.Delete(term{field, keyword}) }

func (w *Writer) flush() error {
	err := w.bluge.Batch(w.batch)
	w.batch, w.batched = blugeindex.NewBatch(), 0
	w.terms = vocabulary{}
	return err
}

func (w *Writer) apply(change func(*Writer) error) error {
	if err := change(w); err != nil {
		return err
	}
	return w.flush()
}
