package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/forge"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/mine"
)

type proposeCmd struct{ shareFlags }

type proposeResult struct {
	*gitstore.Proposal
	Title  string `json:"title"`
	Body   string `json:"body"`
	Opened bool   `json:"opened"` // gh or glab opened the pull request, or brought it up to date
	URL    string `json:"url"`    // of the pull request, or else of the page that opens one
	Notes  int    `json:"notes"`  // that wait for review, and so were not sent
}

const proposalFile = "proposal.md"

func (c *proposeCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	proposal, err := store.Propose(ctx, gitstore.ShareOptions(c.shareFlags))
	if err != nil {
		return err
	}
	out.warnNews(store, store.TakeNews())
	out.warnHeldBack(proposal.HeldBack)
	// A squash merge takes its message from the title.
	result := proposeResult{Proposal: proposal, Notes: mine.WaitingNotes(store), Title: "Knowledge: " + proposal.Summary() + " [skip ci]"}
	if result.Body, err = proposalBody(ctx, store, proposal.Diff); err != nil {
		return err
	}
	if proposal.Commit != "" && !proposal.Empty() {
		if err := result.open(ctx, store); err != nil && !errors.Is(err, forge.ErrNoTool) {
			out.warn("the pull request was not opened: " + err.Error())
		}
	}
	return out.result(result, func() {
		c.print(store, out, result)
		out.lineOnNotes(result.Notes)
	})
}

func (r *proposeResult) open(ctx context.Context, store *gitstore.Store) error {
	repo := store.Repo()
	remote := forgeOf(ctx, repo, r.Remote)
	request := forge.Request{Base: r.Base, Branch: r.Branch, Title: r.Title, Body: r.Body}
	if r.Head != r.Remote {
		request.Fork = forgeOf(ctx, repo, r.Head)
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

func forgeOf(ctx context.Context, repo *git.Repo, remote string) forge.Repository {
	if expanded, _ := repo.Run(ctx, "remote", "get-url", remote); forge.Parse(expanded).Hosted() {
		return forge.Parse(expanded) // through url.<base>.insteadOf
	}
	return forge.Parse(repo.Config("remote." + remote + ".url"))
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
		}
		out.line("A description for it is in %s", safe(local.Of(store.Repo()).Path(proposalFile)))
	}
}
