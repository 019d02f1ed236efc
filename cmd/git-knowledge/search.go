package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type searchCmd struct {
	Query []string `arg:"" help:"A question, some words, or a pasted error."`
	filterFlags
	Type  []string `placeholder:"TYPE" enum:"finding,prompt,tool-pattern,result" help:"Only results of these types: ${enum}."`
	Limit int      `short:"n" default:"10" help:"The most results to print."`
	retrieverFlag
}

type retrieverFlag struct {
	Retriever index.Retriever `enum:"hybrid,bm25" default:"hybrid" help:"How to rank: ${enum}."`
}

func (c *searchCmd) Validate() error {
	if c.Limit < 1 || c.Limit > 10000 {
		return errors.New("--limit must be from 1 to 10000")
	}
	return nil
}

func (c *searchCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	ix, filter, err := openIndex(ctx, store, &c.filterFlags, out)
	if err != nil {
		return err
	}
	defer ix.Close()
	filter.Types = c.Type
	query := strings.Join(c.Query, " ")
	results, err := ix.Search(ctx, index.Query{Text: query, Filter: filter, Retriever: c.Retriever, Limit: c.Limit})
	if err != nil {
		return err
	}
	return out.result(results, func() {
		for i, r := range results {
			if r.Finding == nil && (i == 0 || results[i-1].Finding != nil) {
				out.line("%s%s", strings.Repeat("\n", min(i, 1)), out.paint(bold, "Past work"))
			}
			printResult(out, r, query)
		}
		switch {
		case len(results) > 0:
		case ix.Empty():
			out.note(emptyStore)
		case c.any() || len(c.Type) > 0:
			out.note("Nothing matches. Try again without the filters.")
		default:
			out.note("Nothing matches. Try other words, or `git knowledge list`.\nOnce you know the answer, `git knowledge add` it.")
		}
	})
}

func printResult(out *printer, r index.Result, query string) {
	const indent, excerpt = shortID + 2, 240
	lit := func(s string) string {
		if !out.colour {
			return s
		}
		return index.Highlight(s, query, func(word string) string { return out.paint(match, word) })
	}
	below := func(s string) { out.line("%*s%s", indent, "", out.wrap(s, indent)) }
	doubt := ""
	if r.Zone == index.Grey {
		doubt = out.paint(faint, "(maybe)") + " "
	}
	if r.Finding == nil {
		out.line("%s  %s", out.paint(faint, fmt.Sprintf("%-*.*s", shortID, shortID, strings.TrimSuffix(r.Type, "-pattern"))),
			out.wrap(doubt+lit(text.Clip(safe(r.Content), excerpt)), indent))
		if r.Request != "" {
			below(out.paint(faint, "for:") + " " + lit(text.Clip(safe(r.Request), excerpt/2)))
		}
		below(out.paint(faint, fmt.Sprintf("%s, %s, turn %d", r.Date, r.Session, r.Turn)))
		return
	}
	out.line("%s  %s", out.paint(yellow, string(r.ID[:shortID])), out.wrap(doubt+lit(safe(r.Content))+remarks(out, r.Finding), indent))
	if r.Fix != "" && !strings.Contains(r.Content, r.Fix) {
		label := "fix:"
		for line := range strings.Lines(r.Fix) {
			below(out.paint(faint, label) + " " + safe(line))
			label = "    "
		}
	}
}
