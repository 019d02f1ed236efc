package gitstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// Catalog is what the ref holds at one commit: every id, and enough of every
// session record to count sources. Whole files are read on demand.
type Catalog struct {
	Tip      string    // "" if there is no ref yet
	Problems []Problem // files that cannot be read; they count as present

	store    *Store
	findings map[format.ID][]file // the file that readers see comes first
	sessions map[format.ID][]file
	markers  map[format.ID]plumbing.Hash
	strays   map[string]format.ID // the ids of the files whose paths do not tell them
	problems map[string]string    // by path
	batches  map[string][]file    // their records, by path
	filed    []*format.Session    // those that readers see of the sessions with files; sorted by derive
	journal  journal
	deleted  map[format.ID]bool // ids whose files were deleted in Tip's history

	batched  map[format.ID][]file // the readable records in batches, whether or not they count
	records  []*format.Session    // all the sessions that readers see, oldest first
	replaced map[format.ID]bool
	disputes map[format.ID][]format.ID
	sketches map[plumbing.Hash]format.Sketch // the markers read so far
	wordings map[format.Sketch][]format.ID   // see [Catalog.worded]

	approvals format.Approvals // nil until they are wanted

	// What the archive has beyond the ref; nil until it is wanted.
	names           map[string]archive.Names
	privateSketches map[format.ID]format.Sketch
}

// Problem is a file on the ref that cannot be read.
type Problem struct {
	Path  string `json:"path"`
	Error string `json:"error"`
}

type file struct {
	summary
	entry
	path string
	part format.Part // its place, if it is a record in a batch
}

// summary is the cached part of a file.
type summary struct {
	ID          format.ID
	Key         format.Key
	Edited      bool
	Wording     format.Sketch
	Supersedes  []format.ID
	Contradicts []format.ID
	Session     *format.Session // without its texts
	Excerpted   bool            // it has some
	Error       string
}

func isFinding(path string) bool { return strings.HasPrefix(path, format.FindingsDir+"/") }

func isRecord(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	inFolder := isFinding(path) || strings.HasPrefix(path, format.SessionsDir+"/")
	isYAML := extension == ".yaml" || extension == ".yml"
	return inFolder && isYAML
}

// Catalog reads the ref, after a [Store.Refresh]. Only files that changed since
// the last call, in any process, are looked at.
func (s *Store) Catalog(ctx context.Context) (*Catalog, error) {
	s.Refresh(ctx)
	return s.current(ctx)
}

// current is [Store.Catalog] for those who hold the ref's lock.
func (s *Store) current(ctx context.Context) (*Catalog, error) {
	tip, err := s.Tip()
	if err != nil {
		return nil, err
	}
	var c *Catalog
	switch {
	case s.catalog == nil:
		c = s.loadCatalog()
	case s.catalog.Tip == tip:
		return s.catalog, nil
	default:
		c = s.catalog.clone() // a caller may still hold it
	}
	if c.Tip != tip {
		if c, err = c.advance(ctx, tip); err != nil {
			return nil, fmt.Errorf("read %s: %w", s.ref, err)
		}
		c.save()
	}
	c.derive()
	s.catalog = c
	return c, nil
}

func (s *Store) emptyCatalog() *Catalog {
	return &Catalog{store: s, findings: map[format.ID][]file{}, sessions: map[format.ID][]file{},
		markers: map[format.ID]plumbing.Hash{}, strays: map[string]format.ID{}, problems: map[string]string{}, batches: map[string][]file{}}
}

func (c *Catalog) clone() *Catalog {
	return &Catalog{Tip: c.Tip, store: c.store, findings: maps.Clone(c.findings), sessions: maps.Clone(c.sessions),
		markers: maps.Clone(c.markers), strays: maps.Clone(c.strays), problems: maps.Clone(c.problems), deleted: c.deleted,
		batches: maps.Clone(c.batches), filed: slices.Clone(c.filed), journal: journal{c.journal.since, slices.Clip(c.journal.files)}}
}

