package main

import (
	"context"
	"os"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type trustCmd struct {
	Tell string `arg:"" optional:"" enum:"all,kept," default:"" help:"What the team's agents are to be told: all, or only what a person wrote, edited, kept or merged."`
}

func (c *trustCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	if c.Tell != "" {
		if c.Tell == format.TellAll { // a restriction is not for an agent to lift
			if err := out.mayShow(store, nil); err != nil {
				return err
			}
		}
		if err := store.SetKeptOnly(ctx, c.Tell == format.TellKept); err != nil {
			return err
		}
	}
	team, own, err := store.KeptOnly()
	if err != nil {
		return err
	}
	ix, err := index.Open(ctx, store)
	if err != nil {
		return err
	}
	defer ix.Close()
	findings, err := ix.List(ctx, index.Filter{})
	if err != nil {
		return err
	}
	word := map[bool]string{true: format.TellKept, false: format.TellAll}
	result := struct {
		Tell     string               `json:"tell"` // in this clone
		Team     string               `json:"team"`
		Findings map[format.Trust]int `json:"findings"`
	}{word[team || own], word[team], map[format.Trust]int{}}
	unkept := 0
	for _, f := range findings {
		result.Findings[f.Trust]++
		if !f.Trust.ByPerson() {
			unkept++
		}
	}
	return out.result(result, func() {
		said := "Agents are told all that is known; `git knowledge trust kept` limits the team's to what a person stands behind."
		if team || own {
			by := map[bool]string{true: "the team's choice", false: gitstore.TrustKey}[team]
			said = "By " + by + ", agents are told only what a person wrote, edited, kept or merged, and nothing of past sessions."
		}
		out.line("%s", out.wrap(said, 0))
		for _, trust := range format.Trusts() {
			if n := result.Findings[trust]; n > 0 {
				out.line("  %5d  %s", n, trust.Label())
			}
		}
		if (team || own) && unkept > 0 {
			out.line("They are not told %s, which `git knowledge review` goes through.", text.Count(unkept, "finding"))
		}
		if c.Tell != "" {
			out.line("Share the choice with `git knowledge push` or `git knowledge propose`.")
		}
	})
}

// agentMarks are the variables that coding agents set for the commands that they run.
var agentMarks = []string{"AI_AGENT", "CODEX_THREAD_ID", "COPILOT_CLI", "CURSOR_AGENT", "GEMINI_CLI", "HERMES_SESSION_ID", "OPENCODE"}

// readByAgent reports whether an agent runs the command.
func (p *printer) readByAgent() bool {
	isSet := func(name string) bool { return os.Getenv(name) != "" }
	// An editor may set Claude Code's in a person's terminal too.
	return slices.ContainsFunc(agentMarks, isSet) || isSet("CLAUDECODE") && !p.interactive
}

// mayShow is [index.MayTell] if an agent runs the command.
func (p *printer) mayShow(store *gitstore.Store, f *index.Finding) error {
	if !p.readByAgent() {
		return nil
	}
	return index.MayTell(store, f)
}
