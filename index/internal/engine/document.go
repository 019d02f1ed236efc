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

// largestDraft bounds the memory of a writer. It shows in scores too, as [Reader.Recurrence] samples each segment.
const largestDraft = 400_000

// Add indexes a document. It keeps Stored, but none of the lists.
func (w *Writer) Add(d Document) error {
	w.draft.add(d)
	if w.draft.size() < largestDraft {
		return nil
	}
	return w.flush()
}

// Delete removes the documents with this id that earlier writers added. Call it before adding any with that id.
func (w *Writer) Delete(id string) { w.DeleteBy(IDField, id) }

// DeleteBy is like [Writer.Delete], for the documents that have a keyword.
func (w *Writer) DeleteBy(field, keyword string) { w.batch.Delete(term{field, keyword}) }

func (w *Writer) flush() error {
	if len(w.draft.stored) > 0 {
		w.batch.Insert(w.draft)
	}
	err := w.bluge.Batch(w.batch)
	w.batch = blugeindex.NewBatch()
	w.draft.clear()
	return err
}

func (w *Writer) apply(change func(*Writer) error) error {
	if err := change(w); err != nil {
		return err
	}
	return w.flush()
}

// A term is a word or a keyword of a field.
type term struct {
	field, text string
}

func (t term) Field() string { return t.field }
func (t term) Term() []byte  { return []byte(t.text) }
