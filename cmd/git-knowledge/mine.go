package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/stats"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

type mineCmd struct {
	Paths   []string `arg:"" optional:"" name:"path" help:"Logs, or folders of logs, that belong to this repository wherever they were recorded; - is standard input."`
	FromRef string   `placeholder:"REF" help:"Mine the transcripts that Entire keeps on this branch or below this prefix of refs; entire/checkpoints/v1 takes both of its layouts."`

	Campaign string `placeholder:"TITLE" help:"Have the model read several sessions together: those in the paths, or else those of the current branch."`
	Branch   string `placeholder:"NAME" xor:"sessions" help:"With --campaign, take the sessions of this branch."`
	Range    string `placeholder:"A..B" xor:"sessions" help:"With --campaign, take the sessions that led to these commits."`
	NoModel  bool   `help:"Use the rules only, even if a model is set."`
	DryRun   bool   `help:"Print what would be sent to the model, and how many tokens that is. Nothing is sent or stored."`
}

func (c *mineCmd) Validate() error {
	switch {
	case c.Campaign == "" && c.Branch+c.Range != "":
		return errors.New("--branch and --range need --campaign TITLE")
	case c.NoModel && (c.Campaign != "" || c.DryRun):
		return errors.New("--no-model cannot be used with --campaign or --dry-run")
	}
	return nil
}

func (c *mineCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	opts := mine.Options{Paths: c.Paths, FromRef: c.FromRef, Model: mine.Backlog, Announce: func(s string) { out.note("%s", safe(s)) }}
	if c.NoModel {
		opts.Model = mine.NoModel
	}
	if c.Campaign != "" {
		opts.Campaign = &mine.CampaignOptions{Title: c.Campaign, Branch: c.Branch, Range: c.Range}
	}
	if c.DryRun {
		dry, err := mine.Preview(ctx, store, opts)
		if err != nil {
			return err
		}
		out.warn(mine.SumUp(dry.Warnings)...)
		return out.result(dry, func() { printDryRun(out, dry) })
	}
	report, err := mineAndIndex(ctx, store, opts, out)
	if err != nil {
		if report.Report != nil && report.Notice != "" && !out.json { // what was stored before the model failed
			printReport(out, report)
		}
		return err
	}
	if m := report.Model; m != nil && m.Error != "" {
		defer out.note("git-knowledge: warning: the model stopped: %s\ngit-knowledge: hint: %s", safe(m.Error), safe(cmp.Or(m.Hint, "try again later")))
	}
	result := struct {
		*mine.Report
		Findings []mine.CampaignFinding `json:"findings,omitzero"`
		Summary  *string                `json:"summary,omitempty"`
	}{Report: report.Report}
	if opts.Campaign != nil {
		campaign := report.Model.Campaigns[0]
		result.Findings = campaign.Findings
		result.Summary = &campaign.Summary
	}
	return out.result(result, func() { printReport(out, report) })
}

// mined is what a run did. Its Report is nil if it failed before it began.
type mined struct {
	*mine.Report
	past *stats.Report // only after a run that brought most of the archive
}

func mineAndIndex(ctx context.Context, store *gitstore.Store, opts mine.Options, out *printer) (*mined, error) {
	opts.Progress = out.progress("Mining")
	kept := archive.Of(store.Repo())
	before := kept.Mark()
	run, err := mineUntilInterrupted(ctx, store, opts)
	opts.Progress(0, 0) // clears a bar that stopped short, as when logs were passed over
	report := &mined{Report: run}
	if run != nil {
		out.warn(mine.SumUp(report.Warnings)...)
	}
	if err != nil {
		return report, err
	}
	mayHaveWritten := report.Notice != "" || report.Model != nil || kept.Mark() != before
	embeds := opts.Model != mine.NoModel && store.Repo().Config(model.EmbedKey) != ""
	if !mayHaveWritten && !embeds {
		return report, nil
	}
	releaseMemory()
	ix, err := index.Open(ctx, store)
	if err != nil {
		return report, err
	}
	defer out.closeIndex(ix)
	if embeds {
		if err := ix.Embed(ctx); err != nil {
			out.warn("search goes without new embeddings: " + err.Error())
		}
	}
	if report.Archived > 1 && !out.json {
		if all, _ := kept.Sessions(); 2*report.Archived > len(all) { // `stats` would give any error
			report.past, _ = stats.Of(ctx, store, ix, stats.Period{}, out.progress("Counting"))
		}
	}
	return report, nil
}

