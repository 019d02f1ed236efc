package main

import (
	"context"
	"errors"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/hooks/agent"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

type uninstallCmd struct {
	Global bool `help:"Take back init --global, also from the repositories to which it gave hooks."`
}

func (c *uninstallCmd) Run(ctx context.Context, parsed *kong.Context, out *printer) error {
	if c.Global {
		return c.everywhere(ctx, out)
	}
	return withStore(parsed, func(store *gitstore.Store) error { return c.here(ctx, store, out) })
}

// withStore opens the store for a command that does not always need a repository.
func withStore(parsed *kong.Context, do func(*gitstore.Store) error) error {
	var failure error
	_, err := parsed.Call(func(store *gitstore.Store) { failure = do(store) })
	return errors.Join(err, failure)
}

func (*uninstallCmd) here(ctx context.Context, store *gitstore.Store, out *printer) error {
	repo := store.Repo()
	unwired, covered := agent.Wired(repo), hooks.Covered(repo)
	if err := errors.Join(hooks.Uninstall(ctx, store), agent.Unwire(ctx, repo)); err != nil {
		return err
	}
	result := struct {
		Kept   string   `json:"kept"`
		Agents []string `json:"agents"`
	}{store.Ref(), unwired}
	return out.result(result, func() {
		out.line("Hooks removed%s. Any findings stay on %s.", alsoFrom(unwired), store.Ref())
		if sessions, _ := archive.Of(repo).Sessions(); len(sessions) > 0 { // `fsck` would give any error
			out.line("The archive of conversations stays too, in %s.", safe(string(archive.Of(repo))))
		}
		if covered {
			out.line("%s", out.wrap("`init --global` now leaves this repository alone; `git knowledge uninstall --global` removes it from all.", 0))
		}
		if !hooks.LeftAlone(repo) {
			printPackaged(ctx, repo, out, " To silence it only here, run `git config knowledge.global false`.")
		}
	})
}

func (*uninstallCmd) everywhere(ctx context.Context, out *printer) error {
	user, err := git.User(ctx)
	if err != nil {
		return err
	}
	unwired := agent.Wired(user)
	freed, err := hooks.UninstallGlobal(ctx, user)
	if err := errors.Join(err, agent.Unwire(ctx, user)); err != nil {
		return err
	}
	result := struct {
		Repositories []string `json:"repositories"`
		Agents       []string `json:"agents"`
	}{freed, unwired}
	return out.result(result, func() {
		out.line("%s", out.wrap("Global hooks removed"+alsoFrom(unwired)+". Any findings stay, and so do the hooks where you ran `init` yourself.", 0))
		for _, dir := range freed {
			out.line("  removed from %s", safe(dir))
		}
		printPackaged(ctx, user, out, "")
	})
}

func alsoFrom(agents []string) string {
	if len(agents) == 0 {
		return ""
	}
	return ", also from " + strings.Join(agents, ", ")
}

// printPackaged names what only the agent can remove.
func printPackaged(ctx context.Context, repo *git.Repo, out *printer, more string) {
	for _, command := range agent.Packaged(ctx, repo) {
		out.line("%s", out.wrap("An agent still has our plugin; `"+command+"` removes it."+more, 0))
	}
}
