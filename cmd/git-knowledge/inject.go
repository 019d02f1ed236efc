package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/ledger"
	"github.com/git-knowledge/git-knowledge/internal/local"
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
		output, err := readFailure(out.stdin)
		if err != nil {
			return fmt.Errorf("read the failure from stdin: %w", err)
		}
		request.Failure = output + "\n" // no output is still not a request for a briefing
	}
	block, err := ix.Context(ctx, request)
	if err != nil {
		return err
	}
	if out.width == 0 { // else a person is looking
		ledger.Append(local.Of(store.Repo()), block.Receipt(ledger.Inject, request))
	}
	return out.result(block, func() { out.print(block.Text) })
}

// readFailure returns the start and the end of a command's output, which are all that is looked at.
func readFailure(in io.Reader) (string, error) {
	const kept, limit = 64 << 10, 256 << 20
	var output []byte
	piece := make([]byte, kept)
	for size := 0; size <= limit; {
		n, err := in.Read(piece)
		output, size = append(output, piece[:n]...), size+n
		if len(output) > 3*kept {
			output = append(output[:kept], output[len(output)-kept:]...)
		}
		if errors.Is(err, io.EOF) {
			return string(output), nil
		}
		if err != nil {
			return "", err
		}
	}
	return "", hint.With(errors.New("it is over the limit of 256 MB"), "pass on its end, as with `tail -n 1000`")
}
