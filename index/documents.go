package index

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// The index has a document for each finding and for each turn of a session. A
// turn's slices share one, so that a request finds its answer and its tools.
const (
	typeField  = "type"
	kindField  = "kind"
	scopeField = "scope"
	tagField   = "tag"
	pathField  = "path"
	dateField  = "date"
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

// newDocument prepares a document for the engine. Its id is a finding's, or the name of a turn's session.
func newDocument(id string, d *document, keywords map[string][]string, paths []string) (engine.Document, error) {
	stored, err := json.Marshal(d)
	var terms []string
	for _, w := range words.Of(d.text()) {
		terms = append(append(terms, w.Whole...), w.Parts...)
	}
	for _, p := range paths {
		keywords[pathField] = append(keywords[pathField], ".")
		for p = path.Clean(p); p != "." && p != "/"; p = path.Dir(p) {
			keywords[pathField] = append(keywords[pathField], p)
		}
	}
	return engine.Document{ID: id, Text: terms, Keywords: keywords, Stored: stored}, err
}

// each calls visit for every document of a selection.
func (ix *Index) each(s engine.Selection, visit func(*document)) error {
	return ix.reader.Each(s, func(stored []byte) error {
		d := new(document)
		err := json.Unmarshal(stored, d)
		if err == nil {
			visit(d)
		}
		return err
	})
}

// best calls visit for the documents of a selection that BM25 ranks highest, best first.
func (ix *Index) best(s engine.Selection, terms []engine.WeighedTerm, limit int, visit func(d *document, bm25 float64)) error {
	for match, err := range ix.reader.Ranked(s, terms) {
		if err != nil || limit == 0 {
			return err
		}
		d := new(document)
		if err := json.Unmarshal(match.Stored, d); err != nil {
			return err
		}
		visit(d, match.Score)
		limit--
	}
	return nil
}

// documenter makes documents of a source's findings and sessions.
type documenter struct {
	to   func(engine.Document) error
	from source
	seen *tally.Tally
}

func (b *documenter) add(id string, d *document, keywords map[string][]string, paths []string) error {
	doc, err := newDocument(id, d, keywords, paths)
	if err != nil {
		return err
	}
	return b.to(doc)
}

// putFinding indexes a finding, unless it is gone or replaced.
func (b *documenter) putFinding(id format.ID) error {
	stored, err := b.from.Finding(id)
	if errors.Is(err, gitstore.ErrNotFound) || b.from.Superseded(id) {
		return nil
	}
	if err != nil {
		return err
	}
	f := newFinding(stored, b.seen, b.from)
	keywords := map[string][]string{typeField: {findingType}, kindField: {string(f.Kind)}, scopeField: {string(f.Scope)}, dateField: {string(f.Date)}}
	keywords[shelfField] = shelves(f)
	for _, tag := range f.Tags {
		keywords[tagField] = append(keywords[tagField], strings.ToLower(tag))
	}
	return b.add(string(id), &document{Finding: f}, keywords, f.Paths)
}

func (b *documenter) putSession(name string) error {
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

func (b *documenter) put(findings []format.ID, sessions []string) error {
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
	return nil
}

// fill indexes everything.
func fill(add func(engine.Document) error, from source) error {
	var names []string
	for _, s := range from.Sessions() {
		names = append(names, s.Name)
	}
	b := documenter{add, from, tally.New(from.Sessions())}
	return b.put(from.Findings(), names)
}

// update indexes what changed since an earlier commit: those findings and
// sessions, and the findings whose sources those sessions are or were.
func update(w *engine.Writer, catalog *gitstore.Catalog, since string) error {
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
	b := documenter{w.Add, catalog, tally.Of(catalog.Sessions(), ids...)}
	for _, id := range ids {
		w.Delete(string(id))
	}
	for _, name := range names {
		w.Delete(name)
	}
	return b.put(ids, names)
}
