package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/exchange"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

type importCmd struct {
	File   string `arg:"" help:"What export or extract --json printed, a campaign, a memory.jsonl, or Markdown with bullets; - for standard input."`
	DryRun bool   `short:"n" help:"Say what would be stored, and store nothing."`
}

type importReport struct {
	New        int               `json:"new"`
	Known      int               `json:"known"`
	Suppressed int               `json:"suppressed"`
	Findings   []*format.Finding `json:"findings"` // the new ones
	Bad        []badRow          `json:"bad"`
}

type badRow struct {
	Line  int    `json:"line"`
	Error string `json:"error"`
}

func (c *importCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	rows, err := c.read(out)
	if err != nil {
		return err
	}
	report := importReport{Findings: []*format.Finding{}, Bad: []badRow{}}
	var findings []format.Finding
	var lines []int
	for _, row := range rows {
		if row.Err != nil {
			report.Bad = append(report.Bad, badRow{row.Line, row.Err.Error()})
		} else {
			findings = append(findings, row.Finding)
			lines = append(lines, row.Line)
		}
	}
	results, err := mine.Import(ctx, store, findings, c.DryRun)
	if err != nil {
		return err
	}
	for i, r := range results {
		switch {
		case r.Err != nil:
			report.Bad = append(report.Bad, badRow{lines[i], r.Err.Error()})
		case r.New:
			report.New++
			report.Findings = append(report.Findings, r.Finding)
		case r.Rejected:
			report.Suppressed++
		default:
			report.Known++
		}
	}
	slices.SortStableFunc(report.Bad, func(a, b badRow) int { return cmp.Compare(a.Line, b.Line) })
	if err := out.result(report, func() { c.print(out, report) }); err != nil || len(report.Bad) == 0 {
		return err
	}
	for _, bad := range report.Bad {
		out.note("%s:%d: %s", c.File, bad.Line, safe(bad.Error))
	}
	return hint.With(fmt.Errorf("left out %s", text.Count(len(report.Bad), "bad row")), "mend the file and import it again; nothing is stored twice")
}

func (c *importCmd) read(out *printer) ([]exchange.Row, error) {
	from := out.stdin
	if c.File != "-" {
		file, err := os.Open(c.File)
		if err != nil {
			return nil, hint.With(err, "name a file, or - for standard input")
		}
		defer func() { _ = file.Close() }()
		from = file
	}
	rows, err := exchange.Read(c.File, from)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", c.File, err)
	}
	if len(rows) == 0 {
		out.warn(c.File + " has no findings: no JSON rows, and no bullets outside a block that we wrote")
	}
	return rows, nil
}

func (c *importCmd) print(out *printer, report importReport) {
	for _, f := range report.Findings {
		out.line("%s  %-12s  %s", out.paint(yellow, string(f.ID[:shortID])), f.Kind, out.wrap(safe(f.Content), shortID+16))
	}
	summary := map[bool]string{true: "Would import ", false: "Imported "}[c.DryRun] + text.Count(report.New, "finding")
	if report.Known > 0 {
		summary += fmt.Sprintf("; %d already known", report.Known)
	}
	if report.Suppressed > 0 {
		summary += fmt.Sprintf("; %d forgotten earlier", report.Suppressed)
	}
	out.line("%s.", summary)
}
