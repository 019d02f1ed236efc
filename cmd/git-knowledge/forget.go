package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/mine"
)

type forgetCmd struct {
	IDs    []string `arg:"" optional:"" name:"id" help:"Findings' or sessions' ids, or unique prefixes of them."`
	Reason string   `xor:"undo" placeholder:"TEXT" help:"Say why, in the log and to reviewers."`
	Undo   bool     `xor:"undo" help:"Bring them back; with no id, what was last forgotten here."`
}

func (c *forgetCmd) Validate() error {
	if len(c.IDs) == 0 && !c.Undo {
		return errors.New("expected an id")
	}
	return nil
}

func (c *forgetCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	if c.Undo {
		items, err := mine.Restore(ctx, store, c.IDs...)
		if err != nil {
			return err
		}
		result := struct {
			Restored []string `json:"restored"`
		}{itemNames(items)}
		return out.result(result, func() {
			for _, name := range result.Restored {
				out.line("Restored %s.", safe(name))
			}
			if slices.ContainsFunc(items, isSession) {
				out.note("The next `git knowledge mine` puts a conversation back in the archive, if its log is still there.")
			}
		})
	}
	items, err := mine.Forget(ctx, store, c.Reason, c.IDs...)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(items, isSession) {
		ix, err := index.Rebuild(ctx, store) // an update would leave their terms in the files
		if err != nil {
			return fmt.Errorf("it is forgotten, but may still be in the index: %w", err)
		}
		ix.Close()
	}
	result := struct {
		Forgotten []string    `json:"forgotten"`
		Quoting   []format.ID `json:"quoting,omitempty"` // findings that quote a forgotten session
	}{Forgotten: itemNames(items)}
	if result.Quoting, err = quoting(ctx, store, items); err != nil {
		return err
	}
	return out.result(result, func() {
		for _, name := range result.Forgotten {
			out.line("Forgot %s. It will not be mined again.", safe(name))
		}
		if slices.ContainsFunc(items, func(item gitstore.Item) bool { return item.Sent }) {
			out.line("What was sent stays in %s's history; if it is private, see \"Purging\" in docs/sharing.md.", store.Remote())
		}
		for _, id := range result.Quoting {
			out.note("The finding %.8s still quotes it; `git knowledge show %.8[1]s` shows how.", id)
		}
	})
}

func isSession(item gitstore.Item) bool { return item.Session != "" }

func itemNames(items []gitstore.Item) (names []string) {
	for _, item := range items {
		names = append(names, cmp.Or(item.Session, string(item.ID)))
	}
	return names
}

// quoting returns the findings whose evidence is from any of the sessions among items.
func quoting(ctx context.Context, store *gitstore.Store, items []gitstore.Item) (ids []format.ID, err error) {
	if !slices.ContainsFunc(items, isSession) {
		return nil, nil
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	names := itemNames(items)
	for _, id := range catalog.Findings() {
		f, err := catalog.Finding(id)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(f.Evidence, func(e format.Evidence) bool { return slices.Contains(names, e.Session) }) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
