package main

import (
	"context"

	"github.com/git-knowledge/git-knowledge/gitstore"
)

type shareFlags struct {
	DryRun   bool `short:"n" help:"Show what would leave this machine, and send nothing."`
	NoVerify bool `help:"Skip the pre-push hook."`
}

type pushCmd struct{ shareFlags }

func (c *pushCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	pushed, err := store.Push(ctx, gitstore.ShareOptions(c.shareFlags))
	if err != nil {
		return err
	}
	return out.result(pushed, func() {
		switch {
		case pushed.Commit == "" && pushed.Empty():
			out.line("Nothing to push: %s has it all.", pushed.Remote)
		case c.DryRun:
			out.line("Would push %s to %s.\n", pushed.Summary(), pushed.Remote)
			out.diff(pushed.Diff, true)
		default:
			out.line("Pushed %s to %s.", pushed.Summary(), pushed.Remote)
			out.briefly(pushed.Findings, mostListed)
		}
	})
}
