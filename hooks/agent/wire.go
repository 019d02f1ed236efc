package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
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
	Agent    string `json:"agent"`
	File     string `json:"file"`     // relative to the worktree if it is inside
	Shared   bool   `json:"shared"`   // git does not ignore the file, so it names no path of this machine
	Trust    string `json:"trust"`    // where the user must allow the hooks
	Reflects bool   `json:"reflects"` // it is asked for lessons at the end of a telling turn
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
		w.Reflects = a.reflects(repo)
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

// movedFile holds what the user is yet to be told of [Mend]'s work.
const movedFile = "agents-moved"

// Mend moves hooks out of a project's settings that a team may commit. [TakeMoved] tells of it.
func Mend(ctx context.Context, repo *git.Repo) error {
	misplaced := func(a *agent) bool {
		s, ok := a.wiring.(settings)
		return ok && repo.Top != "" && s.misplaced(ctx, repo, a)
	}
	if !slices.ContainsFunc(wired(repo), misplaced) {
		return nil
	}
	state := local.Of(repo)
	unlock, err := state.Lock(ctx, movedFile)
	if err != nil {
		return err
	}
	defer unlock()
	errs := []error{repo.ReadConfig(ctx)} // whoever held the lock may have done it
	for _, a := range wired(repo) {
		if !misplaced(a) {
			continue
		}
		w, err := a.wiring.install(ctx, repo, a, hooks.Binary(repo))
		if err != nil {
			errs = append(errs, explainWiring("move the hooks of", a, err))
			continue
		}
		news, _ := os.ReadFile(state.Path(movedFile)) // there may be none
		errs = append(errs, state.Write(movedFile, fmt.Appendf(news, "the hooks for %s have moved to %s, out of git's way. %s\n", a.name, w.File, a.trust)))
	}
	return errors.Join(errs...)
}

// TakeMoved returns, once, a line for each agent whose hooks [Mend] has moved.
func TakeMoved(repo *git.Repo) []string {
	path := local.Of(repo).Path(movedFile)
	news, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	_ = os.Remove(path) // else it is said again
	return strings.Split(strings.TrimSpace(string(news)), "\n")
}

// Unwire undoes [Wire] in every worktree. An agent whose settings cannot be
// changed stays listed, for another try.
func Unwire(ctx context.Context, store *gitstore.Store) error {
	repo := store.Repo()
	var errs []error
	var left []*agent
	for _, a := range wired(repo) {
		if err := errors.Join(a.wiring.remove(ctx, repo, a), repo.UnsetConfig(ctx, reflectKey(a))); err != nil {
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
		hook.Reflects = a.reflects(repo)
		hook.State = hooks.Overwritten
		if runs {
			hook.State = hooks.Installed
		}
		states = append(states, hook)
	}
	return states
}
