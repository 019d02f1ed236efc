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
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type checkCmd struct {
	Range   string `arg:"" optional:"" help:"Commits such as main..HEAD, or one commit for all since. Without it, all that is not committed."`
	Staged  bool   `aliases:"cached" help:"Check what is staged."`
	NoFetch bool   `help:"Use the findings that are here, even in a clone to which git does not bring the team's."`
	Format  string `enum:"text,json,sarif" default:"text" help:"What to print: ${enum}."`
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
	if err := c.catchUp(ctx, store, out); err != nil {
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
			out.line("%s: %s %s %s [%s]", out.paint(bold, place(store, r.File, r.Line)), level, safe(r.Message),
				out.paint(faint, "("+r.Trust.Label()+")"), out.paint(yellow, string(r.ID[:shortID])))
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
	if err == nil && store.Unmerged() != nil { // the warning has said why
		return hint.With(errors.New("the team's latest findings were not checked"), "run `git knowledge pull`, then check again")
	}
	return err
}

// catchUp fetches the team's findings where git does not, as in most CI, so that no change passes for want of them.
func (c *checkCmd) catchUp(ctx context.Context, store *gitstore.Store, out *printer) error {
	sight := store.Sight(ctx)
	beforeCommit := c.Staged && sight != gitstore.Blind // which should not wait for the network
	if c.NoFetch || beforeCommit || sight == gitstore.Clear {
		return nil
	}
	err := store.CatchUp(ctx)
	switch {
	case err != nil && sight == gitstore.Blind:
		return hint.With(fmt.Errorf("this clone lacks the team's findings, so nothing was checked: %w", err),
			"let it fetch from %s, or give --no-fetch to check against what is here", store.Remote())
	case err != nil:
		out.warn("the team's findings may be newer than those here: " + err.Error())
	}
	return nil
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
