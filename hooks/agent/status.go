package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// Status returns the state of each agent that is wired up in this worktree, or
// that has our plugin or extension. It fires each of their hooks once.
func Status(ctx context.Context, repo *git.Repo) (states []hooks.Hook) {
	if repo.Top == "" {
		return nil
	}
	for _, a := range agents {
		hook, commands := a.inspect(ctx, repo)
		if hook.File == "" {
			continue
		}
		hook.Event, hook.Reflects, hook.State = a.name, a.reflects(repo), hooks.Installed
		events := a.asked(hook.Reflects)
		if slices.ContainsFunc(events, func(e agentEvent) bool { return commands[e.name] == "" }) {
			hook.State = hooks.Overwritten
			if !slices.Contains(wired(repo), a) {
				hook.Todo = "run `" + a.initCommand(repo) + "`"
			}
		} else {
			input, _ := json.Marshal(probe{Dir: repo.Top, Probe: true}) // it always encodes
			silent := slices.ContainsFunc(events, func(e agentEvent) bool { return !hooks.Answers(ctx, repo, commands[e.name], string(input)) })
			hook.Answered = new(!silent)
		}
		hook.MCP, hook.Skill = a.findTools(ctx, repo)
		if wantsTools(repo) && (hook.MCP == "" || hook.Skill == "") {
			hook.Todo = cmp.Or(hook.Todo, "run `"+a.initCommand(repo)+"` to give it the MCP server and the skill")
		}
		states = append(states, hook)
	}
	return states
}

// A probe is the payload with which [Status] fires a hook.
type probe struct {
	Dir   string `json:"cwd"`
	Probe bool   `json:"git_knowledge_probe"`
}

func (a *agent) initCommand(repo *git.Repo) string {
	if slices.Contains(wired(repo), a) {
		return "git knowledge init"
	}
	return "git knowledge init --global"
}

// inspect fills in the Hook's File and Todo, and returns the commands that the agent will run.
func (a *agent) inspect(ctx context.Context, repo *git.Repo) (hook hooks.Hook, commands map[string]string) {
	note := a.wiring.kit(a, "", false).note(a)
	switch {
	case slices.Contains(wired(repo), a):
		hook.File = repo.Config(keyFor(repo, note))
	case slices.Contains(wiredGlobally(repo), a):
		hook.File = repo.Config(globalKey(note))
	default:
		if !hooks.LeftAlone(repo) {
			hook.File = a.packageIn(ctx, repo)
		}
		commands = map[string]string{}
		for _, event := range a.asked(true) {
			commands[event.name] = agentCommand("", a, event.name, fromPackage)
		}
		return hook, commands
	}
	if hook.File != "" {
		commands, hook.Todo = a.wiring.inspect(a, hook.File)
		return hook, commands
	}
	file := filepath.Join(cmp.Or(mainCheckout(repo), repo).Top, a.wiring.projectFile())
	hook.File = shown(repo, file)
	commands, hook.Todo = a.wiring.inspect(a, file)
	// A pull may have brought the file, so no command is run but one that we would write.
	for event, command := range commands {
		if command != agentCommand(hooks.Binary(repo), a, event, "") && command != agentCommand("", a, event, "") {
			delete(commands, event)
		}
	}
	return hook, commands
}
