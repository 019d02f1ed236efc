package main

import (
	"context"

	"github.com/git-knowledge/git-knowledge/hooks"
)

type hookCmd struct {
	Event string   `arg:"" help:"post-commit, post-checkout, post-merge or post-rewrite."`
	Args  []string `arg:"" optional:"" passthrough:"" help:"What git gave the hook; not used."`
}

func (c *hookCmd) Run(ctx context.Context) error {
	defer func() { _ = recover() }() // a hook always exits 0
	hooks.Handle(ctx, ".", c.Event)
	return nil
}
