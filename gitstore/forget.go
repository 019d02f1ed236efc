package gitstore

import (
	"context"
	"errors"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Item names a finding or a session record.
type Item struct {
	ID      format.ID `json:"id"`
	Session string    `json:"session,omitempty"` // its name, if it is a session
	Sent    bool      `json:"sent"`              // its text was pushed or proposed before it was forgotten

	// These say what became of the findings of a forgotten session.
	Taught []format.ID `json:"taught,omitempty"` // it was their only source, and they went with it
	Quoted []format.ID `json:"quoted,omitempty"` // they stay, without its quotes
	Worded []format.ID `json:"worded,omitempty"` // of those, the ones whose statement came from it
}

// Forget rejects findings and sessions, named by unique prefixes of their ids:
// all of them, or none if any is unknown. Their markers stay, so they are not
// mined again. A session takes along what only it taught. Unshared commits are
// rewritten without their text.
func (s *Store) Forget(ctx context.Context, reason string, prefixes ...string) (items []Item, err error) {
	reason = text.Clip(text.OneLine(redact.String(reason)), format.MaxContent)
	err = s.Update(ctx, func(change *Change) error {
		items = nil
		bin := openTrash(s)
		bin.Batch++
		for _, prefix := range prefixes {
			item, err := change.resolveItem(prefix)
			if err != nil {
				return err
			}
			if item.Sent, err = change.wasSent(item.ID); err != nil {
				return err
			}
			if !change.forgotten[item.ID] {
				items = append(items, item)
				change.forget(item, reason)
				if err := bin.add(change.Catalog, item.ID, bin.Batch); err != nil {
					return err
				}
			}
		}
		change.Message = "Forgot " + countItems(items)
		if err := change.forgetLessons(items, reason, bin); err != nil {
			return err
		}
		return errors.Join(change.withholdForgotten(), bin.save())
	})
	return items, err
}

// wasSent reports whether any file of an id has been shared or proposed.
func (c *Change) wasSent(id format.ID) (bool, error) {
	for _, f := range slices.Concat(c.files(id), c.batched[id]) {
		if sent, err := c.knownElsewhere(f.path); sent || err != nil {
			return sent, err
		}
	}
	return false, nil
}

func countItems(items []Item) string {
	findings := len(slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return item.Session != "" }))
	return counts(tallied{findings, "finding"}, tallied{len(items) - findings, "session"})
}

func (c *Catalog) resolveItem(prefix string) (Item, error) {
	id, err := c.Resolve(prefix)
	if !errors.Is(err, ErrNotFound) {
		return Item{ID: id}, err
	}
	switch session, err := c.SessionNamed(prefix); {
	case err != nil:
		return Item{}, err
	case session != nil:
		return Item{ID: format.SessionID(session.Name), Session: session.Name}, nil
	}
	return Item{}, err
}

// resolveSeen is like resolveItem, and knows rejected ids too.
func (c *Catalog) resolveSeen(prefix string) (format.ID, error) {
	item, err := c.resolveItem(prefix)
	if rejected := c.rejectedAs(prefix); errors.Is(err, ErrNotFound) && rejected != "" {
		return rejected, nil
	}
	return item.ID, err
}

// forget deletes an item's files. A finding's current wording is marked too, so
// that it cannot return as a statement.
func (c *Change) forget(item Item, reason string) {
	c.notes[item.ID] = note{forgotFinding, reason}
	if item.Session != "" {
		c.notes[item.ID] = note{forgotSession, reason}
		c.withheld[item.Session] = archive.Names{}
	} else if f, err := c.Finding(item.ID); err == nil { // an unreadable one has no wording
		c.mark(item.ID, f.Marker())
		if wording := format.ContentID(f.Content); !c.Has(wording) && !c.Rejected(wording) {
			c.mark(wording, format.NewSketch(f.Content))
			c.notes[wording] = note{forgotWording, ""}
		}
	}
	c.mark(item.ID, "")
	c.remove(item.ID)
}

// remove deletes the files of an id, from the unshared history too.
func (c *Change) remove(id format.ID) {
	c.forgotten[id] = true
	c.takesBack = true
	for _, f := range c.files(id) {
		c.deletes[f.path] = true
	}
}

// unsharedSince returns the commit after which the ref's commits are unshared.
func (c *Catalog) unsharedSince(ctx context.Context) (string, error) {
	remote, err := c.store.resolve(c.store.tracking(c.store.ref))
	if err != nil {
		return "", err
	}
	base, _, err := c.store.sharedBase(ctx, c.Tip, remote)
	return base, err
}
