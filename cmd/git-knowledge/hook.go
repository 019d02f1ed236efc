package main

import (
	"context"
	"io"
	"os"

	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/hooks/agent"
)

type hookCmd struct {
	Event string   `arg:"" help:"post-commit, post-checkout, post-merge or post-rewrite; or the name of an agent."`
	Args  []string `arg:"" optional:"" passthrough:"" help:"The agent's event, whose JSON is on standard input. What git gives a hook is not used."`
}

func (c *hookCmd) Run(ctx context.Context, out *printer) error {
	defer func() { _ = recover() }() // a hook always exits 0
	if agent.CheckNames([]string{c.Event}) != nil {
		hooks.Handle(ctx, ".", c.Event)
	} else if len(c.Args) > 0 {
		binary, _ := os.Executable() // without it, only the background work is lost
		_, _ = out.stdout.Write(agent.Answer(ctx, binary, c.Event, c.Args[0], out.stdin))
		if out.flush() != nil {
			out.stdout.Reset(io.Discard) // not even this is an error
		}
	}
	return nil
}
