package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// reflectKey says whether an agent is asked for lessons. It is unset until the user has chosen.
func reflectKey(a *agent) string { return "knowledge." + a.name + ".reflect" }

func (a *agent) reflects(repo *git.Repo) bool {
	on, _ := repo.ConfigBool(reflectKey(a), false) // only a clear yes spends the user's tokens
	return on && a.turnEnd != ""
}

func ableToReflect(list []*agent) []*agent {
	return slices.DeleteFunc(slices.Clone(list), func(a *agent) bool { return a.turnEnd == "" })
}

// SetReflection turns reflection on or off for those of the named agents that
// can reflect, or with no names for those wired up. [Wire] then changes their hooks.
func SetReflection(ctx context.Context, repo *git.Repo, names []string, on bool) error {
	chosen := wired(repo)
	if len(names) > 0 {
		chosen = slices.DeleteFunc(slices.Clone(agents), func(a *agent) bool {
			return !slices.ContainsFunc(names, func(name string) bool { return agentNamed(name) == a })
		})
	}
	able := ableToReflect(chosen)
	if on && len(able) == 0 {
		err := errors.New("no agent is wired up to reflect")
		if len(chosen) > 0 {
			err = fmt.Errorf("%s cannot be asked to reflect", strings.Join(agentNames(chosen), " and "))
		}
		return hint.With(err, "add --agent with one of %s", strings.Join(agentNames(ableToReflect(agents)), ", "))
	}
	for _, a := range able {
		if err := repo.SetConfig(ctx, reflectKey(a), strconv.FormatBool(on)); err != nil {
			return err
		}
	}
	return nil
}

// MayReflect names the wired agents that could reflect, and for which the user has not chosen.
func MayReflect(store *gitstore.Store) []string {
	repo := store.Repo()
	return agentNames(slices.DeleteFunc(ableToReflect(wired(repo)), func(a *agent) bool { return repo.Config(reflectKey(a)) != "" }))
}
