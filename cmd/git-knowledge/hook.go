package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/hooks/agent"
)

type hookCmd struct {
	Event string   `arg:"" help:"post-commit, post-checkout, post-merge or post-rewrite; or the name of an agent."`
	Args  []string `arg:"" optional:"" passthrough:"" help:"The agent's event, whose JSON is on standard input. What git gives a hook is not used."`
}

// Run never fails, as a hook always exits 0. What goes wrong is logged.
func (c *hookCmd) Run(ctx context.Context, out *printer) error {
	defer func() {
		if cause := recover(); cause != nil {
			c.log(ctx, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	switch {
	case slices.Contains(c.Args, hooks.ProbeFlag):
		out.line("%s", hooks.ProbeAnswer)
	case agent.CheckNames([]string{c.Event}) != nil:
		c.work(ctx)
	case len(c.Args) > 0:
		c.answer(ctx, out)
	}
	return nil
}

// work is the background run. A signal ends it in good order, with any program
// that it runs as the model. A second signal kills it.
func (c *hookCmd) work(ctx context.Context) {
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	hooks.Handle(ctx, ".", c.Event, agent.Mend)
}

func (c *hookCmd) answer(ctx context.Context, out *printer) {
	binary, _ := os.Executable() // without it, only the background work is lost
	// Flushing gives the error of a write.
	_, _ = out.stdout.Write(agent.Answer(ctx, binary, c.Event, c.Args[0], out.stdin, c.Args[1:]...))
	if err := out.flush(); err != nil {
		out.stdout.Reset(io.Discard)
		c.log(ctx, fmt.Errorf("print the answer: %w", err))
	}
}

// log is brief, as an agent may be waiting.
func (c *hookCmd) log(ctx context.Context, err error) {
	ctx, cancel := context.WithTimeout(ctx, 400*time.Millisecond)
	defer cancel()
	hooks.LogFailure(ctx, ".", c.Event, err)
}