// mineUntilInterrupted lets a run that pays for a model store what it has read
// before it stops. The rules alone lose nothing when they are killed.
func mineUntilInterrupted(ctx context.Context, store *gitstore.Store, opts mine.Options) (*mine.Report, error) {
	if opts.Model == mine.NoModel || store.Repo().Config(model.ProviderKey) == "" {
		return mine.Run(ctx, store, opts)
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	return mine.Run(ctx, store, opts)
}

// untilInterrupted returns a context that Ctrl-C or SIGTERM cancels. A second signal ends the process.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func printReport(out *printer, report *mined) {
	switch m := report.Model; {
	case report.Notice != "":
		out.line("%s", wrapNotice(out, text.Plain(report.Notice)))
	case m != nil && m.Calls+len(m.Campaigns) > 0:
		out.line("No new findings.")
	case report.Notes > 0:
	case report.Archived > 0:
		out.line("No new findings.")
	case report.Skipped > 0:
		out.line("Nothing new; %s skipped.", text.Count(report.Skipped, "log"))
	default:
		out.line("Nothing new.")
		out.note("`git knowledge status` shows which logs are in view; `git knowledge mine PATH` reads others.")
	}
	if report.Notes > 0 {
		out.line("Took %s from agents' memory, for this clone only; `git knowledge review` lets you share them.", text.Count(report.Notes, "note"))
	}
	if report.Archived > report.Sessions { // else it goes without saying
		out.line("Added %s to this clone's archive.", text.Count(report.Archived, "conversation"))
	}
	if report.Removed > 0 {
		out.line("Deleted %s from the archive.", text.Count(report.Removed, "forgotten conversation"))
	}
	if report.Suppressed > 0 {
		out.line("Left out %s forgotten earlier.", text.Count(report.Suppressed, "finding"))
	}
	if report.Model != nil {
		printModelReport(out, report.Model)
	}
	printPaidTwice(out, report.past)
}

func printModelReport(out *printer, m *mine.ModelReport) {
	for _, c := range m.Campaigns {
		if c.Repeated {
			out.line("%s", out.wrap(safe("These sessions were read together before, and are not sent again. "+c.Summary), 0))
		}
	}
	if m.Calls > 0 {
		out.line("\nMade %s to %s, for %d tokens.", text.Count(m.Calls, "call"), safe(m.Name), m.Tokens)
	}
	var reasons []string
	for _, reason := range slices.Sorted(maps.Keys(m.Reasons)) {
		reasons = append(reasons, fmt.Sprintf("%s (%d)", reason, m.Reasons[reason]))
	}
	if m.Dropped > 0 {
		out.line("%s", out.wrap("Dropped "+text.Count(m.Dropped, "claim")+": "+strings.Join(reasons, ", ")+".", 0))
	}
	for _, d := range m.Drops {
		out.line("  %s", out.wrap(safe(fmt.Sprintf("%s: %s", d.Reason, d.Claim)), len("    ")))
	}
	if m.Skimmed > 0 && m.Calls > 0 {
		out.line("Of %s it has read only the moments; knowledge.model.wholeBudget says how much a day goes to the rest.", text.Count(m.Skimmed, "session"))
	}
	if m.Pending > 0 {
		out.line("%s left for the model to read.", text.Count(m.Pending, "session"))
	}
}

func printDryRun(out *printer, dry *mine.DryRun) {
	shown := map[string]bool{}
	for i, req := range dry.Requests {
		if !shown[req.Instructions] {
			shown[req.Instructions] = true
			out.line("%s\n%s\n", out.paint(bold, "Instructions"), strings.TrimSpace(text.Plain(req.Instructions)))
		}
		out.line("%s\n%s\n", out.paint(bold, fmt.Sprintf("Request %d: %s, about %d tokens", i+1, safe(req.Subject), req.Tokens)), text.Plain(req.Text))
	}
	out.line("Would send %s of about %d tokens to %s; %d are left of today's budget.",
		text.Count(len(dry.Requests), "request"), dry.Tokens, safe(cmp.Or(dry.Model, "a model, if one were set")), dry.Left)
	if dry.Deferred > 0 {
		out.line("%s would wait for another day.", text.Count(dry.Deferred, "session"))
	}
}
