package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/exchange"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type listCmd struct {
	filterFlags
	Sessions bool `help:"List the sessions instead, latest first. --path, --since and --until apply."`
}

const emptyStore = "Nothing is stored yet. Run `git knowledge mine` to learn from past sessions, `git knowledge pull` for your team's knowledge, or `git knowledge add TEXT`."

func (c *listCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	if c.Sessions {
		if err := out.mayShow(store, nil); err != nil {
			return err
		}
		return listSessions(ctx, store, &c.filterFlags, out)
	}
	ix, filter, err := openIndex(ctx, store, &c.filterFlags, out)
	if err != nil {
		return err
	}
	defer ix.Close()
	findings, err := ix.List(ctx, filter)
	if err != nil {
		return err
	}
	return out.result(findings, func() {
		current := ""
		for _, f := range findings {
			heading := exchange.Heading(f.Kind)
			if f.Stale {
				heading = "Stale in this checkout"
			}
			if heading != current {
				out.line("%s%s", strings.Repeat("\n", min(len(current), 1)), out.paint(bold, heading))
				current = heading
			}
			out.line("  %s  %s", out.paint(yellow, string(f.ID[:shortID])), out.wrap(safe(f.Content)+remarks(out, f), shortID+4))
		}
		switch {
		case len(findings) > 0:
		case ix.Empty():
			out.note(emptyStore)
		case c.any():
			out.note("No finding passes these filters. Try `git knowledge list` without them.")
		default:
			out.note("No findings yet: most need to be seen in two sessions. `git knowledge search` also finds past work.")
		}
	})
}

const shortID = 8

func openIndex(ctx context.Context, store *gitstore.Store, flags *filterFlags, out *printer) (*index.Index, index.Filter, error) {
	filter, err := flags.filter(store)
	if err != nil {
		return nil, filter, err
	}
	ix, err := index.Open(ctx, store)
	if err != nil {
		return nil, filter, err
	}
	if restricted := out.mayShow(store, nil); restricted != nil {
		out.warn(restricted.Error())
		if err := ix.ForAgent(); err != nil {
			ix.Close()
			return nil, filter, err
		}
	}
	out.warnUnmerged(store)
	out.warnUnreadable(store, ix.Problems())
	out.warnDamage(ix)
	return ix, filter, nil
}

// remarks returns what follows a finding's content in a list.
func remarks(out *printer, f *index.Finding) (s string) {
	if len(f.Sources) > 0 {
		s = " " + out.paint(faint, "("+text.Count(len(f.Sources), "session")+")")
	}
	for _, p := range slices.Sorted(maps.Keys(f.Renamed)) {
		s += " " + out.paint(faint, safe("["+p+" is now "+f.Renamed[p]+"]"))
	}
	if f.StatedIn != "" {
		s += " " + out.paint(faint, "[stated in "+safe(f.StatedIn)+"]")
	}
	if f.Memory != "" {
		s += " " + out.paint(faint, "[private note, until kept in review]")
	}
	if doubt := f.Doubt(); doubt != "" {
		s += " " + out.paint(red, "["+format.DoubtTag+safe(doubt)+"]")
	}
	if kind := f.Harm(); kind != "" {
		s += " " + out.paint(red, "[caution: its fix means "+string(kind)+"]")
	}
	if f.Match != "" {
		s += " " + out.paint(faint, "[match: "+safe(f.Match)+"]")
	}
	for _, id := range f.ContradictedBy {
		s += " " + out.paint(red, fmt.Sprintf("[at odds with %.8s]", id))
	}
	if f.Stale {
		s += " " + out.paint(red, "[stale: "+safe(f.StaleReason)+"]")
	}
	label := f.Trust.Label()
	if f.Unverified {
		label = "an agent's unverified note"
	}
	return s + " " + out.paint(faint, "["+label+"]")
}
