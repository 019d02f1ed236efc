package gitstore

import (
	"errors"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// revivedSince returns what the view has only because a proposal that did not
// know of its rejection was merged after a commit. Git sees no conflict in that.
func (v *view) revivedSince(since string) map[format.ID]bool {
	commits, err := v.store.history(v.ctx, since, v.commit, notFirst)
	v.check(err)
	revived := map[format.ID]bool{}
	arrived := map[format.ID]bool{} // those whose latest arrival has been met
	later := map[format.ID]int{}    // how many files each has gained since
	markedLater := map[format.ID]bool{}
	for _, commit := range commits {
		gained := map[format.ID]int{}
		for _, c := range commit.changes {
			switch id := format.PathID(c.path); {
			case markedBy(c.path) != "" && !c.from.exists():
				markedLater[id] = true
			case !isRecord(c.path) || id == "":
			case !c.from.exists():
				gained[id]++
			case !c.to.exists():
				gained[id]--
			}
		}
		for id, n := range gained {
			later[id] += n
			wasMarked := n > 0 && !markedLater[id] && v.entry(format.MarkerPath(id)).exists()
			if wasMarked && !arrived[id] && later[id] == len(v.state(id).files) {
				arrived[id] = true
				if v.state(id).present() && v.unaware(commit, id) {
					revived[id] = true
				}
			}
		}
	}
	return revived
}

// unaware reports whether a commit that brings back an id landed a proposal which did not mean to.
func (sc *scene) unaware(commit revision, id format.ID) bool {
	if restored, stamped := sc.stamps(commit.changes); stamped {
		return !slices.Contains(restored, id)
	}
	// Without a stamp, only a true merge shows what its branch knew.
	branch, err := sc.store.resolve(commit.id + "^2")
	sc.check(err)
	fork, err := sc.store.mergeBase(sc.ctx, commit.parent, branch)
	sc.check(err)
	return branch != "" && !sc.at(fork).state(id).rejected()
}

// stamps returns the ids that the stamps among some changes restore, and whether there are any stamps.
func (sc *scene) stamps(changes []pathChange) (restored []format.ID, stamped bool) {
	for _, c := range changes {
		if !isStamp(c) || !c.to.regular() {
			continue
		}
		data, err := sc.catalog.read(file{entry: c.to, path: c.path})
		if !errors.Is(err, format.ErrTooLarge) && !errors.Is(err, errIncomplete) {
			sc.check(err)
		}
		restored, stamped = append(restored, format.DecodeStamp(data)...), true
	}
	return restored, stamped
}

func isStamp(c pathChange) bool { return format.IsStamp(c.path) }

func onlyStamps(changes []pathChange) bool {
	return !slices.ContainsFunc(changes, func(c pathChange) bool { return !isStamp(c) })
}

// stampPath is where this user stamps proposals.
func (s *Store) stampPath() string {
	email := s.committer().email
	return format.StampPath(email + " " + s.repo.Config("knowledge.user"))
}
