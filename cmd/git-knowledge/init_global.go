package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/hooks/agent"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

type globalInit struct {
	hooks.Global
	Agents   []agent.Wiring    `json:"agents"`
	Watched  []agent.Wiring    `json:"watched"` // agents whose hooks only show where they work
	Detected []string          `json:"detected"`
	Mined    map[string]*mined `json:"mined,omitempty"` // by repository
}

// everywhere is `init --global`.
func (c *initCmd) everywhere(ctx context.Context, out *printer) error {
	binary, err := ownPath()
	if err != nil {
		return err
	}
	user, err := git.User(ctx)
	if err != nil {
		return err
	}
	if c.Reflect != nil {
		if err := agent.SetReflection(ctx, user, c.Agent, *c.Reflect); err != nil {
			return err
		}
	}
	result := globalInit{Watched: []agent.Wiring{}, Detected: agent.Present(ctx, user)}
	if result.Global, err = hooks.InstallGlobal(ctx, user, binary); err != nil {
		return err
	}
	if result.Agents, err = agent.WireGlobally(ctx, user, binary, c.Agent); err != nil {
		return err
	}
	if !result.SeesCommits {
		result.Watched = agent.Watch(ctx, user, binary, result.Detected)
	}
	if !out.json {
		result.print(out)
	}
	now := c.Mine != nil && *c.Mine
	if c.Mine == nil && len(result.Repositories) > 0 && out.interactive && !out.json {
		now = out.confirm("Mine their sessions now?", true)
	}
	if now {
		result.mine(ctx, out)
	}
	return out.result(result, func() {
		if !now && len(result.Repositories) > 0 {
			out.line("%s", out.wrap("Each is mined at its next commit or session; `git knowledge init --global --mine` mines them now.", 0))
		}
	})
}

func (g *globalInit) print(out *printer) {
	say := func(format string, args ...any) { out.line("%s", out.wrap(safe(fmt.Sprintf(format, args...)), 0)) }
	say("Installed for every repository. Each gets the hooks once an agent has worked in it; the others are not touched.")
	printAgents(out, g.Agents, g.Detected, "git knowledge init --global")
	if !g.SeesCommits {
		g.printWatched(out, say)
	}
	if len(g.Repositories) > 0 {
		say("Agents have worked in these, which now have the hooks:")
	}
	for _, dir := range g.Repositories {
		out.line("  %s", safe(dir))
	}
	out.warn(g.Warnings...)
}

func (g *globalInit) printWatched(out *printer, say func(format string, args ...any)) {
	const why = "A git before 2.54 has no hook for all repositories that is safe to set, so "
	working := slices.DeleteFunc(slices.Clone(g.Watched), func(w agent.Wiring) bool { return w.Warning != "" })
	switch {
	case len(working) > 0:
		say(why + "these agents' hooks report where they work, and tell them nothing:")
	case len(g.Agents) == 0:
		say(why + "a new repository is noticed only by an agent's hook, or by a `git knowledge` command in it. Run this again once you have an agent.")
	}
	for _, w := range g.Watched {
		if w.Warning != "" {
			out.warn(w.Warning)
		} else {
			out.line("  %s", out.wrap(safe(w.File+": "+w.Trust), 4))
		}
	}
}

// mine goes on after a repository that fails.
func (g *globalInit) mine(ctx context.Context, out *printer) {
	g.Mined = map[string]*mined{}
	for _, dir := range g.Repositories {
		store, err := gitstore.Open(ctx, dir)
		if err == nil {
			g.Mined[dir], err = mineAndIndex(ctx, store, mine.Options{}, out)
			store.Close()
		}
		if err != nil {
			out.warn(dir + ": " + strings.TrimSpace(err.Error()))
		} else if report := g.Mined[dir]; !out.json {
			out.line("%s: %s from %s", safe(dir), text.Count(report.New, "new finding"), text.Count(report.Sessions, "session"))
		}
	}
}