// advance returns the catalog of another commit, and uses c up.
func (c *Catalog) advance(ctx context.Context, tip string) (*Catalog, error) {
	next := c
	apply := func(change pathChange) (err error) {
		if format.IsBatch(change.path) {
			return next.putBatch(change.path, change.to)
		}
		f := file{entry: change.to, path: change.path}
		if f.exists() && isRecord(f.path) {
			f, err = c.describe(f.path, f.entry)
		}
		next.put(f)
		if next.journal.since != "" {
			next.journal.files = append(next.journal.files, f)
		}
		return err
	}
	err := c.store.walkChanges(c.Tip, tip, apply)
	if err != nil && c.Tip != "" { // git may have pruned that commit
		next = c.store.emptyCatalog()
		err = c.store.walkChanges("", tip, apply)
	}
	if err == nil {
		next.deleted, err = c.deletedUpTo(ctx, tip)
	}
	next.Tip = tip
	return next, err
}

// put makes f what the catalog has at its path; without an entry, nothing.
func (c *Catalog) put(f file) {
	if id := markedBy(f.path); id != "" {
		c.markers[id] = f.blob
		if !f.exists() {
			delete(c.markers, id) // if it had a twin in another folder, the log still shows it as seen
		}
		return
	}
	group := c.group(f.path)
	named := format.PathID(f.path)
	old := cmp.Or(c.strays[f.path], named)
	c.setFiles(group, old, slices.DeleteFunc(slices.Clone(group[old]), func(other file) bool { return other.path == f.path }))
	delete(c.strays, f.path)
	delete(c.problems, f.path)
	switch name := f.path[strings.LastIndexByte(f.path, '/')+1:]; {
	case !f.exists():
	case isRecord(f.path):
		if f.Error != "" {
			c.problems[f.path] = f.Error
		}
		if f.ID != named {
			c.strays[f.path] = f.ID
		}
		if f.ID != "" {
			c.setFiles(group, f.ID, append(slices.Clip(group[f.ID]), f))
		}
	case isFinding(f.path) && !strings.HasPrefix(name, ".") && name != "README.md":
		c.problems[f.path] = "its name does not end in .yaml"
	}
}

// setFiles replaces the files of an id. An earlier catalog may share the old list.
func (c *Catalog) setFiles(group map[format.ID][]file, id format.ID, files []file) {
	if old := group[id]; old != nil && old[0].Session != nil {
		c.filed = slices.DeleteFunc(c.filed, func(s *format.Session) bool { return s == old[0].Session })
	}
	if len(files) == 0 {
		delete(group, id)
		return
	}
	rank(files)
	group[id] = files
	if files[0].Session != nil {
		c.filed = append(c.filed, files[0].Session)
	}
}

func (c *Catalog) group(path string) map[format.ID][]file {
	if isFinding(path) {
		return c.findings
	}
	return c.sessions
}

func (c *Catalog) describe(path string, at entry) (file, error) {
	f := file{summary: summary{ID: format.PathID(path)}, entry: at, path: path}
	if !at.regular() {
		f.Error = "not a regular file"
		return f, nil
	}
	for _, known := range c.group(path)[cmp.Or(c.strays[path], f.ID)] {
		if known.path == path && known.entry == at {
			return known, nil
		}
	}
	data, err := c.read(f)
	if errors.Is(err, format.ErrTooLarge) {
		f.Error = err.Error()
		return f, nil
	}
	if err != nil {
		return f, err
	}
	if err := f.parse(data, c.store); err != nil {
		f.Error = redact.String(err.Error())
	}
	return f, nil
}

