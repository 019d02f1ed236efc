package gitstore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Restore brings back rejected findings and sessions, named as for
// [Store.Forget]; with none named, those that were last forgotten here. Their
// text comes from this machine's trash, or else from the ref's history.
func (s *Store) Restore(ctx context.Context, prefixes ...string) (items []Item, err error) {
	err = s.Update(ctx, func(change *Change) (err error) {
		found := map[format.ID]trashed{}
		bin := openTrash(s)
		maps.DeleteFunc(bin.Items, func(id format.ID, _ trashed) bool { return change.Has(id) })
		if len(prefixes) == 0 {
			found, err = bin.latest()
		}
		for _, prefix := range prefixes {
			err = errors.Join(err, change.findRejected(bin, prefix, found))
		}
		items = nil
		for _, id := range slices.Sorted(maps.Keys(found)) {
			err = errors.Join(err, change.putBack(id, found[id]))
			items = append(items, Item{ID: id, Session: found[id].Session})
		}
		change.Message = "Restored " + countItems(items)
		return err
	})
	return items, err
}

func (t *trash) latest() (map[format.ID]trashed, error) {
	last := 0
	for _, item := range t.Items {
		last = max(last, item.Batch)
	}
	if last == 0 {
		return nil, hint.With(errors.New("nothing that was forgotten in this clone is left to undo"), "name an id; `git knowledge log` shows what was rejected")
	}
	found := maps.Clone(t.Items)
	maps.DeleteFunc(found, func(_ format.ID, item trashed) bool { return item.Batch != last })
	return found, nil
}

// findRejected adds the last files of the one rejected item that a prefix names.
func (c *Change) findRejected(bin *trash, prefix string, found map[format.ID]trashed) error {
	named := func(id format.ID, session string) bool {
		byID := strings.HasPrefix(string(id), strings.ToLower(prefix))
		byName := session != "" && namesSession(prefix, session)
		return prefix != "" && (byID || byName)
	}
	matches := maps.Clone(bin.Items)
	maps.DeleteFunc(matches, func(id format.ID, item trashed) bool { return !named(id, item.Session) })
	if len(matches) == 0 {
		if err := c.searchHistory(named, matches); err != nil {
			return err
		}
	}
	if _, err := c.resolveItem(prefix); len(matches) == 0 && err == nil {
		return hint.With(fmt.Errorf("%q is not forgotten", prefix), "`git knowledge show %s` shows it", prefix)
	}
	switch len(matches) {
	case 0:
		return hint.With(fmt.Errorf("%w: this clone has the text of nothing forgotten as %q", ErrNotFound, prefix),
			"undo it in the clone that forgot it, or write it again with `git knowledge add --restore TEXT`")
	case 1:
		maps.Copy(found, matches)
		return nil
	}
	return hint.With(fmt.Errorf("%q starts %d forgotten ids", prefix, len(matches)), "give more of the id")
}

// searchHistory finds the files that named items had when they were last deleted.
func (c *Change) searchHistory(named func(format.ID, string) bool, matches map[format.ID]trashed) error {
	commits, err := c.deletions(c.ctx)
	if err != nil {
		return err
	}
	sc := newScene(c.ctx, c.Catalog)
	for _, commit := range commits {
		deleted := map[format.ID][]file{}
		for _, change := range commit.changes {
			if id := sc.owner(change.path, change.from); id != "" && !c.Has(id) && matches[id].Files == nil {
				deleted[id] = append(deleted[id], sc.describe(change.path, change.from))
			}
		}
		for id, files := range deleted {
			rank(files)
			item := trashed{}
			if files[0].Session != nil {
				item.Session = files[0].Session.Name
			}
			if files[0].Error == "" && named(id, item.Session) {
				data, err := c.read(files[0])
				sc.check(err)
				item.Files = map[string][]byte{files[0].path: data}
				matches[id] = item
			}
		}
	}
	return sc.err
}
