package gitstore

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// The trash keeps forgotten files on this machine, outside git, so that
// forgetting can be undone although no commit may hold their text.
type trash struct {
	Items map[format.ID]trashed
	Batch int // counts the times that something was forgotten here

	dir     local.Dir
	changed bool
}

type trashed struct {
	Files   map[string][]byte
	Session string // its name, if it is one
	Batch   int    // 0 if it was rejected elsewhere
	Order   int
	Lessons map[format.ID]lesson // the findings that went or changed with a session
}

// A lesson is a finding as it was before its session was forgotten.
type lesson struct {
	Files    map[string][]byte
	Rejected bool
}

const trashFile, trashVersion, trashSize = "forgotten", 1, 1000

func openTrash(s *Store) *trash {
	t, _ := local.Load[trash](local.Of(s.repo), trashFile, trashVersion)
	t.dir = local.Of(s.repo)
	if t.Items == nil {
		t.Items = map[format.ID]trashed{}
	}
	return &t
}

func (t *trash) add(c *Catalog, id format.ID, batch int) error {
	return t.addFiles(c, id, slices.Concat(c.findings[id], c.record(id)), batch)
}

func (t *trash) addFiles(c *Catalog, id format.ID, files []file, batch int) error {
	item := trashed{Files: map[string][]byte{}, Batch: batch}
	for _, other := range t.Items {
		item.Order = max(item.Order, other.Order+1)
	}
	for _, f := range (state{files: files}).withoutSpares() {
		data, err := c.read(f)
		if errors.Is(err, format.ErrTooLarge) || !f.regular() {
			continue
		}
		item.Files[f.path] = data
		if err != nil {
			return err
		}
		if f.Session != nil {
			item.Session = f.Session.Name
		}
	}
	if len(item.Files) > 0 {
		t.Items[id] = item
		t.changed = true
	}
	return nil
}

// addLesson saves a finding with a session that was just added.
func (t *trash) addLesson(c *Catalog, session, id format.ID, rejected bool) error {
	path, data, err := c.File(id)
	item := t.Items[session]
	if item.Lessons == nil {
		item.Lessons = map[format.ID]lesson{}
	}
	item.Lessons[id] = lesson{map[string][]byte{path: data}, rejected}
	t.Items[session] = item
	return err
}

func (t *trash) remove(id format.ID) {
	delete(t.Items, id)
	t.changed = true
}

func (t *trash) save() error {
	if !t.changed {
		return nil
	}
	oldestFirst := slices.SortedFunc(maps.Keys(t.Items), func(a, b format.ID) int { return cmp.Compare(t.Items[a].Order, t.Items[b].Order) })
	for _, id := range oldestFirst[:max(0, len(oldestFirst)-trashSize)] {
		t.remove(id)
	}
	return t.dir.Save(trashFile, trashVersion, t)
}

// putBack writes the files of something that was forgotten.
func (c *Change) putBack(id format.ID, item trashed) error {
	for path, data := range item.Files {
		if err := c.putBackFile(id, path, data); err != nil {
			return err
		}
	}
	return c.putBackLessons(item.Lessons)
}

func (c *Change) putBackFile(id format.ID, path string, data []byte) error {
	if record, err := format.DecodeSession(data); err == nil && !isFinding(path) {
		_, err := c.PutSession(record) // it may be from before words were kept back
		return err
	}
	c.writes[path] = data
	marker := format.MarkerPath(id)
	shared, err := c.knownElsewhere(marker)
	// Its marker was emptied if it was never shared, and is to serve the team after all.
	if f, unreadable := format.DecodeFinding(path, data); unreadable == nil && !shared && f.ClaimID() == id {
		c.writes[marker] = []byte(f.Marker())
	}
	c.mark(id, "")
	return err
}
