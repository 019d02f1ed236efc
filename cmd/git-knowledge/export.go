package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/exchange"
	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/stats"
	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/webpage"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type exportCmd struct {
	Format string `enum:"markdown,html,jsonl,campaign" default:"markdown" help:"What to print: ${enum}."`
	To     string `placeholder:"FILE" help:"Keep a short block of shared, current findings in this file, such as AGENTS.md or CLAUDE.md."`
	budgetFlag
	filterFlags
}

func (c *exportCmd) Validate() error {
	if c.To != "" && (c.Format != "markdown" || strings.Contains(strings.ToLower(c.To), ".json")) {
		return errors.New("--to keeps a block in a Markdown file; for another format, use --format and redirect the output with >")
	}
	return nil
}

func (c *exportCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	if c.Format == "html" && out.width > 0 {
		return hint.With(errors.New("the page is for a browser, not a terminal"), "add `> knowledge.html`, and open that file")
	}
	ix, filter, err := openIndex(ctx, store, &c.filterFlags, out)
	if err != nil {
		return err
	}
	defer ix.Close()
	findings, err := ix.List(ctx, filter)
	// What is exported is handed on.
	findings = slices.DeleteFunc(findings, func(f *index.Finding) bool { return f.Memory != "" })
	switch {
	case err != nil:
		return err
	case c.To != "":
		return c.keepBlock(ctx, ix, findings, out)
	case c.Format == "html":
		return printPage(ctx, store, ix, findings, stats.Period{Since: filter.Since, Until: filter.Until}, out)
	case c.Format == "campaign":
		out.json = true
		return out.result(exchange.Campaign(findings), nil)
	case c.Format == "jsonl":
		lines, err := exchange.JSONL(findings)
		out.print(lines)
		return err
	}
	return out.result(findings, func() { out.print(exchange.Markdown(findings)) })
}

func printPage(ctx context.Context, store *gitstore.Store, ix *index.Index, findings []*index.Finding, period stats.Period, out *printer) error {
	report, err := stats.Of(ctx, store, ix, period, out.progress("Counting"))
	if err != nil {
		return err
	}
	name := filepath.Base(cmp.Or(store.Repo().Top, store.Repo().CommonDir))
	return webpage.Write(out.stdout, strings.TrimSuffix(name, ".git"), findings, report)
}

// keepBlock writes the findings that a briefing would hold if only the shared ones were known.
func (c *exportCmd) keepBlock(ctx context.Context, ix *index.Index, findings []*index.Finding, out *printer) error {
	if ix.Empty() {
		return hint.With(errors.New("nothing is stored here, so "+c.To+" is left alone"), "`git knowledge pull` fetches the team's findings, and `git knowledge mine` learns some")
	}
	shared := map[format.ID]bool{}
	for _, f := range findings {
		shared[f.ID] = f.Shared
	}
	briefing, err := ix.Context(ctx, index.Request{ForFile: true, Budget: int(c.Budget), Skip: func(id format.ID) bool { return !shared[id] }})
	if err != nil {
		return err
	}
	unshared := slices.ContainsFunc(findings, func(f *index.Finding) bool { return !f.Shared })
	findings = slices.DeleteFunc(findings, func(f *index.Finding) bool { return !slices.Contains(briefing.IDs, f.ID) })
	changed, err := exchange.Keep(c.To, findings)
	if err != nil {
		return err
	}
	result := struct {
		File    string      `json:"file"`
		IDs     []format.ID `json:"ids"`
		Changed bool        `json:"changed"`
	}{c.To, briefing.IDs, changed}
	return out.result(result, func() {
		if len(findings) == 0 && !changed {
			out.line("There is nothing to write to %s.", c.To)
		} else {
			out.line("%s %s %s.", c.To, map[bool]string{true: "now holds", false: "still holds"}[changed], text.Count(len(findings), "finding"))
		}
		if unshared {
			out.note("Findings that are not shared yet are left out; `git knowledge push` or `propose` shares them.")
		}
	})
}
