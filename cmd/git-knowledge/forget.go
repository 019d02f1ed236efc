package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/promote"
	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/share"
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
	ix, err := index.Open(ctx, store) // which rebuilds what held their words
	if err != nil {
		return fmt.Errorf("it is forgotten, but may still be in the index: %w", err)
	}
	ix.Close()
	if err := promote.Forget(ctx, store); err != nil {
		return fmt.Errorf("it is forgotten, but may still be among the searches that are counted: %w", err)
	}
	result := struct {
		Forgotten []string    `json:"forgotten"`
		Taught    []format.ID `json:"taught,omitempty"`  // findings that went with a session
		Quoting   []format.ID `json:"quoting,omitempty"` // findings that quoted one, and stay
	}{Forgotten: itemNames(items)}
	for _, item := range items {
		result.Taught = append(result.Taught, item.Taught...)
		result.Quoting = append(result.Quoting, item.Quoted...)
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return err
	}
	return out.result(result, func() {
		for _, item := range items {
			printForgotten(out, catalog, item)
		}
		if slices.ContainsFunc(items, func(item gitstore.Item) bool { return item.Sent }) {
			out.line("What was sent stays in %s's history; if it is private, see \"Purging\" in docs/sharing.md.", store.Remote())
		}
		if slices.ContainsFunc(items, func(item gitstore.Item) bool { return share.WasShared(store, item.Session) }) {
			out.line("The next push withdraws the conversation from every clone. To clear the remote's history of it, see \"Purging\" in docs/conversations.md.")
		}
	})
}

func printForgotten(out *printer, catalog *gitstore.Catalog, item gitstore.Item) {
	out.line("Forgot %s. It will not be mined again.", safe(cmp.Or(item.Session, string(item.ID))))
	for _, id := range item.Taught {
		out.line("  %.8s  went with it, as it had no other source", id)
	}
	for _, id := range item.Quoted {
		out.line("  %.8s  no longer quotes it", id)
	}
	for _, id := range item.Worded {
		out.note("The statement of %.8s came from it, and no other source's log is here; `git knowledge edit %.8[1]s` rewords it.", id)
	}
	for _, s := range catalog.Sessions() {
		if isSession(item) && s.Root == item.Session {
			out.note("%s was forked or delegated from it, and stays until you forget that too.", safe(s.Name))
		}
	}
}

func isSession(item gitstore.Item) bool { return item.Session != "" }

func itemNames(items []gitstore.Item) (names []string) {
	for _, item := range items {
		names = append(names, cmp.Or(item.Session, string(item.ID)))
	}
	return names
}
