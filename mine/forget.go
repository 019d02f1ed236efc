package mine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// forgetStored is [gitstore.Store.Forget], and also deletes the sessions' conversations
// from the archive. It knows sessions that are only there. Their terms stay in
// the index until that is rebuilt. Worded is left with the findings that no other log could reword.
func forgetStored(ctx context.Context, store *gitstore.Store, reason string, prefixes ...string) ([]gitstore.Item, error) {
	unlock, err := local.Of(store.Repo()).Lock(ctx, rulesLock) // or a run under way would put them back
	if err != nil {
		return nil, err
	}
	defer unlock()
	kept := archive.Of(store.Repo())
	held, _ := kept.Sessions() // a recorded session is found without it
	if err := recordArchived(ctx, store, held, prefixes); err != nil {
		return nil, err
	}
	items, err := store.Forget(ctx, reason, prefixes...)
	if err != nil {
		return nil, err
	}
	for i, item := range items {
		if item.Session == "" {
			continue
		}
		var rewordErr error
		items[i].Worded, rewordErr = reword(ctx, store, item.Worded)
		err = errors.Join(err, rewordErr, kept.Remove(item.Session), dropWaiting(store.Repo(), item.Session))
	}
	return items, errors.Join(err, dropForgottenClaims(ctx, store))
}

// recordArchived gives a record without words to each named session that is only
// in the archive, so that it is rejected, and can be restored, like any other.
// It writes nothing unless every prefix names one thing.
func recordArchived(ctx context.Context, store *gitstore.Store, held, prefixes []string) error {
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return err
	}
	unrecorded := slices.DeleteFunc(slices.Clone(held), func(name string) bool { return catalog.Has(format.SessionID(name)) })
	var names []string
	for _, prefix := range prefixes {
		name, err := onlyArchived(catalog, unrecorded, prefix)
		if err != nil {
			return err
		}
		if name != "" {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return store.Update(ctx, func(change *gitstore.Change) error {
		change.Message = "Recorded what is to be forgotten"
		for _, name := range names {
			if _, err := change.PutSession(bareRecord(archive.Of(store.Repo()), name)); err != nil {
				return err
			}
		}
		return nil
	})
}

// onlyArchived returns the unrecorded session that prefix names, or "" if it names something on the ref.
func onlyArchived(catalog *gitstore.Catalog, unrecorded []string, prefix string) (string, error) {
	_, noFinding := catalog.Resolve(prefix)
	if !errors.Is(noFinding, gitstore.ErrNotFound) {
		return "", noFinding
	}
	names := slices.Clone(unrecorded)
	for _, s := range catalog.Sessions() {
		names = append(names, s.Name)
	}
	switch named := format.SessionsNamed(prefix, names); {
	case len(named) == 0:
		return "", noFinding
	case len(named) > 1:
		return "", hint.With(fmt.Errorf("%q starts %d sessions' ids, such as %s and %s", prefix, len(named), named[0], named[1]), "give more of the id")
	case slices.Contains(unrecorded, named[0]):
		return named[0], nil
	}
	return "", nil
}

func bareRecord(kept archive.Archive, session string) *format.Session {
	header := archive.Header{Session: session, Outcome: "unknown"}
	c, _ := kept.ReadTurn(session, 1) // a damaged one can be forgotten too
	if c != nil {
		header = c.Header
	}
	return &format.Session{Name: session, Agent: header.Agent(), Started: header.Started, Ended: header.Ended, Outcome: header.Outcome}
}
