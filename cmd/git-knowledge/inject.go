package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
)

type injectCmd struct {
	Query   []string `arg:"" optional:"" help:"A task or a question. Without one, a path or a failure, it prints a briefing."`
	Path    []string `placeholder:"PATH" sep:"none" help:"Give what is known about this file or folder."`
	Failure bool     `help:"Read a failed command's output from stdin, and give what is known of that failure."`
	Plan    bool     `help:"Put recent conventions first, for a planner."`
	budgetFlag
}

type budgetFlag struct {
	Budget tokens `default:"800" placeholder:"TOKENS" help:"The size of the block, in tokens; 800 by default."`
}

type tokens int

func (t tokens) Validate() error {
	if t < 1 {
		return errors.New("it must be at least 1")
	}
	return nil
}

func (c *injectCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	ix, filter, err := openIndex(ctx, store, &filterFlags{Path: c.Path}, out)
	if err != nil {
		return err
	}
	defer out.closeIndex(ix)
	request := index.Request{Query: strings.Join(c.Query, " "), Paths: filter.Paths, Plan: c.Plan, Budget: int(c.Budget)}
	if c.Failure {
		output, err := io.ReadAll(out.stdin)
		if err != nil {
			return fmt.Errorf("read the failure from stdin: %w", err)
		}
		request.Failure = string(output) + "\n" // no output is still not a request for a briefing
	}
	block, err := ix.Context(ctx, request)
	if err != nil {
		return err
	}
	return out.result(block, func() { out.print(block.Text) })
}
