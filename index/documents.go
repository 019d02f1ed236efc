package index

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/tally"
)

// The ref's index has a document for each finding and for each turn of a
// record; the archive's has those of turns and sessions. A document's id is a
// finding's, or a session's name.
const (
	typeField  = "type"
	kindField  = "kind"
	scopeField = "scope"
	tagField   = "tag"
	pathField  = "path"
	dateField  = "date"
	turnField  = "turn"
)

// source is what an index is made from: a catalog, or findings in memory.
type source interface {
	Findings() []format.ID
	Finding(format.ID) (*format.Finding, error)
	Superseded(format.ID) bool
	Contradictions(format.ID) []format.ID
	Approvals() (format.Approvals, error)
	Records() []*format.Session
	Excerpted(name string) (*format.Session, error)
}

// document is the stored part of a document: a finding, or a place.
type document struct {
	Finding  *Finding  `json:",omitempty"`
	Place    *place    `json:",omitempty"`
	Exchange *exchange `json:",omitempty"` // for a place on the ref
}

func decode(stored []byte) (*document, error) {
	d := new(document)
	return d, json.Unmarshal(stored, d)
}

// A documentKey is a finding's id, or a session's name with a turn.
type documentKey struct {
	Owner string
	Turn  int
}

func (d *document) key() documentKey {
	if d.Finding != nil {
		return documentKey{Owner: string(d.Finding.ID)}
	}
	return d.Place.key()
}

func (k documentKey) term() string { return k.Owner + "#" + strconv.Itoa(k.Turn) }

// each calls visit for every document of a selection. A nil reader has none.
func each(reader *engine.Reader, s engine.Selection, visit func(*document)) error {
	if reader == nil {
		return nil
	}
	return reader.Each(s, func(stored []byte) error {
		d, err := decode(stored)
		if err == nil {
			visit(d)
		}
		return err
	})
}

// text returns what a finding says, and its tags.
func (f *Finding) text() string {
	parts := append([]string{f.Content, f.Trigger}, f.Tags...)
	// A sample edit's identifiers are not what the finding is about.
	if !strings.HasPrefix(f.Fix, "- ") && !strings.HasPrefix(f.Fix, "+ ") {
		parts = append(parts, f.Fix)
	}
	for _, p := range f.Paths {
		if !strings.Contains(f.Content, p) {
			parts = append(parts, p)
		}
	}
	return strings.Join(parts, "\n")
}

// quotes returns its evidence, which has the words of the symptom where the finding has those of the cause.
func (f *Finding) quotes() string {
	var quotes []string
	for _, e := range f.Evidence {
		if !strings.Contains(f.Content, e.Quote) && !slices.Contains(quotes, e.Quote) {
			quotes = append(quotes, e.Quote)
		}
	}
	return strings.Join(quotes, "\n")
}

// withFolders returns the paths and the folders above them, each once.
func withFolders(paths []string) (all []string) {
	for _, p := range paths {
		all = append(all, ".")
		for p = path.Clean(p); p != "." && p != "/"; p = path.Dir(p) {
			all = append(all, p)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// documenter makes documents of a source's findings and records.
type documenter struct {
	add      func(engine.Document) error
	from     source
	archived *conversations // its turns need no slices
	seen     *tally.Tally
	splitter splitter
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
	f, err := newFinding(stored, b.seen, b.from)
	if err != nil {
		return err
	}
	return b.index(f)
}

func (b *documenter) index(f *Finding) error {
	keywords := map[string][]string{
		typeField: {findingType}, kindField: {string(f.Kind)}, scopeField: {string(f.Scope)}, dateField: {string(f.Date)},
		trustField: {string(f.Trust)}, shelfField: shelves(f), pathField: withFolders(f.Paths),
	}
	for _, tag := range f.Tags {
		keywords[tagField] = append(keywords[tagField], strings.ToLower(tag))
	}
	data, err := json.Marshal(document{Finding: f})
	if err != nil {
		return err
	}
	b.splitter.reset()
	b.splitter.add(f.text() + "\n" + f.quotes())
	return b.add(engine.Document{ID: string(f.ID), Text: b.splitter.terms, Keywords: keywords, Stored: data})
}

func (b *documenter) putSession(name string) error {
	s, err := b.from.Excerpted(name)
	if err != nil || s == nil {
		return err
	}
	c := archive.FromRecord(s)
	for _, turn := range c.Turns {
		twin, err := b.archived.holds(documentKey{name, turn.Number})
		if err != nil {
			return err
		}
		if twin {
			continue
		}
		if err := putTurn(b.add, &exchange{c.Header, turn}, true, &b.splitter); err != nil {
			return err
		}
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
func (ix *Index) fill(add func(engine.Document) error, from source) error {
	var names []string
	for _, s := range from.Records() {
		names = append(names, s.Name)
	}
	b := documenter{archived: &ix.conversations, add: add, from: from, seen: tally.New(from.Records())}
	return b.put(from.Findings(), names)
}

// update indexes what changed since an earlier commit: those findings and
// sessions, and the findings whose sources those sessions are or were.
func (ix *Index) update(w *engine.Writer, catalog *gitstore.Catalog, since string) error {
	if catalog.TookBack(since) {
		return errors.New("a deleted document's words would linger in the files")
	}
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
	b := documenter{archived: &ix.conversations, add: w.Add, from: catalog, seen: tally.Of(catalog.Records(), ids...)}
	for _, id := range ids {
		w.Delete(string(id))
	}
	for _, name := range names {
		w.Delete(name)
	}
	return b.put(ids, names)
}
