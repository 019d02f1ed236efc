package gitstore

import (
	"fmt"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// MendFaults says what to do about the faults for which files are held back.
const MendFaults = "mend a finding with `git knowledge edit ID`, or drop it or a session with `git knowledge forget ID`"

// withoutFaulty returns a view in which each finding, session or other file that
// would bring the remote a secret is as the remote has it, and the faults found.
func (r *rebasing) withoutFaulty(want *view) (*view, []Fault) {
	sound, faults := want.clone(), []Fault{}
	for _, c := range r.theirs.changesTo(want) {
		newMarker := markedBy(c.path) != "" && !c.from.exists()
		if !c.to.exists() || newMarker {
			continue
		}
		found := want.secretsIn(c.path, c.to)
		if len(found) == 0 {
			continue
		}
		faults = append(faults, found...)
		sound.set(c.path, c.from)
		if id := want.owner(c.path, c.to); id != "" {
			sound.put(id, r.theirs.state(id))
			sound.set(format.MarkerPath(id), r.theirs.entry(format.MarkerPath(id)))
		}
	}
	return sound, faults
}

// checkLeft fails if faults have held back all that there was to send.
func (d *Diff) checkLeft(faults []Fault) error {
	const mostListed = 10
	if len(faults) == 0 || len(d.Findings)+len(d.Sessions) > 0 {
		return d.scene.err
	}
	list := ""
	for _, fault := range faults[:min(len(faults), mostListed)] {
		list += "\n  " + fault.String()
	}
	return hint.With(fmt.Errorf("nothing was sent, because of %s:%s", text.Count(len(faults), "place"), list), MendFaults)
}
