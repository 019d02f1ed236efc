package gitstore

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Has reports whether a finding or a session record with this id is present.
func (c *Catalog) Has(id format.ID) bool { return len(c.findings[id]) > 0 || len(c.record(id)) > 0 }

// Rejected reports whether id was once written and is now absent.
func (c *Catalog) Rejected(id format.ID) bool {
	_, marked := c.markers[id]
	return (marked || c.deleted[id]) && !c.Has(id)
}

// Superseded reports whether a present finding replaces the one with this id.
func (c *Catalog) Superseded(id format.ID) bool { return c.replaced[id] }

// Contradictions returns the current findings that contradict the one with
// this id, or that it contradicts, sorted.
func (c *Catalog) Contradictions(id format.ID) []format.ID {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(c.disputes[id]))), func(other format.ID) bool {
		return other == id || !c.Has(other) || c.Superseded(other)
	})
}

func readable(files []file) bool { return len(files) > 0 && files[0].Error == "" }

// Findings returns the ids of the readable findings, sorted.
func (c *Catalog) Findings() []format.ID {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.findings)), func(id format.ID) bool { return !readable(c.findings[id]) })
}

// Key returns the key of a present finding, or "" if it has none.
func (c *Catalog) Key(id format.ID) format.Key {
	if !readable(c.findings[id]) {
		return ""
	}
	return c.findings[id][0].Key
}

// unreadableError is an [ErrNotFound] that says what is wrong with the file.
type unreadableError struct{ path, reason string }

func (e unreadableError) Error() string { return e.path + ": " + e.reason }
func (unreadableError) Unwrap() error   { return ErrNotFound }

// Finding reads a finding. The error wraps [ErrNotFound] if it is absent or unreadable.
func (c *Catalog) Finding(id format.ID) (*format.Finding, error) {
	files := c.findings[id]
	if len(files) == 0 {
		return nil, fmt.Errorf("%w: %s", ErrNotFound, id)
	}
	if !readable(files) {
		return nil, hint.With(unreadableError{files[0].path, files[0].Error}, "mend it with `git knowledge edit %.8s`, or run `git knowledge forget %.8[1]s`", id)
	}
	if f := c.store.unclaimed.take(&files[0]); f != nil {
		return f, nil
	}
	data, err := c.read(files[0])
	if err != nil {
		return nil, err
	}
	return format.DecodeFinding(files[0].path, data)
}

// Sessions returns the session records without their task, tools and slices,
// oldest first. They must not be changed.
func (c *Catalog) Sessions() []*format.Session {
	sessions := slices.Clone(c.records)
	for i, s := range sessions {
		sessions[i] = c.withNames(s)
	}
	return sessions
}

// Records is [Catalog.Sessions] without the branches and files that only this clone knows of, and far cheaper.
func (c *Catalog) Records() []*format.Session { return slices.Clone(c.records) }

// Ended returns how far the record of a session reaches, or false if it is absent or unreadable.
func (c *Catalog) Ended(name string) (time.Time, bool) {
	files := c.record(format.SessionID(name))
	if !readable(files) {
		return time.Time{}, false
	}
	return files[0].Session.Ended, true
}

// Session reads a whole session record. It returns nil if that is absent or unreadable.
func (c *Catalog) Session(name string) (*format.Session, error) {
	files := c.record(format.SessionID(name))
	if !readable(files) {
		return nil, nil
	}
	data, err := c.read(files[0])
	if err != nil {
		return nil, err
	}
	s, err := c.store.decoded.decode(data)
	if err != nil {
		return nil, err
	}
	return c.withNames(s), nil
}

// Excerpted is like [Catalog.Session], but does not read a record that has no task or slices.
func (c *Catalog) Excerpted(name string) (*format.Session, error) {
	if files := c.record(format.SessionID(name)); !readable(files) || !files[0].Excerpted {
		return nil, nil
	}
	return c.Session(name)
}

