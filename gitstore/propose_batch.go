package gitstore

import (
	"maps"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// mostFiled is how many new records a proposal may hold as files, of which each takes two with its marker.
const mostFiled = 10

// batchRecords moves the new records in want that hold no words into a batch, so
// that their files do not bury the findings. reviewed is the open proposal, or nil.
func (r *rebasing) batchRecords(want, reviewed *view) error {
	open := r.openBatches(want)
	fresh := r.wordless(want)
	if len(open) == 0 && len(fresh) <= mostFiled {
		return want.err
	}
	records := map[format.ID][]byte{}
	for _, path := range open {
		for id, f := range want.batch(path, want.entry(path)) {
			if !r.theirs.covers(id, state{files: []file{f}}) {
				records[id] = want.content(f)
			}
		}
	}
	outdated := map[string]entry{} // the remote's batches with an earlier record of one of these sessions
	for _, id := range fresh {
		if reviewed != nil && reviewed.state(id).seen { // history would show its file as deleted, which rejects it
			continue
		}
		if own := want.state(id); !want.covers(id, own) {
			records[id] = want.content(own.files[0])
		}
		want.unfile(id)
	}
	for _, path := range open {
		want.set(path, entry{})
	}
	maps.DeleteFunc(records, func(id format.ID, _ []byte) bool { return want.state(id).seen })
	var inOrder [][]byte
	for _, id := range slices.Sorted(maps.Keys(records)) {
		inOrder = append(inOrder, records[id])
		for _, f := range want.inBatches(id) {
			outdated[f.path] = f.entry
		}
	}
	writes := format.NewBatches(inOrder)
	for path, at := range outdated {
		members, err := want.catalog.members(path, at)
		want.check(err)
		rest, err := want.catalog.without(members, func(id format.ID) bool { return records[id] != nil })
		want.check(err)
		want.set(path, entry{})
		if len(rest) > 0 {
			writes[path] = format.JoinBatch(rest)
		}
	}
	return want.setContents(r.theirs.commit, writes)
}

// openBatches returns the paths of the batches that want has from an earlier proposal.
func (r *rebasing) openBatches(want *view) (paths []string) {
	for _, c := range r.theirs.changesTo(want) {
		if format.IsBatch(c.path) && !c.from.exists() {
			paths = append(paths, c.path)
		}
	}
	return paths
}

// wordless returns the sessions that want gives their first file, with nothing in it for a reviewer to read.
func (r *rebasing) wordless(want *view) []format.ID {
	ids, _ := want.sort(r.theirs.changesTo(want))
	return slices.DeleteFunc(ids, func(id format.ID) bool {
		own := want.state(id)
		asMined := len(own.files) == 1 && own.files[0].Session != nil && !own.files[0].Edited
		if !asMined || r.theirs.state(id).seen {
			return true
		}
		record := load(want.scene, own, want.catalog.decodeRecord)
		return record == nil || record.HasExcerpts() || !format.FitsBatch(want.content(own.files[0]))
	})
}

// setContents gives the view files that git does not have yet, by way of a commit on parent.
func (v *view) setContents(parent string, files map[string][]byte) error {
	if len(files) == 0 || v.err != nil {
		return v.err
	}
	commit, err := v.store.write(v.ctx, parent, draft{writes: files})
	if err != nil {
		return err
	}
	written := v.at(commit)
	for path := range files {
		v.set(path, written.entry(path))
	}
	return v.err
}
