package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/share"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/mine"
)

type shareFlags struct {
	DryRun   bool `short:"n" help:"Show what would leave this machine, and send nothing."`
	NoVerify bool `help:"Skip the pre-push hook."`
	Restart  bool `help:"If the remote's branch was deleted, send again what others had put there."`
}

type pushCmd struct {
	shareFlags
	conversationFlags
}

func (c *pushCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	if err := c.check(ctx, store); err != nil {
		return err
	}
	pushed, err := store.Push(ctx, gitstore.ShareOptions(c.shareFlags))
	if err != nil {
		return err
	}
	out.warnNews(store, store.TakeNews())
	out.warnHeldBack(pushed.HeldBack)
	for _, id := range pushed.Contested {
		out.warn(fmt.Sprintf("%.8s is held back, as it was changed or deleted in the proposal %s; merging or deleting that branch settles it", id, safe(pushed.Reviews[id])))
	}
	conversations, err := c.push(ctx, store, c.shareFlags, pushed.Diff, out)
	result := struct {
		*gitstore.Pushed
		Notes         int           `json:"notes"` // that wait for review, and so were not sent
		Conversations *share.Pushed `json:"conversations"`
	}{pushed, mine.WaitingNotes(store), conversations}
	return errors.Join(err, out.result(result, func() {
		switch {
		case pushed.Commit == "" && pushed.Empty() && (err != nil || !conversations.Empty()):
		case pushed.Commit == "" && pushed.Empty():
			out.line("Nothing to push to %s.", pushed.Remote)
		case c.DryRun:
			out.line("Would push %s to %s.\n", pushed.Summary(), pushed.Remote)
			out.diff(pushed.Diff, true)
		default:
			out.line("Pushed %s to %s.", pushed.Summary(), pushed.Remote)
			out.briefly(pushed.Findings, mostListed)
		}
		out.conversations(conversations, pushed.Remote, c.DryRun)
		out.lineOnNotes(result.Notes)
	}))
}
