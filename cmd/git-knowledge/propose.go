package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/forge"
	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/share"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

type proposeCmd struct {
	shareFlags
	conversationFlags
}

type proposeResult struct {
	*gitstore.Proposal
	Title  string `json:"title"`
	Body   string `json:"body"`
	Opened bool   `json:"opened"` // gh or glab opened the pull request, or brought it up to date
	URL    string `json:"url"`    // of the pull request, or else of the page that opens one
	Notes  int    `json:"notes"`  // that wait for review, and so were not sent

	Conversations *share.Pushed `json:"conversations"` // which need no review

	unknownForge bool
}

const proposalFile = "proposal.md"

func (c *proposeCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	settings, err := forge.ReadSettings(store.Repo())
	if err != nil {
		return err
	}
	if err := c.check(ctx, store); err != nil {
		return err
	}
	proposal, err := store.Propose(ctx, gitstore.ShareOptions(c.shareFlags))
	if err != nil {
		return err
	}
	out.warnNews(store, store.TakeNews())
	out.warnHeldBack(proposal.HeldBack)
	out.warnTooLarge(proposal.Diff)
	result := proposeResult{Proposal: proposal, Notes: mine.WaitingNotes(store)}
	if result.Title, err = store.Title("Knowledge: " + proposal.Summary()); err != nil {
		return err
	}
	if result.Body, err = proposalBody(ctx, store, proposal.Diff); err != nil {
		return err
	}
	if proposal.Commit != "" && !proposal.Empty() {
		if err := result.open(ctx, store, settings); err != nil && !errors.Is(err, forge.ErrNoTool) {
			out.warn("the pull request was not opened: " + err.Error())
		}
	}
	result.Conversations, err = c.push(ctx, store, c.shareFlags, proposal.Diff, out)
	if err != nil && proposal.Head != proposal.Remote { // who proposes from a fork can seldom push to the team's remote
		out.warn("no conversation was sent or withdrawn, as they go to no fork: " + err.Error())
		err = nil
	}
	return errors.Join(err, out.result(result, func() {
		c.print(store, out, result)
		out.conversations(result.Conversations, proposal.Remote, c.DryRun)
		out.lineOnNotes(result.Notes)
	}))
}

func (r *proposeResult) open(ctx context.Context, store *gitstore.Store, settings forge.Settings) error {
	repo := store.Repo()
	remote := forge.Of(ctx, repo, r.Remote, settings)
	r.unknownForge = remote.Hosted() && !remote.Known()
	request := forge.Request{Base: r.Base, Branch: r.Branch, Title: r.Title, Body: r.Body}
	if r.Head != r.Remote {
		request.Fork = forge.Of(ctx, repo, r.Head, settings)
	}
	r.URL = remote.CompareURL(request)
	err := forge.ErrNoTool
	// Left to choose, a tool might post what is meant for a private remote on a public one.
	if remote.Hosted() || len(repo.RemoteURLs()) == 1 {
		var address string
		address, err = remote.Open(ctx, cmp.Or(repo.Top, repo.GitDir), request)
		r.Opened = err == nil
		r.URL = cmp.Or(address, r.URL)
	}
	if !r.Opened {
		if err := local.Of(repo).Write(proposalFile, []byte(r.Body)); err != nil {
			return err
		}
	}
	return err
}

// warnTooLarge tells of a proposal that is past the limits of GitHub's view of a diff.
func (p *printer) warnTooLarge(d *gitstore.Diff) {
	const mostFiles, mostLines, mostBytes = 300, 20_000, 1 << 20
	var patch strings.Builder
	if d.WritePatch(&patch) != nil {
		return
	}
	files, lines := strings.Count("\n"+patch.String(), "\ndiff --git "), strings.Count(patch.String(), "\n")
	if files > mostFiles || lines > mostLines || patch.Len() > mostBytes {
		p.warn(fmt.Sprintf("a forge may show only part of these %s and %s; a reviewer can fetch the branch, and read it with `git knowledge diff`",
			text.Count(files, "file"), text.Count(lines, "line")))
	}
}

func (c *proposeCmd) print(store *gitstore.Store, out *printer, r proposeResult) {
	switch {
	case r.Empty() && r.Sent:
		out.line("Nothing to propose. %s now changes nothing; close its pull request if that is open.", r.Branch)
	case r.Empty():
		out.line("Nothing to propose to %s.", r.Remote)
	case c.DryRun:
		out.line("Would propose %s on %s of %s.\n", r.Summary(), r.Branch, r.Head)
		out.diff(r.Diff, true)
	default:
		out.line("Proposed %s on %s of %s.", r.Summary(), r.Branch, r.Head)
		out.briefly(r.Findings, mostListed)
		if r.Opened {
			out.line("Pull request: %s", safe(r.URL))
			return
		}
		out.line("Open a pull request from %s into %s, unless one is open.", r.Branch, r.Base)
		if r.URL != "" {
			out.line("  %s", safe(r.URL))
		} else if r.unknownForge {
			out.line("For a link to that page, set knowledge.forge to %s.", forge.Kinds)
		}
		out.line("A description for it is in %s", safe(local.Of(store.Repo()).Path(proposalFile)))
	}
}
