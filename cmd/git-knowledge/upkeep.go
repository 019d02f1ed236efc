package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/hooks/agent"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/roster"
)

// mendHooks comes before a command. What it cannot do is no reason for that to fail.
func mendHooks(ctx context.Context, repo *git.Repo, command string) {
	if command == "init" || command == "uninstall" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	err := agent.Mend(ctx, repo)
	if hooks.Outdated(repo) || command == "status" { // the rest can wait for the background
		err = errors.Join(err, hooks.Mend(ctx, repo))
	}
	if err != nil {
		hooks.LogFailure(ctx, ".", "upkeep", err)
	}
}

// withoutCatchUp lists the commands that mine for themselves, that promise to
// store nothing, or that show what the next push will send.
var withoutCatchUp = strings.Fields("init mine  extract verify  diff review")

// withoutRoster lists the commands that do not put a repository on the list for `search --all`.
var withoutRoster = strings.Fields("uninstall status extract verify fsck")

// standInForHooks comes after a command. It notes that the repository is in use,
// says if git's hooks are gone, and has the sessions mined that they missed.
func (p *printer) standInForHooks(ctx context.Context, repo *git.Repo, command string) {
	if !slices.Contains(withoutRoster, command) {
		roster.Note(repo)
	}
	if !hooks.Initialized(repo) && !hooks.Covered(repo) {
		return
	}
	p.warn(agent.TakeMoved(repo)...)
	if states, err := hooks.Status(ctx, repo); err == nil { // `status` would give the error
		gone := hooks.NewlyGone(ctx, repo, states)
		if saidSo := command == "status" || command == "init"; len(gone) > 0 && !saidSo {
			p.warn(fmt.Sprintf("git no longer runs our hooks for %s; run `git knowledge init` to put them back beside the others",
				strings.Join(gone, ", ")))
		}
	}
	if !slices.Contains(withoutCatchUp, command) {
		catchUp(repo, 0)
	}
}

func catchUp(repo *git.Repo, pause time.Duration) {
	binary, _ := os.Executable() // without it the start fails, and that is logged
	hooks.CatchUp(repo, binary, pause)
}
