package main

import (
	"context"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

type mineCmd struct {
	Paths   []string `arg:"" optional:"" name:"path" help:"Logs, or folders of logs, that belong to this repository wherever they were recorded; - is standard input."`
	FromRef string   `placeholder:"REF" help:"Mine the transcripts that Entire keeps on this branch, such as entire/checkpoints/v1."`
}

func (c *mineCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	report, err := mineAndIndex(ctx, store, mine.Options{Paths: c.Paths, FromRef: c.FromRef}, out)
	if err != nil {
		return err
	}
	return out.result(report, func() { printReport(out, report) })
}

func mineAndIndex(ctx context.Context, store *gitstore.Store, opts mine.Options, out *printer) (*mine.Report, error) {
	opts.Progress = out.progress("Mining")
	report, err := mine.Run(ctx, store, opts)
	if report != nil {
		out.warn(report.Warnings...)
	}
	if err != nil || report.Notice == "" {
		return report, err
	}
	ix, err := index.Open(ctx, store)
	if err == nil {
		ix.Close()
	}
	return report, err
}

func printReport(out *printer, report *mine.Report) {
	switch {
	case report.Notice != "":
		out.line("%s", wrapNotice(out, report.Notice))
	case report.Skipped > 0:
		out.line("Nothing new; %s skipped.", text.Count(report.Skipped, "log"))
	default:
		out.line("Nothing new.")
		out.note("`git knowledge status` shows which logs are in view; `git knowledge mine PATH` reads others.")
	}
	if report.Suppressed > 0 {
		out.line("Left out %s forgotten earlier.", text.Count(report.Suppressed, "finding"))
	}
}
