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
	Failure bool     `help:"Read a failed command's output from stdin, and give the findings that answer it."`
	Plan    bool     `help:"Put recent conventions first, for a planner."`
	Budget  int      `default:"800" placeholder:"TOKENS" help:"The most tokens to print; 800 by default."`
}

func (c *injectCmd) Validate() error {
	if c.Budget < 1 {
		return errors.New("--budget must be at least 1")
	}
	return nil
}

func (c *injectCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	ix, filter, err := openIndex(ctx, store, &filterFlags{Path: c.Path}, out)
	if err != nil {
		return err
	}
	defer ix.Close()
	request := index.Request{Query: strings.Join(c.Query, " "), Paths: filter.Paths, Plan: c.Plan, Budget: c.Budget}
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
	return out.result(block, func() {
		if block.Text != "" {
			out.line("%s", strings.TrimSuffix(block.Text, "\n"))
		}
	})
}
