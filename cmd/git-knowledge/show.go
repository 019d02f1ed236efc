package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/recall"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type showCmd struct {
	ID   string `arg:"" help:"A finding's or a session's id, or a unique prefix of one; or a commit."`
	Turn *int   `placeholder:"N" help:"Print this exchange of the session whole."`
}

func (c *showCmd) Validate() error {
	if c.Turn != nil && *c.Turn < 1 {
		return errors.New("--turn counts from 1")
	}
	return nil
}

func (c *showCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	f, err := index.Show(ctx, store, c.ID)
	if c.Turn != nil {
		f = nil
	}
	if err := out.mayShow(store, f); err != nil {
		return err
	}
	if c.Turn != nil {
		return showTurn(ctx, store, c.ID, *c.Turn, out)
	}
	if errors.Is(err, gitstore.ErrNotFound) {
		return c.showOther(ctx, store, err, out)
	}
	if err != nil {
		return err
	}
	return out.result(f, func() {
		field := out.field
		out.line("%s  %s, %s\n\n%s\n", out.paint(yellow, string(f.ID)), f.Kind, f.Scope, out.wrap(safe(f.Content), 0))
		field("trigger", f.Trigger)
		field("fix", f.Fix)
		field("directory", f.Dir)
		for _, p := range f.Paths {
			field("path", strings.TrimSuffix(p+", now "+f.Renamed[p], ", now "))
		}
		field("match", f.Match)
		field("globs", strings.Join(f.Globs, " "))
		for _, id := range f.Supersedes {
			field("replaces", string(id))
		}
		for _, id := range f.ContradictedBy {
			field("at odds", string(id)+"; agents hear neither until one is forgotten")
		}
		field("tags", strings.Join(f.Tags, ", "))
		field("stale", f.StaleReason)
		field("stated in", f.StatedIn)
		field("confidence", fmt.Sprintf("%.2f", f.Confidence))
		if len(f.Sources) > 0 {
			field("seen in", text.Count(len(f.Sources), "session"))
		}
		field("from", strings.TrimSuffix(string(f.Miner)+", "+string(f.Date), ", "))
		field("trust", f.Trust.Meaning())
		if f.Unverified {
			field("unverified", "no session bears it out; `git knowledge review` can keep it")
		}
		if kind := f.Harm(); kind != "" {
			field("caution", "its fix means "+string(kind))
		}
		if f.Memory != "" {
			field("memory", f.Memory+"; it stays in this clone until you keep it in `git knowledge review`")
		}
		field("shared", map[bool]string{true: "yes", false: "no"}[f.Shared])
		if len(f.Evidence) > 0 {
			out.line("\n%s", out.paint(bold, "Evidence"))
		}
		last := ""
		for _, e := range f.Evidence {
			if place := strings.TrimSuffix(e.Session+" at "+e.At, " at "); place != last {
				out.line("  %s", out.paint(faint, safe(place)))
				last = place
			}
			if e.Quote != "" {
				out.line("    %s", out.wrap(safe(e.Quote), 4))
			}
		}
	})
}

// showOther shows the session with the id, or else those behind that commit.
func (c *showCmd) showOther(ctx context.Context, store *gitstore.Store, notFinding error, out *printer) error {
	name, err := recall.Resolve(ctx, store, c.ID)
	switch {
	case err != nil:
		return err
	case name == "":
		return showSessions(ctx, store, c.ID, notFinding, out)
	}
	return showSession(ctx, store, name, notFinding, out)
}
