package main

import (
	"context"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type reindexCmd struct{}

func (*reindexCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	ix, err := index.Rebuild(ctx, store)
	if err != nil {
		return err
	}
	out.closeIndex(ix)
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return err
	}
	result := struct {
		Findings int `json:"findings"`
		Sessions int `json:"sessions"`
	}{len(catalog.Findings()), len(catalog.Sessions())}
	return out.result(result, func() {
		out.line("Indexed %s and %s.", text.Count(result.Findings, "finding"), text.Count(result.Sessions, "session"))
	})
}
