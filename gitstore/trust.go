package gitstore

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Approvals returns the wordings that people have kept or merged. They must not be changed.
func (c *Catalog) Approvals() (format.Approvals, error) {
	if c.approvals != nil {
		return c.approvals, nil
	}
	root, err := c.store.tree(c.Tip)
	if err != nil {
		return nil, err
	}
	approvals := format.Approvals{}
	for _, dir := range format.ApprovalDirs {
		lists, err := root.Tree(strings.TrimSuffix(dir, "/"))
		if errors.Is(err, object.ErrDirectoryNotFound) || errors.Is(err, errNotTree) {
			continue
		}
		if err != nil {
			return nil, err
		}
		for i := range lists.Entries {
			if _, err := c.readApprovals(approvals, dir+lists.Entries[i].Name, entryOf(&lists.Entries[i])); err != nil {
				return nil, err
			}
		}
	}
	c.approvals = approvals
	return approvals, nil
}

// readApprovals adds the list at a path, if there is one, and returns its ids. One that cannot be had approves nothing.
func (c *Catalog) readApprovals(into format.Approvals, path string, at entry) ([]format.ID, error) {
	if format.ApprovalAt(path) == "" || !at.regular() {
		return nil, nil
	}
	data, err := c.read(file{entry: at, path: path})
	if errors.Is(err, format.ErrTooLarge) || errors.Is(err, errIncomplete) {
		return nil, nil
	}
	return into.Read(path, data), err
}

// Keep records that a person stands by some findings, in their present words.
func (c *Change) Keep(findings []*format.Finding) error {
	approvals, err := c.Approvals()
	maps.Copy(c.writes, approvalLists(format.Kept, findings, approvals))
	return err
}

// approvalLists returns the files that list those of some findings which lack such an approval, and are no person's words.
func approvalLists(trust format.Trust, findings []*format.Finding, approvals format.Approvals) map[string][]byte {
	const longest = 10_000 // lines, which fit the size of a file
	findings = slices.DeleteFunc(slices.Clone(findings), func(f *format.Finding) bool { return f.Trust(approvals).ByPerson() })
	files := map[string][]byte{}
	for part := range slices.Chunk(findings, longest) {
		path, data := format.EncodeApprovals(trust, part)
		files[path] = data
	}
	return files
}

// offered returns the lists by which merging a proposal approves the findings that it shows.
func (d *Diff) offered() map[string][]byte {
	var findings []*format.Finding
	for _, c := range d.Findings {
		if c.After != nil && !c.Trust.ByPerson() {
			findings = append(findings, c.After)
		}
	}
	return approvalLists(format.Merged, findings, nil)
}

// addTrust gives each finding of a diff its trust, and adds those that were only
// kept. What a proposal offers is left out, as it may not have been merged.
func (d *Diff) addTrust(later *view) {
	sc := d.scene
	approvals, err := sc.catalog.Approvals()
	if sc.check(err); err != nil {
		return
	}
	approvals = maps.Clone(approvals)
	var kept []format.ID
	for _, c := range d.changes {
		if format.ApprovalAt(c.path) == format.Kept {
			ids, err := sc.catalog.readApprovals(approvals, c.path, c.to)
			sc.check(err)
			kept = append(kept, ids...)
		}
	}
	shown := map[format.ID]bool{}
	for _, c := range d.Findings {
		shown[c.ID] = true
	}
	for _, id := range kept {
		if shown[id] {
			continue
		}
		shown[id] = true
		now := later.state(id)
		if now.present() && isFinding(now.files[0].path) {
			if f := load(sc, now, format.DecodeFinding); f != nil && f.Trust(approvals) == format.Kept {
				d.Findings = append(d.Findings, FindingChange{ID: id, Action: Kept, Path: now.files[0].path, After: f})
			}
		}
	}
	d.setTrust(approvals)
}

func (d *Diff) setTrust(approvals format.Approvals) {
	for i, c := range d.Findings {
		if c.After != nil {
			d.Findings[i].Trust = c.After.Trust(approvals)
		}
	}
}

// TrustKey, set to [format.TellKept], restricts this clone's agents whatever the team has chosen.
const TrustKey = "knowledge.trust"

// KeptOnly reports whether agents are to be told only what a person stands behind,
// by the team's choice or this clone's. Any word that we do not know restricts.
func (s *Store) KeptOnly() (team, own bool, err error) {
	const longest = 64
	restricts := func(word string) bool {
		word = strings.TrimSpace(strings.TrimPrefix(word, "\ufeff"))
		return word != "" && !strings.EqualFold(word, format.TellAll)
	}
	own = restricts(s.repo.Config(TrustKey))
	file, err := s.objects.read(s.ref+":"+format.TrustFile, longest)
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return false, own, nil
	}
	return file.size > longest || restricts(string(file.data)), own, err
}

// SetKeptOnly stores the team's choice, to be shared like any other change.
func (s *Store) SetKeptOnly(ctx context.Context, on bool) error {
	if team, _, err := s.KeptOnly(); err != nil || team == on {
		return err
	}
	return s.Update(ctx, func(change *Change) error {
		word, message := format.TellAll, "Tell agents all that is known"
		if on {
			word, message = format.TellKept, "Tell agents only what a person has kept"
		}
		change.Message, change.writes[format.TrustFile] = message, []byte(word+"\n")
		return nil
	})
}
