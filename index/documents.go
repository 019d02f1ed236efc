package index

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	blugeindex "github.com/blugelabs/bluge/index"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// The index has a document for each finding and for each turn of a session. A
// turn's slices share one, so that a request finds its answer and its tools.
const (
	idField     = "_id" // a finding's id, or the name of a turn's session
	textField   = "text"
	storedField = "stored"
	typeField   = "type"
	kindField   = "kind"
	scopeField  = "scope"
	tagField    = "tag"
	pathField   = "path"
	dateField   = "date"
)

// source is what an index is made from: a catalog, or findings in memory.
type source interface {
	Findings() []format.ID
	Finding(format.ID) (*format.Finding, error)
	Superseded(format.ID) bool
	Contradictions(format.ID) []format.ID
	Sessions() []*format.Session
	Session(name string) (*format.Session, error)
}

// document is the stored part of a document.
type document struct {
	Finding *Finding       `json:",omitempty"`
	Slices  []format.Slice `json:",omitempty"`
	Session string         `json:",omitempty"`
	Date    format.Date    `json:",omitempty"`
}

func (d *document) text() string {
	var parts []string
	if f := d.Finding; f != nil {
		parts = append([]string{f.Content, f.Trigger}, f.Tags...)
		// A sample edit's identifiers are not what the finding is about.
		if !strings.HasPrefix(f.Fix, "- ") && !strings.HasPrefix(f.Fix, "+ ") {
			parts = append(parts, f.Fix)
		}
		for _, p := range f.Paths {
			if !strings.Contains(f.Content, p) {
				parts = append(parts, p)
			}
		}
	}
	for _, slice := range d.Slices {
		parts = append(parts, slice.Content)
	}
	return strings.Join(parts, "\n")
}

// batcher writes documents in batches of bounded size.
type batcher struct {
	writer *writer
	from   source
	seen   *tally.Tally
	batch  *blugeindex.Batch
	size   int
}

func newBatcher(w *writer, from source, seen *tally.Tally) *batcher {
	return &batcher{writer: w, from: from, seen: seen, batch: blugeindex.NewBatch()}
}

func (b *batcher) add(id string, d *document, keywords map[string][]string, paths []string) error {
	stored, err := json.Marshal(d)
	if err != nil {
		return err
	}
	var terms []string
	for _, w := range words.Of(d.text()) {
		terms = append(append(terms, w.Whole...), w.Parts...)
	}
	doc := fields{newField(idField, id), newField(textField, terms...), {name: storedField, stored: stored},
		{name: textLength.field, terms: []occurrence{{textLength.Term(), len(terms)}}, length: 1}}
	for _, p := range paths {
		keywords[pathField] = append(keywords[pathField], ".")
		for p = path.Clean(p); p != "." && p != "/"; p = path.Dir(p) {
			keywords[pathField] = append(keywords[pathField], p)
		}
	}
	for field, values := range keywords {
		doc = append(doc, newField(field, values...))
	}
	b.batch.Insert(doc)
	const batchSize = 5000
	if b.size++; b.size < batchSize {
		return nil
	}
	return b.flush()
}

func (b *batcher) flush() error {
	err := b.writer.Batch(b.batch)
	b.batch, b.size = blugeindex.NewBatch(), 0
	return err
}

// putFinding indexes a finding, unless it is gone or replaced.
func (b *batcher) putFinding(id format.ID) error {
	stored, err := b.from.Finding(id)
	if errors.Is(err, gitstore.ErrNotFound) || b.from.Superseded(id) {
		return nil
	}
	if err != nil {
		return err
	}
	f := newFinding(stored, b.seen, b.from)
	keywords := map[string][]string{typeField: {FindingType}, kindField: {string(f.Kind)}, scopeField: {string(f.Scope)}, dateField: {string(f.Date)}}
	keywords[shelfField] = shelves(f)
	for _, tag := range f.Tags {
		keywords[tagField] = append(keywords[tagField], strings.ToLower(tag))
	}
	return b.add(string(id), &document{Finding: f}, keywords, f.Paths)
}

func (b *batcher) putSession(name string) error {
	s, err := b.from.Session(name)
	if err != nil || s == nil {
		return err
	}
	for rest := s.Slices; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].Turn == rest[0].Turn {
			end++
		}
		d := &document{Slices: rest[:end], Session: name, Date: format.DateOf(s.Started)}
		keywords := map[string][]string{scopeField: {string(format.Project)}, dateField: {string(d.Date)}}
		for _, slice := range d.Slices {
			keywords[typeField] = append(keywords[typeField], string(slice.Type))
		}
		if err := b.add(name, d, keywords, s.Files); err != nil {
			return err
		}
		rest = rest[end:]
	}
	return nil
}

func (b *batcher) put(findings []format.ID, sessions []string) error {
	for _, id := range findings {
		if err := b.putFinding(id); err != nil {
			return err
		}
	}
	for _, name := range sessions {
		if err := b.putSession(name); err != nil {
			return err
		}
	}
	return b.flush()
}

// fill indexes everything.
func fill(w *writer, from source) error {
	var names []string
	for _, s := range from.Sessions() {
		names = append(names, s.Name)
	}
	return newBatcher(w, from, tally.New(from.Sessions())).put(from.Findings(), names)
}

// update indexes what changed since an earlier commit: those findings and
// sessions, and the findings whose sources those sessions are or were.
func update(w *writer, catalog *gitstore.Catalog, since string) error {
	ids, sessions, err := catalog.Changed(since)
	if err != nil {
		return err
	}
	var names []string
	for _, s := range sessions {
		names = append(names, s.Name)
		for _, o := range s.Observed {
			if catalog.Has(o.ID) {
				ids = append(ids, o.ID)
			}
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	b := newBatcher(w, catalog, tally.Of(catalog.Sessions(), ids...))
	// A batch deletes only from the batches before it.
	for _, id := range ids {
		b.batch.Delete(term{idField, string(id)})
	}
	for _, name := range names {
		b.batch.Delete(term{idField, name})
	}
	return b.put(ids, names)
}
