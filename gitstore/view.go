package gitstore

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// A scene lets any commit be read as the catalog plus a difference, so that
// merging and comparing cost what changed, not what is stored. It keeps its
// first error; what it answered after that is worthless.
type scene struct {
	ctx     context.Context
	store   *Store
	catalog *Catalog
	root    *object.Tree
	parsed  map[pathChange]file               // by path and new entry
	batches map[pathChange]map[format.ID]file // likewise
	err     error
}

func newScene(ctx context.Context, catalog *Catalog) *scene {
	sc := &scene{ctx: ctx, store: catalog.store, catalog: catalog, parsed: map[pathChange]file{}, batches: map[pathChange]map[format.ID]file{}}
	sc.root, sc.err = sc.store.tree(catalog.Tip)
	if sc.err != nil {
		sc.root = &object.Tree{}
	}
	return sc
}

func (sc *scene) check(err error) {
	if sc.err == nil {
		sc.err = err
	}
}

// A view is the tree of a commit, or one in the making.
type view struct {
	*scene
	commit     string
	over       map[string]entry              // where it may differ from the catalog
	paths      map[format.ID]map[string]bool // of those, the files of each id
	batchPaths map[string]bool               // of those, the batches
	deleted    map[format.ID]bool            // ids that only its log shows as seen
}

// local returns a view of the catalog's own commit.
func (sc *scene) local() *view {
	return &view{scene: sc, commit: sc.catalog.Tip, over: map[string]entry{}, paths: map[format.ID]map[string]bool{}, batchPaths: map[string]bool{}}
}

// at returns a view of a commit; that of "" is empty.
func (sc *scene) at(commit string) *view {
	v := sc.local()
	changes, err := sc.store.compare(sc.ctx, v.commit, commit)
	sc.check(err)
	for change := range sc.store.readingAhead(changes) {
		v.set(change.path, change.to)
	}
	v.commit = commit
	return v
}

// clone returns a view of the same tree that can be changed apart from v.
func (v *view) clone() *view {
	other := v.local()
	for path, at := range v.over {
		other.set(path, at)
	}
	other.commit = v.commit
	other.deleted = v.deleted
	return other
}

func (sc *scene) describe(path string, at entry) file {
	key := pathChange{path: path, to: at}
	f, ok := sc.parsed[key]
	if !ok {
		var err error
		f, err = sc.catalog.describe(path, at)
		sc.check(err)
		sc.parsed[key] = f
	}
	return f
}

// owner returns the id of the finding or session that a file holds, or "".
func (sc *scene) owner(path string, at entry) format.ID {
	switch {
	case !at.exists() || !isRecord(path):
		return ""
	case !isFinding(path) && format.HasVariant(path): // spares parsing every old record
		return format.PathID(path)
	}
	return sc.describe(path, at).ID
}

// markedBy returns the id whose marker is at path, or "".
func markedBy(path string) format.ID {
	if id := format.ID(path[strings.LastIndexByte(path, '/')+1:]); strings.HasPrefix(path, format.SeenDir+"/") && id.Valid() {
		return id
	}
	return ""
}

func (v *view) set(path string, at entry) {
	v.over[path] = at
	if format.IsBatch(path) {
		v.batchPaths[path] = true
	}
	if id := v.owner(path, at); id != "" {
		if v.paths[id] == nil {
			v.paths[id] = map[string]bool{}
		}
		v.paths[id][path] = true
	}
}

func (v *view) entry(path string) entry {
	if at, ok := v.over[path]; ok {
		return at
	}
	found, err := v.root.FindEntry(path)
	if err != nil || found.Mode == filemode.Dir {
		if !errors.Is(err, object.ErrEntryNotFound) && !errors.Is(err, object.ErrDirectoryNotFound) && !errors.Is(err, errNotTree) {
			v.check(err)
		}
		return entry{}
	}
	return entryOf(found)
}

// state returns what the view holds of an id.
func (v *view) state(id format.ID) state {
	files := slices.DeleteFunc(v.catalog.files(id), func(f file) bool {
		_, differs := v.over[f.path]
		return differs
	})
	for path := range v.paths[id] {
		if at := v.over[path]; v.owner(path, at) == id {
			files = append(files, v.describe(path, at))
		}
	}
	rank(files)
	return state{files, len(files) > 0 || v.deleted[id] || v.entry(format.MarkerPath(id)).exists()}
}

// put makes the files of an id those of a state.
func (v *view) put(id format.ID, want state) {
	for _, f := range v.state(id).files {
		v.set(f.path, entry{})
	}
	for _, f := range want.files {
		v.set(f.path, f.entry)
	}
}

// changesTo returns the files in which another view differs, by path.
func (v *view) changesTo(other *view) (changes []pathChange) {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(v.over)), maps.Keys(other.over))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if from, to := v.entry(path), other.entry(path); from != to {
			changes = append(changes, pathChange{path, from, to})
		}
	}
	return changes
}

// sort divides changes into the ids that they bear on, and the paths that are
// no finding or session, markers among them.
func (sc *scene) sort(changes []pathChange) (ids []format.ID, others []string) {
	for _, c := range changes {
		from, to := sc.owner(c.path, c.from), sc.owner(c.path, c.to)
		ids = append(ids, from, to, markedBy(c.path))
		wasOther := c.from.exists() && from == ""
		isOther := c.to.exists() && to == ""
		if wasOther || isOther {
			others = append(others, c.path)
		}
	}
	slices.Sort(ids)
	slices.Sort(others)
	return slices.DeleteFunc(slices.Compact(ids), func(id format.ID) bool { return id == "" }), slices.Compact(others)
}

// draftTo returns a commit that leads from v to another view.
func (v *view) draftTo(other *view, message string) draft {
	d := draft{message: message, entries: map[string]entry{}}
	for _, change := range v.changesTo(other) {
		d.entries[change.path] = change.to
	}
	return d
}

// A state is what one tree holds of one finding or session.
type state struct {
	files []file // the one that readers see comes first
	seen  bool
}

func (s state) present() bool  { return len(s.files) > 0 }
func (s state) rejected() bool { return s.seen && !s.present() }

func (s state) equal(other state) bool {
	return s.seen == other.seen && slices.EqualFunc(s.files, other.files, func(a, b file) bool { return a.path == b.path && a.entry == b.entry })
}

// means reports whether two states differ at most in spares and in file names.
func (s state) means(other state) bool {
	return s.seen == other.seen && slices.EqualFunc(s.withoutSpares(), other.withoutSpares(), func(a, b file) bool { return a.blob == b.blob })
}

// withoutSpares never leaves out a finding that a person wrote, or what we cannot read.
func (s state) withoutSpares() (files []file) {
	for i, f := range s.files {
		handWritten := f.Edited && f.Session == nil
		if i == 0 || handWritten || f.Error != "" {
			files = append(files, f)
		}
	}
	return files
}
