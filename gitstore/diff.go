package gitstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Action says what became of a finding or a session.
type Action string

// The actions.
const (
	Added    Action = "added"
	Edited   Action = "edited" // a session's record may have grown instead
	Rejected Action = "rejected"
	Restored Action = "restored"
	Kept     Action = "kept" // by a person, and otherwise unchanged
)

// Diff says how one state of the knowledge differs from another.
type Diff struct {
	Findings []FindingChange `json:"findings"`
	Sessions []SessionChange `json:"sessions"`
	Other    []string        `json:"other"` // the paths of other files that differ, markers aside

	scene   *scene
	changes []pathChange
}

// FindingChange is what became of one finding. One that was rejected before it
// was shared has only its id.
type FindingChange struct {
	ID     format.ID       `json:"id"`
	Action Action          `json:"change"`
	Path   string          `json:"path,omitempty"`
	Before *format.Finding `json:"before,omitempty"`
	After  *format.Finding `json:"after,omitempty"`
	Trust  format.Trust    `json:"trust,omitempty"`  // of After
	Reason string          `json:"reason,omitempty"` // for a rejection, if one was given
	Error  string          `json:"error,omitempty"`  // why its file cannot be read
}

// SessionChange is what became of one session's record.
type SessionChange struct {
	ID     format.ID       `json:"id"`
	Action Action          `json:"change"`
	Path   string          `json:"path,omitempty"`
	Before *format.Session `json:"before,omitempty"`
	After  *format.Session `json:"after,omitempty"`
	Reason string          `json:"reason,omitempty"`
	Error  string          `json:"error,omitempty"`
}

// Empty reports whether there is nothing to tell. Spares and markers may differ still.
func (d *Diff) Empty() bool { return len(d.Findings)+len(d.Sessions)+len(d.Other) == 0 }

// Summary counts the changes, as in "2 findings, 1 edit and 3 sessions".
func (d *Diff) Summary() string {
	n := map[Action]int{}
	for _, c := range d.Findings {
		n[c.Action]++
	}
	sessions := 0
	for _, c := range d.Sessions {
		if c.Action == Rejected {
			n[Rejected]++
		} else {
			sessions++
		}
	}
	trust := 0
	if slices.Contains(d.Other, format.TrustFile) {
		trust = 1
	}
	return counts(tallied{n[Added], "finding"}, tallied{n[Edited], "edit"}, tallied{n[Restored], "restored finding"}, tallied{n[Kept], "kept finding"},
		tallied{n[Rejected], "rejection"}, tallied{sessions, "session"}, tallied{trust, "change of trust"}, tallied{len(d.Other) - trust, "other file"})
}

type tallied struct {
	n    int
	noun string
}

func counts(all ...tallied) string {
	var parts []string
	for _, t := range all {
		if t.n > 0 {
			parts = append(parts, text.Count(t.n, t.noun))
		}
	}
	switch last := len(parts) - 1; last {
	case -1:
		return "nothing new"
	case 0:
		return parts[0]
	default:
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
}

// Diff compares two revisions. Without to, it compares with the ref; without
// either, it says what is unshared as of the last fetch. The result must be
// used before the store is closed.
func (s *Store) Diff(ctx context.Context, from, to string) (*Diff, error) {
	catalog, err := s.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	ends := []string{"", catalog.Tip}
	if from == "" {
		remote, err := s.resolve(s.tracking(s.ref))
		if err == nil && remote != "" {
			ends[0], _, err = s.sharedBase(ctx, catalog.Tip, remote)
		}
		if err != nil {
			return nil, err
		}
	}
	for i, name := range []string{from, to} {
		if name != "" {
			ends[i], err = s.revision(ctx, name)
			if err != nil {
				return nil, err
			}
		}
	}
	sc := newScene(ctx, catalog)
	d := sc.at(ends[0]).diff(sc.at(ends[1]), sc.notesBetween(ends[0], ends[1]))
	return d, sc.err
}

// revision returns the commit of knowledge that a person named.
func (s *Store) revision(ctx context.Context, name string) (string, error) {
	commit, err := s.repo.Run(ctx, "rev-parse", "-q", "--verify", "--end-of-options", name+"^{commit}")
	if err != nil {
		return "", hint.With(fmt.Errorf("%q is no commit in this clone", name), "`git knowledge log` lists commits; fetch a branch before you name it")
	}
	err = s.vet(name, commit)
	if errors.Is(err, errForeignRef) {
		return "", hint.With(fmt.Errorf("%s holds no knowledge: %w", name, errForeignRef), "name a commit of %s, or of a proposal", s.ref)
	}
	return commit, err
}

func (sc *scene) notesBetween(since, until string) notes {
	n := notes{}
	if until != "" && until != since {
		out, err := sc.store.repo.Run(sc.ctx, append([]string{"log", "--no-show-signature", "--format=%B"}, between(since, until)...)...)
		sc.check(err)
		n.read(out)
	}
	return n
}

// diff compares v with a later view.
func (v *view) diff(later *view, n notes) *Diff {
	d := v.newDiff(v.changesTo(later))
	for _, id := range v.idsRead(d.changes) {
		d.add(id, v.asRead(id), later.asRead(id), n[id])
	}
	d.addTrust(later)
	return d
}

func (sc *scene) newDiff(changes []pathChange) *Diff {
	d := &Diff{Findings: []FindingChange{}, Sessions: []SessionChange{}, Other: []string{}, scene: sc, changes: changes}
	for _, c := range changes {
		first := !c.from.exists() && slices.Contains(firstFiles, c.path)
		if !first && !isStamp(c) && format.ApprovalAt(c.path) == "" && !format.IsBatch(c.path) && markedBy(c.path) == "" && sc.owner(c.path, c.from)+sc.owner(c.path, c.to) == "" {
			d.Other = append(d.Other, c.path)
		}
	}
	return d
}

func (d *Diff) add(id format.ID, before, after state, n note) {
	var action Action
	neverThere := !before.present() && !after.seen
	onlyWording := n.label == forgotWording && !before.present() && !after.present()
	switch {
	case before.means(after) || neverThere || onlyWording || d.scene.moved(before, after):
		return
	case !after.present():
		action = Rejected
	case before.present() && before.files[0].blob == after.files[0].blob:
		return
	case before.present():
		action = Edited
	case before.seen:
		action = Restored
	default:
		action = Added
	}
	if action != Rejected {
		n.reason = ""
	}
	var shown file
	for _, s := range []state{before, after} {
		if s.present() {
			shown = s.files[0]
		}
	}
	if n.label == forgotSession || shown.path != "" && !isFinding(shown.path) {
		decode := func(_ string, data []byte) (*format.Session, error) { return format.DecodeSession(data) }
		d.Sessions = append(d.Sessions, SessionChange{id, action, shown.path, load(d.scene, before, decode), load(d.scene, after, decode), n.reason, shown.Error})
		return
	}
	d.Findings = append(d.Findings, FindingChange{id, action, shown.path,
		load(d.scene, before, format.DecodeFinding), load(d.scene, after, format.DecodeFinding), "", n.reason, shown.Error})
}

// load reads the file that readers see, or returns nil if there is no readable one.
func load[T any](sc *scene, s state, decode func(string, []byte) (*T, error)) *T {
	if !readable(s.files) {
		return nil
	}
	data, err := sc.catalog.read(s.files[0])
	sc.check(err)
	if err != nil {
		return nil
	}
	value, err := decode(s.files[0].path, data)
	sc.check(err)
	return value
}