func (f *file) parse(data []byte, store *Store) error {
	if isFinding(f.path) {
		finding, err := format.DecodeFinding(f.path, data)
		if err == nil {
			f.summary = summary{ID: finding.ID, Key: finding.Key, Edited: format.EditedFinding(f.path, data, finding),
				Wording: format.NewSketch(finding.Content), Supersedes: slices.Clone(finding.Supersedes), Contradicts: slices.Clone(finding.Contradicts)}
			store.unclaimed.keep(f, len(data), finding)
		}
		return err
	}
	session, err := store.decoded.decode(data)
	if err == nil {
		excerpted := session.HasExcerpts()
		session.DropExcerpts()
		session.Tools = nil
		f.summary = summary{ID: format.SessionID(session.Name), Session: session, Excerpted: excerpted, Edited: format.Edited(f.path, data)}
	}
	return err
}

func (c *Catalog) read(f file) ([]byte, error) {
	if f.batched() {
		data, err := c.readBatch(f.path, f.entry)
		if err != nil {
			return nil, err
		}
		return f.part.Of(data), nil
	}
	obj, err := c.store.objects.read(c.store.objects.name(f.blob), format.MaxSessionSize)
	switch {
	case errors.Is(err, plumbing.ErrObjectNotFound):
		return nil, incomplete(f.path)
	case err == nil && obj.size > format.MaxSessionSize:
		return nil, fmt.Errorf("%w: %d bytes", format.ErrTooLarge, obj.size)
	}
	return obj.data, err
}

// rank orders the files of one id: a readable one, then one that a person
// edited or the record that reaches furthest, then by name.
func rank(files []file) {
	worth := func(f file) (n int64) {
		switch {
		case f.Error != "":
			return -1 << 60
		case f.Session != nil:
			return f.Session.Ended.Unix()
		case f.Edited:
			return 1
		}
		return 0
	}
	slices.SortFunc(files, func(a, b file) int { return cmp.Or(cmp.Compare(worth(b), worth(a)), cmp.Compare(a.path, b.path)) })
}

// derive works out what is not cached.
func (c *Catalog) derive() {
	slices.SortStableFunc(c.filed, format.CompareSessions) // quick, as they are nearly in order
	c.deriveBatched()
	c.approvals = nil
	c.replaced = map[format.ID]bool{}
	c.disputes = map[format.ID][]format.ID{}
	c.wordings = nil
	c.sketches = map[plumbing.Hash]format.Sketch{}
	for _, files := range c.findings {
		for _, id := range files[0].Supersedes {
			c.replaced[id] = c.replaced[id] || id != files[0].ID
		}
		for _, id := range files[0].Contradicts {
			c.disputes[id] = append(c.disputes[id], files[0].ID)
			c.disputes[files[0].ID] = append(c.disputes[files[0].ID], id)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(c.problems)) {
		c.Problems = append(c.Problems, Problem{path, c.problems[path]})
	}
}

// deletedUpTo finds the ids that are known only from the log of a commit,
// reading just the commits since the catalog's if that is an ancestor.
func (c *Catalog) deletedUpTo(ctx context.Context, tip string) (map[format.ID]bool, error) {
	if tip == "" {
		return nil, nil
	}
	deleted := map[format.ID]bool{}
	since := ""
	if c.Tip != "" && c.store.isAncestor(ctx, c.Tip, tip) {
		maps.Copy(deleted, c.deleted)
		since = c.Tip
	}
	return deleted, c.store.addDeleted(ctx, deleted, since, tip)
}

// addDeleted adds the ids whose files were deleted after one commit, up to another.
func (s *Store) addDeleted(ctx context.Context, deleted map[format.ID]bool, since, until string) error {
	args := []string{"-c", "log.diffMerges=separate", "log", "-m", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature", "--diff-filter=D", notFirst}
	out, err := s.repo.Run(ctx, append(args, between(since, until)...)...)
	for _, path := range git.SplitNUL(out) {
		id := format.PathID(path)
		if id != "" && (isRecord(path) || strings.HasPrefix(path, format.SeenDir+"/")) {
			deleted[id] = true
		}
	}
	return err
}
