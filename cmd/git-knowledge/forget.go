package main

import (
	"context"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/mine"
)

type forgetCmd struct {
	IDs []string `arg:"" name:"id" help:"Findings' ids, or unique prefixes of them."`
}

func (c *forgetCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	ids, err := mine.Forget(ctx, store, c.IDs...)
	if err != nil {
		return err
	}
	result := struct {
		Forgotten []format.ID `json:"forgotten"`
	}{ids}
	return out.result(result, func() {
		for _, id := range ids {
			out.line("Forgot %s. It will not be mined again.", id)
		}
	})
}
