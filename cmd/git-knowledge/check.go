package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/check"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type checkCmd struct {
	Range  string `arg:"" optional:"" help:"Commits such as main..HEAD, or one commit for all since. Without it, all that is not committed."`
	Staged bool   `aliases:"cached" help:"Check what is staged."`
	Format string `enum:"text,json,sarif" default:"text" help:"What to print: ${enum}."`
}

func (c *checkCmd) Validate() error {
	if c.Staged && c.Range != "" {
		return errors.New("give --staged or a range, not both")
	}
	return nil
}

func (c *checkCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	files, err := c.change(ctx, store)
	if err != nil {
		return err
	}
	ix, _, err := openIndex(ctx, store, new(filterFlags), out)
	if err != nil {
		return err
	}
	defer ix.Close()
	remarks, err := check.Run(ctx, ix, files, sync.OnceValues(func() (*tally.Tally, error) {
		catalog, err := store.Catalog(ctx)
		if err != nil {
			return nil, err
		}
		return tally.New(catalog.Sessions()), nil
	}))
	if err != nil {
		return err
	}
	if ix.Empty() {
		out.warn("nothing is stored here to check against; `git knowledge pull` fetches the team's findings")
	}
	var result any = remarks
	if c.Format == "sarif" {
		result = check.SARIF(remarks)
	}
	out.json = out.json || c.Format != "text"
	err = out.result(result, func() {
		for _, r := range remarks {
			level := out.paint(map[string]style{"error": red, "note": faint}[r.Level()], r.Level()+":")
			out.line("%s: %s %s [%s]", out.paint(bold, place(store, r.File, r.Line)), level, safe(r.Message), out.paint(yellow, string(r.ID[:shortID])))
			if r.Source != "" {
				out.line("    %s", safe(r.Source))
			}
		}
		if len(remarks) == 0 && out.watched {
			out.note("Nothing to say of %s.", text.Count(len(files), "changed file"))
		}
	})
	if err == nil && slices.ContainsFunc(remarks, func(r check.Remark) bool { return r.Type == check.Match }) {
		return errFault
	}
	return err
}

func (c *checkCmd) change(ctx context.Context, store *gitstore.Store) ([]check.File, error) {
	if c.Staged {
		return check.Staged(ctx, store.Repo())
	}
	return check.Range(ctx, store.Repo(), c.Range)
}

// place returns file:line as an editor started in this folder would open it.
func place(store *gitstore.Store, file string, line int) string {
	if relative, err := filepath.Rel(filepath.Clean(store.Repo().Prefix), file); err == nil {
		file = relative
	}
	return fmt.Sprintf("%s:%d", safe(file), line)
}
