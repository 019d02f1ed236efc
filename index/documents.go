package index

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/blugelabs/bluge"
	blugeindex "github.com/blugelabs/bluge/index"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/tally"
)

// The index has a document for each finding and for each turn of a session. A
// turn's slices share one, so that a request finds its answer and its tools.
const (
	textField    = "text"
	storedField  = "stored"
	typeField    = "type"
	kindField    = "kind"
	scopeField   = "scope"
	tagField     = "tag"
	pathField    = "path"
	dateField    = "date"
	sessionField = "session"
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
	writer *bluge.Writer
	from   source
	seen   *tally.Tally
	batch  *blugeindex.Batch
	size   int
}

func newBatcher(writer *bluge.Writer, from source) *batcher {
	return &batcher{writer: writer, from: from, seen: tally.New(from.Sessions()), batch: bluge.NewBatch()}
}

func (b *batcher) add(id string, d *document, keywords map[string][]string, paths []string) error {
	stored, err := json.Marshal(d)
	if err != nil {
		return err
	}
	doc := bluge.NewDocument(id).
		AddField(bluge.NewTextField(textField, d.text()).WithAnalyzer(analyzer{})).
		AddField(bluge.NewStoredOnlyField(storedField, stored))
	for _, p := range paths {
		keywords[pathField] = append(keywords[pathField], ".")
		for p = path.Clean(p); p != "." && p != "/"; p = path.Dir(p) {
			keywords[pathField] = append(keywords[pathField], p)
		}
	}
	for field, values := range keywords {
		for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
			if value != "" {
				doc.AddField(bluge.NewKeywordField(field, value))
			}
		}
	}
	b.batch.Update(doc.ID(), doc)
	const batchSize = 5000
	if b.size++; b.size < batchSize {
		return nil
	}
	return b.flush()
}

func (b *batcher) flush() error {
	err := b.writer.Batch(b.batch)
	b.batch, b.size = bluge.NewBatch(), 0
	return err
}

// putFinding indexes a finding, or removes it if it is gone or replaced.
func (b *batcher) putFinding(id format.ID) error {
	stored, err := b.from.Finding(id)
	if errors.Is(err, gitstore.ErrNotFound) || b.from.Superseded(id) {
		b.batch.Delete(bluge.Identifier(id))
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
		keywords := map[string][]string{sessionField: {name}, scopeField: {string(format.Project)}, dateField: {string(d.Date)}}
		for _, slice := range d.Slices {
			keywords[typeField] = append(keywords[typeField], string(slice.Type))
		}
		if err := b.add(fmt.Sprintf("%s#%d", name, len(s.Slices)-len(rest)), d, keywords, s.Files); err != nil {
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
func fill(writer *bluge.Writer, from source) error {
	var names []string
	for _, s := range from.Sessions() {
		names = append(names, s.Name)
	}
	return newBatcher(writer, from).put(from.Findings(), names)
}

// update indexes what changed since an earlier commit: those findings and
// sessions, and the findings whose sources those sessions are or were.
func update(writer *bluge.Writer, catalog *gitstore.Catalog, since string) error {
	ids, sessions, err := catalog.Changed(since)
	if err != nil {
		return err
	}
	b := newBatcher(writer, catalog)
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
	if err := b.removeSessions(names); err != nil {
		return err
	}
	return b.put(slices.Compact(slices.Sorted(slices.Values(ids))), names)
}

func (b *batcher) removeSessions(names []string) error {
	reader, err := b.writer.Reader()
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }()
	for _, name := range names {
		err := each(context.Background(), reader, bluge.NewAllMatches(keyword(sessionField, name)), func(id string, _ *document, _ float64) {
			b.batch.Delete(bluge.Identifier(id))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// each calls visit for every match of a request.
func each(ctx context.Context, reader *bluge.Reader, request bluge.SearchRequest, visit func(id string, d *document, score float64)) error {
	matches, err := reader.Search(ctx, request)
	if err != nil {
		return err
	}
	for {
		match, err := matches.Next()
		if err != nil || match == nil {
			return err
		}
		var id string
		var d document
		var decodeErr error
		err = match.VisitStoredFields(func(field string, value []byte) bool {
			if field == storedField {
				decodeErr = json.Unmarshal(value, &d)
			} else {
				id = string(value)
			}
			return true
		})
		if err := errors.Join(err, decodeErr); err != nil {
			return err
		}
		visit(id, &d, match.Score)
	}
}
