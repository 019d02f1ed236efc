package mine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// WaitingNotes counts the notes from agents' memory that no person has kept or forgotten.
func WaitingNotes(store *gitstore.Store) int {
	book, _ := notebook.Read(store.Repo()) // mining names the fault
	return len(book.In(notebook.Waiting))
}

// changeNotes saves the notebook, unless change fails.
func changeNotes(ctx context.Context, store *gitstore.Store, change func(*notebook.Book) error) error {
	unlock, err := local.Of(store.Repo()).Lock(ctx, rulesLock)
	if err != nil {
		return err
	}
	defer unlock()
	book, err := notebook.Read(store.Repo())
	if err == nil {
		err = change(book)
	}
	if err != nil {
		return err
	}
	return book.Save(store.Repo())
}

func waitingNote(book *notebook.Book, id format.ID) (*notebook.Note, error) {
	if n := book.Named(string(id), notebook.Waiting); n != nil {
		return n, nil
	}
	return nil, hint.With(fmt.Errorf("the note %.8s has changed or gone meanwhile", id), "`git knowledge review` shows those that wait")
}

// KeepNotes puts waiting notes on the ref, in one commit, and so lets them be shared.
func KeepNotes(ctx context.Context, store *gitstore.Store, ids []format.ID) error {
	if len(ids) == 0 {
		return nil
	}
	var left error // why some could not be kept; the others are
	err := changeNotes(ctx, store, func(book *notebook.Book) error {
		var kept []*notebook.Note
		err := store.Update(ctx, func(change *gitstore.Change) error {
			var findings []*format.Finding
			kept, left = nil, nil
			for _, id := range ids {
				n, err := waitingNote(book, id)
				if err == nil && !change.Has(id) {
					err = change.AddFinding(&n.Finding)
				}
				left = errors.Join(left, err)
				if err == nil {
					kept, findings = append(kept, n), append(findings, &n.Finding)
				}
			}
			change.Message = "Kept " + text.Count(len(kept), "note") + " from agents' memory\n" + listing(findings, 0)
			return nil
		})
		for _, n := range kept {
			n.State, n.Doubt = notebook.Kept, ""
		}
		return err
	})
	return cmp.Or(err, left)
}

// EditNote gives a waiting note a person's wording, redacted. It goes on waiting.
// What they took out of the content goes from its quotes and paths too.
func EditNote(ctx context.Context, store *gitstore.Store, id format.ID, edited format.Finding) error {
	edited.ID, edited.Key = id, ""
	edited, err := cleaned(edited)
	if err != nil {
		return err
	}
	return changeNotes(ctx, store, func(book *notebook.Book) error {
		n, err := waitingNote(book, id)
		if err != nil {
			return err
		}
		if edited.Content != n.Content {
			for i := range edited.Evidence {
				edited.Evidence[i].Quote = ""
			}
			edited.Paths = slices.DeleteFunc(edited.Paths, func(p string) bool { return strings.Contains(n.Content, p) && !strings.Contains(edited.Content, p) })
		}
		n.Original, n.Finding, n.Doubt = cmp.Or(n.Original, n.Content), edited, ""
		return nil
	})
}

// DoubtNote withholds a waiting note from agents until a person decides.
func DoubtNote(ctx context.Context, store *gitstore.Store, id format.ID, reason string) error {
	return changeNotes(ctx, store, func(book *notebook.Book) error {
		n, err := waitingNote(book, id)
		if err == nil {
			n.Doubt = text.Clip(text.OneLine(redact.String(reason)), format.MaxContent)
		}
		return err
	})
}

// notesNamed splits prefixes into the notes in a state that they name, and the rest.
// A finding on the ref comes before a note.
func notesNamed(ctx context.Context, store *gitstore.Store, book *notebook.Book, state notebook.State, prefixes []string) (notes []*notebook.Note, rest []string, err error) {
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, prefix := range prefixes {
		_, noFinding := catalog.Resolve(prefix)
		if n := book.Named(prefix, state); n != nil && errors.Is(noFinding, gitstore.ErrNotFound) {
			notes = append(notes, n)
		} else {
			rest = append(rest, prefix)
		}
	}
	return notes, rest, nil
}

// Forget rejects findings, sessions and waiting notes, named by unique prefixes
// of their ids: all of them, or none if any is unknown. A note is rejected in
// this clone only, and leaves no mark on the ref. What a session alone wrote to
// its agent's memory goes with it.
func Forget(ctx context.Context, store *gitstore.Store, reason string, prefixes ...string) (items []gitstore.Item, err error) {
	book, _ := notebook.Read(store.Repo()) // then no prefix names a note
	notes, rest, err := notesNamed(ctx, store, book, notebook.Waiting, prefixes)
	if err == nil && len(rest) > 0 {
		items, err = forgetStored(ctx, store, reason, rest...)
	}
	if err != nil || len(book.Notes)+len(book.Writes) == 0 {
		return items, err
	}
	err = changeNotes(ctx, store, func(book *notebook.Book) error {
		for _, n := range book.Notes {
			named := slices.ContainsFunc(notes, func(other *notebook.Note) bool { return other.ID == n.ID })
			if named {
				n.State = notebook.Forgotten
				items = append(items, gitstore.Item{ID: n.ID})
			}
			n.Latest = named
		}
		return nil
	})
	if err == nil && slices.ContainsFunc(items, func(item gitstore.Item) bool { return item.Session != "" }) {
		err = redrawNotes(ctx, store)
	}
	return items, err
}

func redrawNotes(ctx context.Context, store *gitstore.Store) error {
	unlock, err := local.Of(store.Repo()).Lock(ctx, rulesLock)
	if err != nil {
		return err
	}
	defer unlock()
	_, err = drawNotes(ctx, store, extract.ProjectOf(ctx, store.Repo()), nil)
	return err
}

// Restore is [gitstore.Store.Restore], and also brings back forgotten notes, which then wait again.
func Restore(ctx context.Context, store *gitstore.Store, prefixes ...string) (items []gitstore.Item, err error) {
	book, _ := notebook.Read(store.Repo()) // then no prefix names a note
	notes, rest, err := notesNamed(ctx, store, book, notebook.Forgotten, prefixes)
	if len(prefixes) == 0 {
		notes = slices.DeleteFunc(book.In(notebook.Forgotten), func(n *notebook.Note) bool { return !n.Latest })
	}
	if err == nil && (len(rest) > 0 || len(notes) == 0) {
		items, err = store.Restore(ctx, rest...)
	}
	if err != nil || len(notes) == 0 {
		return items, err
	}
	err = changeNotes(ctx, store, func(book *notebook.Book) error {
		for _, named := range notes {
			if n := book.Named(string(named.ID), notebook.Forgotten); n != nil {
				n.State, n.Latest = notebook.Waiting, false
				items = append(items, gitstore.Item{ID: n.ID})
			}
		}
		return nil
	})
	return items, err
}
