package main

import (
	"context"
	"errors"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/suggest"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/mine"
)

type suggestCmd struct {
	Limit int `short:"n" default:"10" help:"The most suggestions to print."`
}

func (c *suggestCmd) Validate() error {
	if c.Limit < 1 {
		return errors.New("--limit must be at least 1")
	}
	return nil
}

func (c *suggestCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	ix, everything, err := openIndex(ctx, store, new(filterFlags), out)
	if err != nil {
		return err
	}
	defer ix.Close()
	findings, err := ix.List(ctx, everything)
	if err != nil {
		return err
	}
	broken, err := mine.BrokenRules(ctx, store)
	if err != nil {
		return err
	}
	all, err := suggest.For(ctx, store.Repo(), findings, broken)
	if err != nil {
		return err
	}
	shown := all[:min(len(all), c.Limit)]
	return out.result(shown, func() {
		const indent, mostPlaces = 4, 5
		for i, s := range shown {
			out.line("%s%2d. %s", strings.Repeat("\n", min(i, 1)), i+1, out.paint(bold, out.wrap(safe(s.Action), indent)))
			for _, f := range append([]suggest.Rival{{ID: s.ID, Content: s.Content}}, s.Against...) {
				if f.ID == "" {
					out.line("    %s", out.wrap(safe(f.Content), indent))
					continue
				}
				out.line("    %s  %s", out.paint(yellow, string(f.ID[:shortID])), out.wrap(safe(f.Content), indent+shortID+2))
			}
			for _, p := range s.Places[:min(len(s.Places), mostPlaces)] {
				out.line("    %s", place(store, p.File, p.Line))
			}
			if s.Matches > mostPlaces {
				out.line("    and %d more", s.Matches-mostPlaces)
			}
		}
		switch {
		case ix.Empty():
			out.note(emptyStore)
		case len(all) == 0:
			out.note("Nothing to clean up.")
		case len(all) > len(shown):
			out.note("\n`git knowledge suggest -n %d` lists them all.", len(all))
		}
	})
}
