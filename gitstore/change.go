package gitstore

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// Change collects the edits of one commit, on top of its Catalog.
type Change struct {
	*Catalog
	Message string

	ctx       context.Context // that of the Update, which a Change does not outlive
	writes    map[string][]byte
	deletes   map[string]bool
	forgotten map[format.ID]bool   // those whose earlier, unshared files are to go from history too
	putAt     map[format.ID]string // the paths of the records that it has put
	takesBack bool                 // it ends a wording, so history is to be scrubbed
	notes     notes

	code            remoteCode
	withheld        map[string]archive.Names // of the sessions that it puts or forgets
	rejectedPhrases *format.Phrases          // nil until a record is put
}

func newChange(ctx context.Context, catalog *Catalog) *Change {
	return &Change{Catalog: catalog, ctx: ctx, writes: map[string][]byte{}, deletes: map[string]bool{}, forgotten: map[format.ID]bool{}, notes: notes{},
		putAt: map[format.ID]string{}, code: remoteCode{ctx: ctx, store: catalog.store}, withheld: map[string]archive.Names{}}
}

// write returns a commit of the change, with the upkeep that is due.
func (c *Change) write() (string, error) {
	if err := c.tidy(); err != nil || c.Empty() {
		return c.Tip, err
	}
	d := draft{message: c.notes.appendTo(c.Message), writes: c.writes, entries: map[string]entry{}}
	for path := range c.deletes {
		d.entries[path] = entry{}
	}
	return c.store.write(c.ctx, c.Tip, d)
}

// Empty reports whether the change would leave the ref as it is.
func (c *Change) Empty() bool { return len(c.writes)+len(c.deletes) == 0 }

// AddFinding writes a new finding and its marker. It first takes out of f what
// [Store.Check] would call a secret. The error wraps [ErrUnfit] if a fault remains.
func (c *Change) AddFinding(f *format.Finding) error {
	path, data, err := soundFinding(f)
	if err != nil {
		return fmt.Errorf("finding %s %w: %w", f.ID, ErrUnfit, err)
	}
	c.writes[path] = data
	c.mark(f.ID, f.Marker())
	return nil
}

// PutSession writes a session record in place of any earlier ones, and reports
// whether that changed anything. What is not to be shared of it goes to the archive.
// Faults are dealt with as in [Change.AddFinding].
func (c *Change) PutSession(s *format.Session) (changed bool, err error) {
	var stored *format.Session
	if files := c.record(format.SessionID(s.Name)); readable(files) {
		stored = files[0].Session
	}
	return c.putSession(s, stored)
}

// putSession lets the record keep the names in fit, which may be nil.
func (c *Change) putSession(s, fit *format.Session) (changed bool, err error) {
	id := format.SessionID(s.Name)
	if s, err = c.withoutRejected(s); err != nil {
		return false, err
	}
	if err := mendSession(s); err != nil {
		return false, err
	}
	if err := c.withholdExcerpts(s); err != nil {
		return false, err
	}
	c.withholdNames(s, fit)
	var previous []byte
	if files := c.record(id); readable(files) {
		if previous, err = c.read(files[0]); err != nil {
			return false, err
		}
	}
	path, data, err := s.Encode(previous)
	if err != nil {
		return false, unfitSession(s, err)
	}
	if earlier, again := c.putAt[id]; again {
		delete(c.writes, earlier)
		delete(c.deletes, path)
	}
	if slices.Equal(data, previous) {
		return false, nil
	}
	c.putAt[id] = path
	for _, f := range c.sessions[id] {
		if f.Error == "" && f.path != path {
			c.deletes[f.path] = true
		}
	}
	c.writes[path] = data
	c.store.decoded.remember(data, s)
	c.mark(id, "")
	return true, nil
}

// mark writes a marker unless there is one: a marker never changes.
func (c *Change) mark(id format.ID, content format.Sketch) {
	if _, present := c.markers[id]; present {
		return
	}
	if _, written := c.writes[format.MarkerPath(id)]; !written {
		c.writes[format.MarkerPath(id)] = []byte(content)
	}
}

//go:embed branch_readme.md
var branchReadme []byte

const branchAttributes = `* -text
.knowledge/sessions/** linguist-generated gitlab-generated
.knowledge/seen/** linguist-generated gitlab-generated
`

// firstFiles are the paths of those that newRef returns.
var firstFiles = []string{"README.md", ".gitattributes", format.VersionFile}

// newRef returns the files of a ref that holds no knowledge yet.
func newRef() map[string][]byte {
	return map[string][]byte{"README.md": branchReadme, ".gitattributes": []byte(branchAttributes), format.VersionFile: fmt.Appendf(nil, "%d\n", format.Version)}
}

// tidy adds the upkeep that falls to every writer: the first files of a new
// ref, ids and markers for what people wrote, and dropping spare variants.
func (c *Change) tidy() error {
	if c.Tip == "" {
		maps.Copy(c.writes, newRef())
	}
	for id, files := range c.findings {
		if _, marked := c.markers[id]; !marked && readable(files) {
			f, err := c.Finding(id)
			if err != nil {
				return err
			}
			c.mark(id, f.Marker())
		}
		if err := c.giveID(files[0]); err != nil {
			return err
		}
		c.dropSpares(files)
	}
	for id, files := range c.sessions {
		c.mark(id, "")
		c.dropSpares(files)
	}
	for id := range c.deleted {
		c.mark(id, "")
	}
	return c.strikeRejected()
}

// giveID writes its id into a hand-written finding that has none, as the id
// would otherwise change with the next edit.
func (c *Change) giveID(f file) error {
	nameless := c.strays[f.path] != "" && format.PathID(f.path) == ""
	usable := f.Error == "" && !c.deletes[f.path]
	if !nameless || !usable {
		return nil
	}
	data, err := c.read(f)
	if err != nil {
		return err
	}
	path, data, ok := format.WithID(f.path, data, f.ID)
	taken := slices.ContainsFunc(c.findings[f.ID], func(other file) bool { return other.path == path })
	if ok && !taken {
		c.writes[path] = data
		c.deletes[f.path] = true
	}
	return nil
}

func (c *Change) dropSpares(files []file) {
	if len(files) == 1 {
		return
	}
	kept := state{files: files}.withoutSpares()
	for _, f := range files {
		if _, rewritten := c.writes[f.path]; !rewritten && !slices.ContainsFunc(kept, func(k file) bool { return k.path == f.path }) {
			c.deletes[f.path] = true
		}
	}
}
