package gitstore

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Change collects the edits of one commit, on top of its Catalog.
type Change struct {
	*Catalog
	Message string

	writes  map[string][]byte
	deletes map[string]bool
}

// Empty reports whether the change would leave the ref as it is.
func (c *Change) Empty() bool { return len(c.writes)+len(c.deletes) == 0 }

// AddFinding writes a new finding and its marker.
func (c *Change) AddFinding(f *format.Finding) error {
	path, data, err := f.Encode()
	if err != nil {
		return fmt.Errorf("encode finding %s: %w", f.ID, err)
	}
	c.writes[path] = data
	c.mark(f.ID, f.Marker())
	return nil
}

// PutSession writes a session record in place of any earlier ones, and reports
// whether that changed anything.
func (c *Change) PutSession(s *format.Session) (changed bool, err error) {
	id := format.SessionID(s.Name)
	var previous []byte
	if readable(c.sessions[id]) {
		if previous, err = c.read(c.sessions[id][0]); err != nil {
			return false, err
		}
	}
	path, data, err := s.Encode(previous)
	if err != nil {
		return false, fmt.Errorf("encode session %s: %w", s.Name, err)
	}
	if slices.Equal(data, previous) {
		return false, nil
	}
	for _, f := range c.sessions[id] {
		if f.Error == "" && f.path != path {
			c.deletes[f.path] = true
		}
	}
	c.writes[path] = data
	c.mark(id, "")
	return true, nil
}

// Forget rejects a finding: its files go and its marker stays. Its current
// wording is marked too, so that it cannot return as a statement.
func (c *Change) Forget(id format.ID) {
	if f, err := c.Finding(id); err == nil { // an unreadable one has no wording
		c.mark(id, f.Marker())
		c.mark(format.ContentID(f.Content), format.NewSketch(f.Content))
	}
	c.mark(id, "")
	for _, f := range c.findings[id] {
		c.deletes[f.path] = true
	}
}

// mark writes a marker unless there is one: a marker never changes.
func (c *Change) mark(id format.ID, content format.Sketch) {
	_, present := c.markers[id]
	if _, written := c.writes[format.MarkerPath(id)]; !present && !written {
		c.writes[format.MarkerPath(id)] = []byte(content)
	}
}

//go:embed branch_readme.md
var branchReadme []byte

const branchAttributes = `* -text
.knowledge/sessions/** linguist-generated gitlab-generated
.knowledge/seen/** linguist-generated gitlab-generated
`

// tidy adds the upkeep that falls to every writer: the first files of a new
// ref, ids and markers for what people wrote, and dropping spare variants.
func (c *Change) tidy() error {
	if c.Tip == "" {
		c.writes["README.md"] = branchReadme
		c.writes[".gitattributes"] = []byte(branchAttributes)
		c.writes[format.VersionFile] = fmt.Appendf(nil, "%d\n", format.Version)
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
	for id := range c.cache.Deleted {
		c.mark(id, "")
	}
	return nil
}

// giveID writes its id into a hand-written finding that has none, as the id
// would otherwise change with the next edit.
func (c *Change) giveID(f file) error {
	if f.Error != "" || c.deletes[f.path] || format.PathID(f.path) != "" {
		return nil
	}
	data, err := c.read(f)
	if err != nil {
		return err
	}
	path, data, ok := format.WithID(f.path, data, f.ID)
	taken := slices.ContainsFunc(c.findings[f.ID], func(other file) bool { return other.path == path })
	if ok && !taken {
		c.writes[path], c.deletes[f.path] = data, true
	}
	return nil
}

// dropSpares never drops what a person wrote or what we cannot read.
func (c *Change) dropSpares(files []file) {
	for _, f := range files[1:] {
		if _, rewritten := c.writes[f.path]; !rewritten && !f.Edited && f.Error == "" {
			c.deletes[f.path] = true
		}
	}
}
