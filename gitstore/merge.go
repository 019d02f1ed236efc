package gitstore

import (
	"maps"
	"reflect"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// resolve merges two states of one id that came from a third. Theirs is the
// side that more people have seen.
//
//   - What only one side changed stands.
//   - What theirs has never seen stays.
//   - A rejection on either side beats any other change.
//   - An edit beats mined text, and their edit beats ours.
//   - Of two records of a session, the one that holds more stands.
func resolve(base, ours, theirs state) state {
	ours.seen = ours.seen || base.seen // its marker may have been deleted with it
	switch {
	case !theirs.seen || theirs.equal(base):
		return ours
	case !ours.seen || ours.means(base):
		return theirs
	case ours.rejected():
		return ours
	case theirs.rejected():
		return theirs
	}
	mine, their := ours.files[0], theirs.files[0]
	fuller := func() bool { return mine.Session != nil && holdsMore(mine.Session, their.Session) }
	switch {
	case their.Error != "" && !slices.ContainsFunc(ours.files, func(f file) bool { return f.path == their.path }):
		return unite(ours, theirs)
	case their.Error != "" || their.Edited && !theirs.means(base):
		return theirs
	case theirs.means(base) || mine.Edited || fuller():
		// Their spares and outdated records go; what people wrote stays.
		theirs.files = slices.DeleteFunc(theirs.withoutSpares(), func(f file) bool {
			untouched := f.path == their.path && theirs.means(base)
			return f.Error == "" && (f.Session != nil || untouched)
		})
		return unite(ours, theirs)
	}
	return theirs
}

// unite returns the files of both states; of two at one path, ours.
func unite(ours, theirs state) state {
	files := slices.Clone(ours.files)
	for _, f := range theirs.files {
		if !slices.ContainsFunc(ours.files, func(mine file) bool { return mine.path == f.path }) {
			files = append(files, f)
		}
	}
	rank(files)
	return state{files, true}
}

func holdsMore(a, b *format.Session) bool {
	if b == nil || !a.Ended.Equal(b.Ended) {
		return b != nil && a.Ended.After(b.Ended)
	}
	return len(a.Commits)+len(a.Observed) > len(b.Commits)+len(b.Observed) || len(a.ModelRead) > 0 && len(b.ModelRead) == 0
}

// A merge carries the changes from base to ours over to theirs.
type merge struct {
	base, ours, theirs *view
	proposed           *view              // base with what we last proposed; nil if nothing
	landed             bool               // a proposal of ours was merged between base and theirs
	purge              *purge             // nil if theirs descends from base
	revived            map[format.ID]bool // what theirs has only through a stale proposal
}

// result returns theirs with our changes.
func (m merge) result() *view {
	changes := m.base.changesTo(m.ours)
	if m.proposed != nil {
		changes = append(changes, m.base.changesTo(m.proposed)...)
	}
	if m.purge != nil {
		changes = append(changes, m.base.changesTo(m.theirs)...)
	}
	ids, others := m.base.sort(changes)
	result := m.theirs.clone()
	for _, path := range others {
		result.set(path, resolvePath(path, m.base.entry(path), m.ours.entry(path), m.theirs.entry(path)))
	}
	for _, id := range slices.AppendSeq(ids, maps.Keys(m.revived)) {
		outcome := m.outcome(id)
		result.put(id, outcome)
		arrivedInBatch := !m.theirs.state(id).seen && result.covers(id, outcome)
		if !outcome.seen || arrivedInBatch {
			result.unfile(id)
		}
	}
	return result
}

// decided returns the state of an id in theirs, as people meant it.
func (m merge) decided(id format.ID) state {
	if m.revived[id] {
		return state{seen: true}
	}
	return m.theirs.state(id)
}

// outcome merges an id from the state from which both sides went on.
func (m merge) outcome(id format.ID) state {
	base, ours, theirs := m.base.state(id), m.ours.state(id), m.decided(id)
	// Unless our proposal was merged, a rejection is someone else's, and beats our undo.
	asProposed := m.proposed != nil && (theirs.present() || m.landed) && theirs.means(m.proposed.state(id))
	switch {
	case asProposed && !theirs.means(base):
		return m.ours.reconcile(m.proposed.state(id), ours, theirs) // accepted as it was, so what we did since is newer
	case m.purge != nil && !theirs.equal(base):
		return m.purge.resolve(base, ours, theirs)
	}
	return m.ours.reconcile(base, ours, theirs)
}

// reconcile is [resolve], for which saving a finding in another form is no change.
func (sc *scene) reconcile(base, ours, theirs state) state {
	switch {
	case ours.means(base) || theirs.means(base):
	case sc.reformatted(base, theirs):
		base = theirs
	case sc.reformatted(base, ours):
		base = ours
	}
	return resolve(base, ours, theirs)
}

// reformatted reports whether two states are one file each, of a finding that reads the same.
func (sc *scene) reformatted(a, b state) bool {
	if len(a.withoutSpares()) != 1 || len(b.withoutSpares()) != 1 || !isFinding(a.files[0].path) {
		return false
	}
	before := load(sc, a, format.DecodeFinding)
	return before != nil && reflect.DeepEqual(before, load(sc, b, format.DecodeFinding))
}

// resolvePath merges a file that is no finding or session. A marker is never
// removed or changed; otherwise their change beats ours.
func resolvePath(path string, base, ours, theirs entry) entry {
	switch {
	case markedBy(path) != "" && !theirs.exists():
		return ours
	case markedBy(path) == "" && theirs == base:
		return ours
	}
	return theirs
}
