package main

import (
	"context"
	"errors"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/hooks/agent"
)

type uninstallCmd struct{}

func (*uninstallCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	unwired := agent.Wired(store)
	if err := errors.Join(hooks.Uninstall(ctx, store), agent.Unwire(ctx, store)); err != nil {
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
