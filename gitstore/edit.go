package gitstore

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// File returns the path and bytes of the file that readers take for a finding,
// even if they cannot parse it.
func (c *Catalog) File(id format.ID) (path string, data []byte, err error) {
	files := c.findings[id]
	if len(files) == 0 {
		return "", nil, fmt.Errorf("%w: %s", ErrNotFound, id)
	}
	data, err = c.read(files[0])
	return files[0].path, data, err
}

// InvalidError says why an edited file was not stored.
type InvalidError struct {
	Line    int
	Message string
}

func (e *InvalidError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Edit replaces the file of a finding, which held before, with after once that
// is redacted. The id stays. The error is an [*InvalidError] if after will not do.
func (s *Store) Edit(ctx context.Context, id format.ID, before, after []byte) error {
	return s.Update(ctx, func(change *Change) error {
		path, now, err := change.File(id)
		if err != nil {
			return err
		}
		if !bytes.Equal(now, before) {
			return hint.With(fmt.Errorf("%.8s was changed by something else meanwhile", id), "look at it with `git knowledge show %.8s`, and edit it again", id)
		}
		f, data, err := prepareEdit(id, path, after)
		if err != nil || bytes.Equal(data, before) {
			return err
		}
		if earlier, unreadable := change.Finding(id); unreadable == nil {
			if data, err = withoutEchoes(data, earlier.Content, f); err != nil {
				return err
			}
		}
		known, err := change.knownElsewhere(path)
		if err != nil {
			return err
		}
		// Others have it under its name, and git must see their edit and ours meet.
		if !known || format.PathID(path) != id {
			path = format.EditedPath(f, data)
		}
		for _, other := range change.findings[id] {
			if other.path != path && (other.Error == "" || !readable(change.findings[id])) {
				change.deletes[other.path] = true
			}
		}
		change.writes[path] = data
		change.takesBack = true
		change.Message = fmt.Sprintf("Edited %.8s", id)
		return nil
	})
}

// withoutEchoes returns the file of f without the quotes that repeat its earlier
// statement, if the edit took any words out of that.
func withoutEchoes(data []byte, earlier string, f *format.Finding) ([]byte, error) {
	before, kept := format.NewSketch(earlier), format.NewSketch(f.Content).Words()
	if !slices.ContainsFunc(before.Words(), func(word string) bool { return !slices.Contains(kept, word) }) {
		return data, nil
	}
	var phrases format.Phrases
	phrases.Add(before)
	return format.MapTexts(data, func(value string) string {
		quoted := slices.ContainsFunc(f.Evidence, func(e format.Evidence) bool { return e.Quote == value })
		// A statement may also be a quote with more around it.
		echoes := quoted && (phrases.In(value) || strings.Contains(earlier, value) && !strings.Contains(f.Content, value))
		if echoes && value != f.Content && value != f.Trigger {
			return ""
		}
		return value
	})
}

// ReadEdit returns the finding that [Store.Edit] would store, or an [*InvalidError].
func ReadEdit(id format.ID, typed []byte) (*format.Finding, error) {
	f, _, err := prepareEdit(id, "", typed)
	return f, err
}

func prepareEdit(id format.ID, path string, typed []byte) (*format.Finding, []byte, error) {
	if format.PathID(path) != id {
		path = format.EditedPath(&format.Finding{ID: id, Kind: format.Fact}, nil)
	}
	for _, flaw := range format.Check(path, typed) {
		if !flaw.Minor {
			return nil, nil, &InvalidError{flaw.Line, redact.String(flaw.Message)}
		}
	}
	var secrets redact.Redactor
	for _, t := range format.Texts(typed) {
		secrets.Learn(t.Value)
	}
	data, err := format.MapTexts(typed, secrets.String)
	if err != nil {
		return nil, nil, &InvalidError{1, err.Error()}
	}
	f, err := format.DecodeFinding(path, data)
	if err != nil {
		return nil, nil, &InvalidError{1, "once secrets are removed, " + err.Error()}
	}
	return f, data, nil
}

// knownElsewhere reports whether a file has been shared or proposed.
func (c *Change) knownElsewhere(path string) (bool, error) {
	for _, ref := range []string{c.store.tracking(c.store.ref), c.store.bookmark(proposedMark)} {
		commit, err := c.store.resolve(ref)
		if err != nil {
			return false, err
		}
		tree, err := c.store.tree(commit)
		if err == nil {
			_, err = tree.FindEntry(path)
		}
		if err == nil {
			return true, nil
		}
	}
	return false, nil
}
