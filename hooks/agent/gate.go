package agent

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// flagOf returns the flag that says where a hook is installed.
func flagOf(a *agent, flags []string) string {
	_, hermes := a.wiring.(hermesPlugin) // the last release's passes none
	switch {
	case slices.Contains(flags, fromPackage):
		return fromPackage
	case slices.Contains(flags, ifWired) || hermes:
		return ifWired
	}
	return ""
}

// speaksIn reports whether a repository has asked for this hook's answers.
func (v *visit) speaksIn(repo *git.Repo) bool {
	switch v.flag {
	case ifWired:
		return v.agent.wiredIn(repo)
	case fromPackage:
		return !hooks.LeftAlone(repo)
	}
	return true
}

// admit reports whether the visit is to go on. If a global installation covers
// the repository, it has that adopted, and lets the end of any session through to be mined.
func (v *visit) admit(ctx context.Context, repo *git.Repo) (bool, error) {
	speaks := v.speaksIn(repo)
	if !speaks && !hooks.Covered(repo) {
		return false, nil
	}
	if archive.Skipping() {
		if err := archive.Of(repo).KeepOut(v.in.session(v.agent)); err != nil {
			return false, fmt.Errorf("keep the session out: %w", err)
		}
	}
	if err := hooks.NoteAgent(repo, v.binary); err != nil {
		return false, err
	}
	return (speaks || v.moment == atEnd) && !v.heardElsewhere(ctx, local.Of(repo)), nil
}

// answerProbe shows that the hook would be answered. It changes nothing.
func (v *visit) answerProbe(ctx context.Context) outcome {
	repo, err := git.Open(ctx, v.in.dir())
	if err != nil || !v.speaksIn(repo) {
		return outcome{err: err}
	}
	return outcome{reply: []byte(hooks.ProbeAnswer + "\n")}
}
