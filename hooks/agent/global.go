package agent

import (
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// WireGlobally is [Wire] for every repository that a global installation covers.
func WireGlobally(ctx context.Context, user *git.Repo, binary string, names []string) ([]Wiring, error) {
	return wire(ctx, user, binary, names)
}

// Present names the agents that could be wired up, and that have a home or are on PATH.
func Present(ctx context.Context, user *git.Repo) []string {
	onPath := Detect(nil)
	return agentNames(slices.DeleteFunc(slices.Clone(agents), func(a *agent) bool {
		home, err := homeOf(ctx, user, a)
		return !slices.Contains(onPath, a.name) && (err != nil || !local.Exists(home))
	}))
}

// Watch gives hooks to those of the named agents that are not wired up. These
// tell them nothing, but show a global installation where they work. One that
// cannot be given them has a Warning.
func Watch(ctx context.Context, user *git.Repo, binary string, names []string) []Wiring {
	done := []Wiring{}
	for _, name := range names {
		a := agentNamed(name)
		if slices.Contains(wired(user), a) {
			continue
		}
		w, err := a.installHooks(ctx, user, binary)
		w.Agent, w.Trust = a.name, a.trust
		if err != nil {
			w.Warning = explainWiring("watch", a, err).Error()
		}
		done = append(done, w)
	}
	return done
}
