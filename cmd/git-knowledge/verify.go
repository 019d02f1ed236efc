package main

import (
	"context"
	"fmt"
	"os"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/replay"
	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

type verifyCmd struct {
	Paths  []string `arg:"" optional:"" name:"path" help:"Logs, or folders of logs, to replay instead of this repository's."`
	Labels string   `placeholder:"FILE" help:"Judge relevance by these tab-separated rows: session, turn, yes or no."`
	retrieverFlag
}

func (c *verifyCmd) Run(ctx context.Context, out *printer) error {
	labels, err := c.readLabels()
	if err != nil {
		return hint.With(fmt.Errorf("read labels from %s: %w", c.Labels, err), "save the table that `verify` prints, and add a last column of yes or no")
	}
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return err
	}
	sessions, err := readSessions(ctx, extract.ProjectOf(ctx, repo), c.Paths, out, func(s *transcript.Session) *transcript.Session { return s })
	if err != nil {
		return err
	}
	var result struct {
		Rows    []replay.Row   `json:"rows"`
		Verdict replay.Verdict `json:"verdict"`
	}
	if result.Rows, result.Verdict, err = replay.Run(ctx, sessions, c.Retriever, labels); err != nil {
		return err
	}
	err = out.result(result, func() {
		out.line("session\tturn\tscore\tzone\ttop result\tquery")
		for _, row := range result.Rows {
			out.line("%s\t%s\t%.3f\t%s\t%s\t%s", row.Session, row.Turn, row.Score, row.Zone, safe(row.Type+" "+string(row.ID)+" "+row.Top), safe(row.Query))
		}
		printVerdict(out, result.Verdict)
	})
	if err == nil && !result.Verdict.Pass {
		return errFault
	}
	return err
}

func (c *verifyCmd) readLabels() (replay.Labels, error) {
	if c.Labels == "" {
		return nil, nil
	}
	file, err := os.Open(c.Labels)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return replay.ReadLabels(file)
}

// printVerdict writes comment lines, which readers of the table pass over.
func printVerdict(out *printer, v replay.Verdict) {
	out.line("# learned from %d sessions, replayed %d: %d queries", v.Learned, v.Replayed, v.Queries)
	out.line("# relevance: %.0f%% (%d of %d judged hits); the gate is at least %.0f%%", 100*v.Relevance, v.Relevant, v.Judged, 100*replay.MinRelevance)
	out.line("# grey: %.0f%% (%d); the gate is at most %.0f%%", 100*v.GreyShare, v.Grey, 100*replay.MaxGrey)
	out.line("# coverage: %.0f%% (%d hits)", 100*v.Coverage, v.Hits)
	out.line("# repeated failures with a fix waiting: %d of %d", v.Fixed, v.Repeated)
	out.line("# verdict: %s", map[bool]string{true: "pass", false: "fail"}[v.Pass])
}
