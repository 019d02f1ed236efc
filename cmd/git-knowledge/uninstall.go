package main

import (
	"context"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/hooks"
)

type uninstallCmd struct{}

func (*uninstallCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	unwired := hooks.Wired(store)
	if err := hooks.Uninstall(ctx, store); err != nil {
		return err
	}
	result := struct {
		Kept   string   `json:"kept"`
		Agents []string `json:"agents"`
	}{store.Ref(), unwired}
	also := ""
	if len(unwired) > 0 {
		also = ", also from " + strings.Join(unwired, ", ")
	}
	return out.result(result, func() { out.line("Hooks removed%s. Any findings stay on %s.", also, store.Ref()) })
}
