package agent

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// agentsNote lists the agents that are wired up. See [keyFor].
const agentsNote = "agents"

// A wiring is a way to make an agent call us.
type wiring interface {
	// kit returns what does that from the agent's home.
	kit(a *agent, binary string, reflects bool) kit
	// projectFile names the file of a worktree that can do it too, if any.
	projectFile() string
	// leaving takes us out of that file. If it is disposable, it goes once it is empty.
	leaving(file string, a *agent, disposable bool) edit
	// inspect reads either. It returns the shell command for each event, and what the user has left to do.
	inspect(a *agent, place string) (commands map[string]string, todo string)
}

// Wiring says how an agent was wired up.
type Wiring struct {
	Agent    string `json:"agent"`
	File     string `json:"file"`              // with the hooks; relative to the worktree if it is inside
	Shared   bool   `json:"shared"`            // git does not ignore the file, so it names no path of this machine
	Trust    string `json:"trust"`             // where the user must allow the hooks
	Reflects bool   `json:"reflects"`          // it is asked for lessons at the end of a telling turn
	MCP      string `json:"mcp,omitempty"`     // the file that registers the server
	Skill    string `json:"skill,omitempty"`   // the skill's file
	Warning  string `json:"warning,omitempty"` // why either is missing
}

func listedIn(names string) []*agent {
	return slices.DeleteFunc(slices.Clone(agents), func(a *agent) bool { return !slices.Contains(strings.Fields(names), a.name) })
}

// wired returns the agents that were wired up in a repository itself, or for the [git.User].
func wired(repo *git.Repo) []*agent { return listedIn(repo.Config(keyFor(repo, agentsNote))) }

// wiredGlobally returns those that a global installation wires up in a repository.
func wiredGlobally(repo *git.Repo) []*agent {
	if !hooks.Covered(repo) {
		return nil
	}
	return listedIn(repo.Config(globalKey(agentsNote)))
}

func (a *agent) wiredIn(repo *git.Repo) bool {
	return slices.Contains(wired(repo), a) || slices.Contains(wiredGlobally(repo), a)
}

// Wired names the agents that were wired up in a repository itself, or for the [git.User].
func Wired(repo *git.Repo) []string { return agentNames(wired(repo)) }

// WiredGlobally names the agents that a global installation wires up in a repository.
func WiredGlobally(repo *git.Repo) []string { return agentNames(wiredGlobally(repo)) }

// Wire makes the named agents, and those wired up before, call binary as they
// work in any of the repository's worktrees, and gives them the MCP server and
// the skill. It also builds the index, which their hooks never wait for. Wiring
// again changes nothing.
func Wire(ctx context.Context, store *gitstore.Store, binary string, names []string) ([]Wiring, error) {
	repo := store.Repo()
	if repo.Top == "" && len(names) > 0 {
		return nil, hint.With(errors.New("an agent needs a worktree to be wired up in"), "run `git knowledge init --agent` in one")
	}
	if repo.Top == "" {
		return []Wiring{}, nil
	}
	done, err := wire(ctx, repo, binary, names)
	if err != nil || len(done) == 0 {
		return done, err
	}
	ix, err := index.Open(ctx, store)
	if err == nil {
		ix.Close()
	}
	return done, err
}

func wire(ctx context.Context, repo *git.Repo, binary string, names []string) ([]Wiring, error) {
	if err := CheckNames(names); err != nil {
		return nil, err
	}
	done := []Wiring{}
	for _, a := range agents {
		known := wired(repo)
		if !slices.Contains(known, a) && !slices.ContainsFunc(names, func(name string) bool { return agentNamed(name) == a }) {
			continue
		}
		w, err := a.installHooks(ctx, repo, binary)
		if err == nil && !slices.Contains(known, a) {
			err = repo.SetConfig(ctx, keyFor(repo, agentsNote), strings.Join(agentNames(append(known, a)), " "))
		}
		if err != nil {
			return nil, explainWiring("wire up", a, err)
		}
		w.Agent, w.Trust, w.Reflects = a.name, a.trust, a.reflects(repo)
		// The hooks do not need the rest, so a file that cannot be changed stops nothing.
		if err := a.installTools(ctx, repo, binary); err != nil {
			err = explainWiring("give the MCP server and the skill to", a, err)
			w.Warning = err.Error() + "; " + hint.Of(err)
		}
		w.MCP, w.Skill = a.findTools(ctx, repo)
		done = append(done, w)
	}
	return done, nil
}

// installHooks fills in the Wiring's File and Shared.
func (a *agent) installHooks(ctx context.Context, repo *git.Repo, binary string) (Wiring, error) {
	if s, ok := a.wiring.(settings); ok && s.fitsProject(ctx, repo, a) {
		return s.installInProject(ctx, repo, a, binary)
	}
	place, err := a.wiring.kit(a, binary, a.reflects(repo)).install(ctx, repo, a)
	if err != nil {
		return Wiring{}, err
	}
	return Wiring{File: place}, a.leaveProject(ctx, repo, true)
}

// leaveProject takes the hooks out of the file of each worktree, but for any that the team has committed.
func (a *agent) leaveProject(ctx context.Context, repo *git.Repo, spareCommitted bool) error {
	file := a.wiring.projectFile()
	if file == "" || repo.IsUser() {
		return nil
	}
	return takeFromWorktrees(ctx, repo, file, func(created bool, revision string) edit {
		if spareCommitted {
			if committed, _ := repo.Run(ctx, "cat-file", "blob", revision); mentionsUs([]byte(committed)) || isOurs([]byte(committed)) {
				return func(old []byte) ([]byte, error) { return old, nil }
			}
		}
		return a.wiring.leaving(file, a, created)
	})
}

// Unwire undoes [Wire] in every worktree, or [WireGlobally] for the [git.User].
// An agent whose settings cannot be changed stays listed, for another try.
func Unwire(ctx context.Context, repo *git.Repo) error {
	var errs []error
	var left []*agent
	for _, a := range agents {
		err := errors.Join(toolKit(a, "").remove(ctx, repo, a), a.wiring.kit(a, "", false).remove(ctx, repo, a))
		if slices.Contains(wired(repo), a) {
			err = errors.Join(err, a.leaveProject(ctx, repo, false), repo.UnsetConfig(ctx, reflectKey(a)))
		}
		if err != nil {
			errs = append(errs, explainWiring("unwire", a, err))
		}
		if err != nil && slices.Contains(wired(repo), a) {
			left = append(left, a)
		}
	}
	key := keyFor(repo, agentsNote)
	if len(left) > 0 {
		return errors.Join(append(errs, repo.SetConfig(ctx, key, strings.Join(agentNames(left), " ")))...)
	}
	return errors.Join(append(errs, repo.UnsetConfig(ctx, key))...)
}

func explainWiring(step string, a *agent, err error) error {
	err = fmt.Errorf("%s %s: %w", step, a.name, err)
	if hint.Of(err) != "" {
		return err
	}
	return hint.With(err, "check that the file and its folder are writable, then run the command again")
}

// shown returns a path relative to the worktree, if it is inside.
func shown(repo *git.Repo, path string) string {
	if short, err := filepath.Rel(repo.Top, path); err == nil && filepath.IsLocal(short) {
		return filepath.ToSlash(short)
	}
	return path
}
