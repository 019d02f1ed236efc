package gitstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Fault is something wrong in a file on the ref. It never quotes a secret.
type Fault struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Warning bool   `json:"warning"` // the file works all the same
}

func (f Fault) String() string {
	if f.Warning {
		f.Message = "warning: " + f.Message
	}
	return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message)
}

func newFault(path string, line int, warning bool, layout string, args ...any) Fault {
	return Fault{redact.String(path), line, text.Clip(text.OneLine(redact.String(fmt.Sprintf(layout, args...))), 300), warning}
}

// Checked is the result of [Store.Check].
type Checked struct {
	Commit string  `json:"commit"` // "" if there is no ref yet
	Base   string  `json:"base"`   // what it was checked against as a proposal, or ""
	Files  int     `json:"files"`
	Faults []Fault `json:"faults"`
}

// Check looks for faults of schema, id and size, and for secrets, in a revision:
// the ref, if that is "". Any other is taken as a proposal to base, by default
// the remote's ref or else ours, and must not undo a rejection.
func (s *Store) Check(ctx context.Context, revision, base string) (*Checked, error) {
	catalog, err := s.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	result := &Checked{Commit: catalog.Tip, Faults: []Fault{}}
	if revision != "" {
		result.Commit, err = s.revision(ctx, revision)
		if err != nil {
			return nil, err
		}
	}
	if remote, _ := s.resolve(s.tracking(s.ref)); base == "" && result.Commit != catalog.Tip {
		base = cmp.Or(remote, catalog.Tip)
	}
	if base != "" {
		result.Base, err = s.revision(ctx, base)
		if err != nil {
			return nil, err
		}
	}
	files, err := s.compare(ctx, "", result.Commit)
	if err != nil {
		return nil, err
	}
	sc := newScene(ctx, catalog)
	result.Files = len(files)
	edited := map[format.ID]string{}
	for _, c := range files {
		result.Faults = append(result.Faults, sc.checkFile(c.path, c.to)...)
		if id := sc.owner(c.path, c.to); isFinding(c.path) && id != "" && sc.describe(c.path, c.to).Edited {
			if first, twice := edited[id]; twice {
				result.Faults = append(result.Faults, newFault(c.path, 1, true, "%s has the same id and hides this file; keep one of them", first))
			} else {
				edited[id] = c.path
			}
		}
	}
	if result.Base != "" {
		result.Faults = append(result.Faults, sc.checkProposal(result.Base, result.Commit)...)
	}
	slices.SortStableFunc(result.Faults, func(a, b Fault) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return result, sc.err
}

func (sc *scene) checkFile(path string, at entry) (faults []Fault) {
	if !at.regular() {
		return []Fault{newFault(path, 1, false, "not a regular file")}
	}
	if id := markedBy(path); id != "" {
		sketch, err := sc.catalog.sketchAt(path, at.blob)
		sc.check(err)
		if path != format.MarkerPath(id) || !sketch.Valid() {
			return []Fault{newFault(path, 1, false, "not a marker as git-knowledge writes them; leave seen/ alone")}
		}
		return nil
	}
	data, err := sc.catalog.read(file{entry: at, path: path})
	switch hidden := strings.Contains(path, "/.") || strings.HasSuffix(path, "/README.md"); {
	case errors.Is(err, format.ErrTooLarge):
		return []Fault{newFault(path, 1, false, "%v", err)}
	case isRecord(path):
		for _, flaw := range format.Check(path, data) {
			faults = append(faults, newFault(path, flaw.Line, flaw.Minor, "%s", flaw.Message))
		}
	case format.IsBatch(path):
		for _, part := range format.SplitBatch(data) {
			for _, flaw := range format.Check(path, part.Of(data)) {
				faults = append(faults, newFault(path, part.LinesBefore(data)+flaw.Line, flaw.Minor, "%s", flaw.Message))
			}
		}
	case isFinding(path) && !hidden:
		faults = append(faults, newFault(path, 1, false, "its name does not end in .yaml"))
	case !slices.Contains(firstFiles, path) && !hidden:
		faults = append(faults, newFault(path, 1, true, "no part of the layout, and ignored"))
	}
	return append(faults, sc.secretsIn(path, at)...)
}

// secretsIn returns the lines of a file that redaction would take a credential from.
func (sc *scene) secretsIn(path string, at entry) (faults []Fault) {
	if !at.regular() {
		return nil
	}
	data, err := sc.catalog.read(file{entry: at, path: path})
	if errors.Is(err, format.ErrTooLarge) {
		return []Fault{newFault(path, 1, false, "too large to scan for secrets")}
	}
	sc.check(err)
	texts := format.Texts(data)
	if format.IsBatch(path) {
		texts = format.BatchTexts(data)
	} else if !format.HasVariant(path) {
		texts = append(texts, format.Text{Line: 1, Value: path})
	}
	for _, t := range texts {
		if redact.HasSecret(t.Value) && (len(faults) == 0 || faults[len(faults)-1].Line != t.Line) {
			faults = append(faults, newFault(path, t.Line, false, "this looks like a secret"))
		}
	}
	return faults
}

// checkProposal finds what would undo a rejection if a commit were merged into base.
func (sc *scene) checkProposal(base, commit string) (faults []Fault) {
	fork, err := sc.store.mergeBase(sc.ctx, base, commit)
	sc.check(err)
	start, now, proposed := sc.at(fork), sc.at(base), sc.at(commit)
	now.deleted = map[format.ID]bool{}
	sc.check(sc.store.addDeleted(sc.ctx, now.deleted, "", base))
	restored, _ := sc.stamps(start.changesTo(proposed))
	for _, c := range start.changesTo(proposed) {
		added, removed := sc.owner(c.path, c.to), sc.owner(c.path, c.from)
		deletesFinding := removed != "" && !c.to.exists() && isFinding(c.path)
		switch {
		case markedBy(c.path) != "" && !c.to.exists():
			faults = append(faults, newFault(c.path, 1, false, "removes a marker, which is what keeps a rejected finding out; put it back"))
		case markedBy(c.path) != "" && c.from.exists():
			faults = append(faults, newFault(c.path, 1, false, "changes a marker; put it back as it was"))
		case added != "" && now.state(added).rejected() && !slices.Contains(restored, added):
			faults = append(faults, newFault(c.path, 1, false, "brings back %s, which the base has rejected since; run `git knowledge propose` again", added))
		case removed != "" && proposed.state(removed).rejected() && slices.ContainsFunc(now.state(removed).files, func(f file) bool { return !start.entry(f.path).exists() }):
			faults = append(faults, newFault(c.path, 1, false, "rejects %s, but the base has another file of it by now; run `git knowledge propose` again", removed))
		case deletesFinding && start.state(removed).files[0].path == c.path && staysAsMined(proposed.state(removed)):
			faults = append(faults, newFault(c.path, 1, true, "%s stays in %s; to reject it, delete that too", removed, proposed.state(removed).files[0].path))
		}
	}
	return faults
}

// staysAsMined reports whether readers still see a file, and one that no person wrote.
func staysAsMined(s state) bool { return s.present() && !s.files[0].Edited }
