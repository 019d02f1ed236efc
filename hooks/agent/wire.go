package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// agentsKey lists the agents that are wired up.
const agentsKey = "knowledge.agents"

// A wiring is a way to make an agent call us.
type wiring interface {
	// install changes nothing if it is already done. It fills in the Wiring's File and Shared.
	install(ctx context.Context, repo *git.Repo, a *agent, binary string) (Wiring, error)
	remove(ctx context.Context, repo *git.Repo, a *agent) error
	// inspect fills in the Hook's File and Todo, and reports whether the agent will call us.
	inspect(repo *git.Repo, a *agent) (hooks.Hook, bool)
}

// Wiring says how an agent was wired up.
type Wiring struct {
	Agent  string `json:"agent"`
	File   string `json:"file"`   // relative to the worktree if it is inside
	Shared bool   `json:"shared"` // git does not ignore the file, so it names no path of this machine
	Trust  string `json:"trust"`  // where the user must allow the hooks
}

func wired(repo *git.Repo) []*agent {
	names := strings.Fields(repo.Config(agentsKey))
	return slices.DeleteFunc(slices.Clone(agents), func(a *agent) bool { return !slices.Contains(names, a.name) })
}

// Wired names the agents that are wired up.
func Wired(store *gitstore.Store) []string { return agentNames(wired(store.Repo())) }

// Wire makes the named agents, and those wired up before, call binary as they
// work in this worktree. It also builds the index, which their hooks never wait
// for. Wiring again changes nothing.
func Wire(ctx context.Context, store *gitstore.Store, binary string, names []string) ([]Wiring, error) {
	if err := CheckNames(names); err != nil {
		return nil, err
	}
	repo := store.Repo()
	done := []Wiring{}
	if repo.Top == "" && len(names) > 0 {
		return nil, hint.With(errors.New("an agent needs a worktree to be wired up in"), "run `git knowledge init --agent` in one")
	}
	for _, a := range agents {
		known := wired(repo)
		if repo.Top == "" || !slices.Contains(known, a) && !slices.ContainsFunc(names, func(name string) bool { return agentNamed(name) == a }) {
			continue
		}
		w, err := a.wiring.install(ctx, repo, a, binary)
		if err == nil && !slices.Contains(known, a) {
			err = repo.SetConfig(ctx, agentsKey, strings.Join(agentNames(append(known, a)), " "))
		}
		if err != nil {
			return nil, explainWiring("wire up", a, err)
		}
		w.Agent = a.name
		w.Trust = a.trust
		done = append(done, w)
	}
	if len(done) == 0 {
		return done, nil
	}
	ix, err := index.Open(ctx, store)
	if err == nil {
		ix.Close()
	}
	return done, err
}

// Unwire undoes [Wire] in every worktree. An agent whose settings cannot be
// changed stays listed, for another try.
func Unwire(ctx context.Context, store *gitstore.Store) error {
	repo := store.Repo()
	var errs []error
	var left []*agent
	for _, a := range wired(repo) {
		if err := a.wiring.remove(ctx, repo, a); err != nil {
			errs = append(errs, explainWiring("unwire", a, err))
			left = append(left, a)
		}
	}
	if len(left) > 0 {
		return errors.Join(append(errs, repo.SetConfig(ctx, agentsKey, strings.Join(agentNames(left), " ")))...)
	}
	return repo.UnsetConfig(ctx, agentsKey)
}

func explainWiring(step string, a *agent, err error) error {
	err = fmt.Errorf("%s %s: %w", step, a.name, err)
	if hint.Of(err) != "" {
		return err
	}
	return hint.With(err, "check that the file and its folder are writable, then run the command again")
}

// Status returns the state of each wired agent in this worktree.
func Status(store *gitstore.Store) (states []hooks.Hook) {
	repo := store.Repo()
	if repo.Top == "" {
		return nil
	}
	for _, a := range wired(repo) {
		hook, runs := a.wiring.inspect(repo, a)
		hook.Event = a.name
		hook.State = hooks.Overwritten
		if runs {
			hook.State = hooks.Installed
		}
		states = append(states, hook)
	}
	return states
}
