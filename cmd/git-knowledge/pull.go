package main

import (
	"context"
	"errors"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/share"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type pullCmd struct{}

func (*pullCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	pulled, err := store.Pull(ctx)
	if err != nil {
		return err
	}
	conversations, err := share.Pull(ctx, store)
	// Agents' hooks read the index as they find it. If this fails, the next search mends it.
	if ix, err := index.Open(ctx, store); err == nil {
		out.closeIndex(ix)
	}
	out.warnUnreadable(store, pulled.Problems)
	out.warnNews(store, pulled.News)
	out.warnProblems("refused the conversation", conversations.Refused)
	if conversations.Left > 0 {
		out.warn("one pull takes only so much: pull again for " + text.Count(conversations.Left, "more conversation"))
	}
	result := struct {
		*gitstore.Pulled
		Conversations *share.Pulled `json:"conversations"`
	}{pulled, conversations}
	return errors.Join(err, out.result(result, func() {
		talked := len(conversations.Received)+len(conversations.Withdrawn) > 0
		if talked {
			out.line("Pulled %s from %s.", conversations.Summary(), pulled.Remote)
		}
		switch {
		case pulled.Received.Empty() && (talked || err != nil):
		case pulled.Absent && len(pulled.Elsewhere) > 0:
			out.line("%s has no knowledge, but %s has. To use that, run `git config knowledge.remote %[2]s`; to propose from %[1]s, also `git config knowledge.reviewRemote %[1]s`.",
				pulled.Remote, safe(pulled.Elsewhere[0]))
			return
		case pulled.Absent:
			out.line("%s has no knowledge yet. Share yours with `git knowledge push` or `git knowledge propose`.", pulled.Remote)
			return
		case pulled.Received.Empty():
			out.line("Already up to date with %s.", pulled.Remote)
		default:
			out.line("Pulled %s from %s.", pulled.Received.Summary(), pulled.Remote)
			out.briefly(pulled.Received.Findings, mostListed)
		}
		if !pulled.Unshared.Empty() {
			out.line("Not shared yet: %s.", pulled.Unshared.Summary())
		}
	}))
}