// Resolve returns the id of the finding that starts with prefix. The error
// wraps [ErrNotFound] if none does, and lists the candidates if several do.
func (c *Catalog) Resolve(prefix string) (format.ID, error) {
	starts := func(id format.ID) bool { return prefix != "" && strings.HasPrefix(string(id), strings.ToLower(prefix)) }
	var found []format.ID
	for id := range c.findings {
		if starts(id) {
			found = append(found, id)
		}
	}
	slices.Sort(found)
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return "", hint.With(fmt.Errorf("%q starts %d ids, such as %s", prefix, len(found), found[:min(len(found), 4)]),
			"give more digits")
	}
	if id := c.rejectedAs(prefix); id != "" {
		return "", hint.With(fmt.Errorf("%w: %s was forgotten", ErrNotFound, id), "`git knowledge forget --undo %.8s` brings it back", id)
	}
	return "", hint.With(fmt.Errorf("%w: %q", ErrNotFound, prefix), "`git knowledge list` shows the ids")
}

// rejectedAs returns the rejected id that starts with prefix, or that of the
// rejected session which it names in full, or "".
func (c *Catalog) rejectedAs(prefix string) format.ID {
	if id := format.SessionID(prefix); c.Rejected(id) {
		return id
	}
	const shortest = 4
	for id := range c.markers {
		if len(prefix) >= shortest && strings.HasPrefix(string(id), strings.ToLower(prefix)) && c.Rejected(id) {
			return id
		}
	}
	return ""
}

// Identify returns the id under which a statement is known: that of a finding
// which says or once said much the same, or else of a rejected one that did, or
// else the statement's own.
func (c *Catalog) Identify(content string) (format.ID, error) {
	own := format.ContentID(content)
	sketches := format.Sketches(content)
	if c.Has(own) {
		return own, nil
	}
	wordings, err := c.worded()
	if err != nil {
		return "", err
	}
	var alike []format.ID
	for _, sketch := range sketches {
		alike = append(alike, wordings[sketch.Bare()]...)
	}
	slices.Sort(alike)
	if i := slices.IndexFunc(alike, c.Has); i >= 0 {
		return alike[i], nil
	}
	return append(alike, own)[0], nil
}

// worded returns the ids of the findings and the markers, by their bare sketches.
func (c *Catalog) worded() (map[format.Sketch][]format.ID, error) {
	if c.wordings != nil {
		return c.wordings, nil
	}
	wordings := make(map[format.Sketch][]format.ID, len(c.findings))
	add := func(id format.ID, sketch format.Sketch) {
		if bare := sketch.Bare(); bare != "" {
			wordings[bare] = append(wordings[bare], id)
		}
	}
	for id, files := range c.findings {
		add(id, files[0].Wording)
	}
	const atOnce = 64
	for ids := range slices.Chunk(slices.Collect(maps.Keys(c.markers)), atOnce) {
		var unread []string
		for _, id := range ids {
			if _, read := c.sketches[c.markers[id]]; !read {
				unread = append(unread, c.store.objects.name(c.markers[id]))
			}
		}
		c.store.objects.readAhead(unread, format.MaxSessionSize)
		for _, id := range ids {
			sketch, err := c.sketch(id)
			if err != nil {
				return nil, err
			}
			add(id, sketch)
		}
	}
	c.wordings = wordings
	return wordings, nil
}

// sketch returns that of an id's marker, even if it was kept off the ref; or "" if it has none.
func (c *Catalog) sketch(id format.ID) (format.Sketch, error) {
	blob, marked := c.markers[id]
	if !marked {
		return "", nil
	}
	if c.privateSketches == nil {
		c.privateSketches = archive.Of(c.store.repo).Sketches()
	}
	sketch, err := c.sketchAt(format.MarkerPath(id), blob)
	return cmp.Or(sketch, c.privateSketches[id]), err
}

func (c *Catalog) sketchAt(path string, blob plumbing.Hash) (format.Sketch, error) {
	if _, ok := c.sketches[blob]; !ok { // most markers are one blob, the empty one
		data, err := c.read(file{path: path, entry: entry{blob: blob}})
		if err != nil && !errors.Is(err, format.ErrTooLarge) {
			return "", err
		}
		c.sketches[blob] = format.Sketch(data)
	}
	return c.sketches[blob], nil
}

// files returns the files of a finding or a session, the one that readers see first.
func (c *Catalog) files(id format.ID) []file { return slices.Concat(c.findings[id], c.sessions[id]) }
