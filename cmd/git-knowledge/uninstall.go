package main

import (
	"context"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/hooks"
)

type uninstallCmd struct{}

func (*uninstallCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	if err := hooks.Uninstall(ctx, store); err != nil {
		return err
	}
	result := struct {
		Kept string `json:"kept"`
	}{store.Ref()}
	return out.result(result, func() { out.line("Hooks removed. Any findings stay on %s.", store.Ref()) })
}
