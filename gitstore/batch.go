package gitstore

import (
	"bytes"
	"errors"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// Batches lie beneath the files and markers that are merged by id: a record in
// one counts only while its session has neither. So a session is updated by
// writing its file, and rejected by writing its marker, as any other is.
// To a merge, a batch is one more file.

// batched reports whether f is a record in a batch. Its path and entry are then the batch's.
func (f file) batched() bool { return f.part.End > 0 }

// lastBatch spares reading a batch again for each of its records.
type lastBatch struct {
	blob plumbing.Hash
	data []byte
}

func (c *Catalog) readBatch(path string, at entry) ([]byte, error) {
	if last := c.store.lastBatch; last.blob == at.blob {
		return last.data, nil
	}
	data, err := c.read(file{path: path, entry: at})
	if err == nil {
		c.store.lastBatch = lastBatch{at.blob, data}
	}
	return data, err
}

// members returns the records of a batch, or nothing if the file is none. Those that cannot be read have an Error.
func (c *Catalog) members(path string, at entry) ([]file, error) {
	if !at.regular() || !format.IsBatch(path) {
		return nil, nil
	}
	if known := c.batches[path]; len(known) > 0 && known[0].entry == at {
		return known, nil
	}
	data, err := c.readBatch(path, at)
	if errors.Is(err, format.ErrTooLarge) {
		return []file{{summary: summary{Error: err.Error()}, entry: at, path: path}}, nil
	}
	var members []file
	for _, part := range format.SplitBatch(data) {
		f := file{entry: at, path: path, part: part}
		if err := f.parse(part.Of(data), c.store); err != nil {
			f.Error = redact.String(err.Error())
		}
		f.Edited = false // a batch's name says nothing of one record
		members = append(members, f)
	}
	return members, err
}

// putBatch makes the catalog's batch at a path the given one.
func (c *Catalog) putBatch(path string, at entry) error {
	members, err := c.members(path, at)
	delete(c.batches, path)
	delete(c.problems, path)
	if len(members) > 0 {
		c.batches[path] = members
	}
	for _, f := range members {
		if f.Error != "" {
			c.problems[path] = f.Error
		}
	}
	c.journal = journal{} // it has no place for batches
	return err
}

// deriveBatched finds each session's records in the batches, and adds those that count to the ones that readers see.
func (c *Catalog) deriveBatched() {
	c.batched = map[format.ID][]file{}
	for _, members := range c.batches {
		for _, f := range members {
			if f.Session != nil {
				c.batched[f.ID] = append(c.batched[f.ID], f)
			}
		}
	}
	c.records = c.filed
	if len(c.batched) == 0 {
		return
	}
	c.records = slices.Clone(c.filed)
	for id, files := range c.batched {
		rank(files)
		if seen := c.record(id); len(seen) > 0 && seen[0].batched() {
			c.records = append(c.records, seen[0].Session)
		}
	}
	slices.SortFunc(c.records, format.CompareSessions)
}

// record returns the files of a session, or else its records in batches. The one that readers see comes first.
func (c *Catalog) record(id format.ID) []file {
	if files := c.sessions[id]; len(files) > 0 {
		return files
	}
	if _, marked := c.markers[id]; marked || c.deleted[id] {
		return nil
	}
	return c.batched[id]
}

// without returns the records of a batch but for some sessions'.
func (c *Catalog) without(members []file, gone func(format.ID) bool) (records [][]byte, err error) {
	for _, f := range members {
		if gone(f.ID) {
			continue
		}
		data, err := c.read(f)
		if err != nil {
			return nil, err
		}
		records = append(records, data)
	}
	return records, nil
}

// strikeRejected takes rejected sessions out of the batches.
func (c *Change) strikeRejected() error {
	gone := func(id format.ID) bool { return c.Rejected(id) || c.forgotten[id] && c.putAt[id] == "" }
	for path, members := range c.batches {
		if !slices.ContainsFunc(members, func(f file) bool { return gone(f.ID) }) {
			continue
		}
		switch records, err := c.without(members, gone); {
		case err != nil:
			return err
		case len(records) == 0:
			c.deletes[path] = true
		default:
			c.writes[path] = format.JoinBatch(records)
		}
	}
	return nil
}

// batchedIn returns the readable records on both sides of a change, if it is to a batch.
func (c *Catalog) batchedIn(change pathChange) ([]file, error) {
	before, errBefore := c.members(change.path, change.from)
	after, errAfter := c.members(change.path, change.to)
	return slices.DeleteFunc(slices.Concat(before, after), func(f file) bool { return f.Session == nil }), errors.Join(errBefore, errAfter)
}

// batch returns the readable records of a batch, by id.
func (sc *scene) batch(path string, at entry) map[format.ID]file {
	key := pathChange{path: path, to: at}
	if sc.batches[key] == nil {
		members, err := sc.catalog.batchedIn(key)
		sc.check(err)
		sc.batches[key] = map[format.ID]file{}
		for _, f := range members {
			sc.batches[key][f.ID] = f
		}
	}
	return sc.batches[key]
}

// inBatches returns a session's records in the view's batches, the best first.
func (v *view) inBatches(id format.ID) []file {
	files := slices.DeleteFunc(slices.Clone(v.catalog.batched[id]), func(f file) bool { return v.batchPaths[f.path] })
	for path := range v.batchPaths {
		if f, ok := v.batch(path, v.over[path])[id]; ok {
			files = append(files, f)
		}
	}
	rank(files)
	return files
}

// asRead is [view.state] as readers see it, with what the batches hold. It is not for [view.put].
func (v *view) asRead(id format.ID) state {
	if own := v.state(id); own.seen {
		return own
	}
	files := v.inBatches(id)
	return state{files, len(files) > 0}
}

// idsRead returns the ids that changes bear on, those in batches too.
func (sc *scene) idsRead(changes []pathChange) []format.ID {
	ids, _ := sc.sort(changes)
	for _, c := range changes {
		if format.IsBatch(c.path) {
			ids = slices.AppendSeq(ids, maps.Keys(sc.batch(c.path, c.from)))
			ids = slices.AppendSeq(ids, maps.Keys(sc.batch(c.path, c.to)))
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (sc *scene) content(f file) []byte {
	data, err := sc.catalog.read(f)
	sc.check(err)
	return data
}

// moved reports whether two states differ only in where one record lies: in which batch, or in a file.
func (sc *scene) moved(a, b state) bool {
	if !readable(a.files) || !readable(b.files) || !a.files[0].batched() && !b.files[0].batched() {
		return false
	}
	return bytes.Equal(sc.content(a.files[0]), sc.content(b.files[0]))
}

// covers reports whether the view's batches hold all that a session's file does.
func (v *view) covers(id format.ID, own state) bool {
	files := v.inBatches(id)
	if len(files) == 0 || !readable(own.files) {
		return false
	}
	return files[0].Session.Ended.After(own.files[0].Session.Ended) || v.moved(own, state{files: files})
}

// unfile takes a session's file and marker out of the view, which leaves it to the batches.
func (v *view) unfile(id format.ID) {
	v.put(id, state{})
	v.set(format.MarkerPath(id), entry{})
}
