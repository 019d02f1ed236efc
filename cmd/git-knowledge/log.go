package main

import (
	"context"
	"errors"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

type logCmd struct {
	ID    string `arg:"" optional:"" help:"A finding's or a session's id, rejected or not, or a unique prefix of one."`
	Limit int    `short:"n" default:"20" help:"The most commits to show; 0 for all."`
}

func (c *logCmd) Validate() error {
	if c.Limit < 0 {
		return errors.New("--limit cannot be negative")
	}
	return nil
}

func (c *logCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	if err := out.mayShow(store, nil); err != nil {
		return err
	}
	commits, err := store.Log(ctx, c.ID, c.Limit)
	if err != nil {
		return err
	}
	out.warnUnmerged(store)
	return out.result(commits, func() {
		for i, commit := range commits {
			if i > 0 {
				out.line("")
			}
			unshared := map[bool]string{false: " " + out.paint(faint, "(unshared)")}[commit.Shared]
			out.line("%s  %s  %s  %s%s", out.paint(yellow, commit.ID[:shortID]), format.DateOf(commit.Date), safe(commit.Author), safe(commit.Subject), unshared)
			if c.ID != "" {
				out.diff(commit.Diff, false)
			} else {
				out.briefly(commit.Findings, mostListed)
			}
		}
		if len(commits) == 0 {
			out.note(emptyStore)
		}
	})
}
