package main

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/hooks"
)

func (s *status) describeHooks(out *printer) string {
	events := map[hooks.State][]string{}
	for _, hook := range s.Hooks {
		name := hook.Event
		if hook.Reflects {
			name += " (reflects)"
		}
		events[hook.State] = append(events[hook.State], name)
	}
	switch {
	case len(events[hooks.Overwritten]) > 0:
		return out.paint(red, strings.Join(events[hooks.Overwritten], ", ")+" overwritten or bypassed") + "; run `" + s.initCommand() + "` again"
	case len(events[hooks.Moved]) > 0:
		return out.paint(yellow, "installed for a git-knowledge that has moved") + "; run `" + s.initCommand() + "` again"
	case len(events[hooks.Missing]) > 0 && s.Global:
		return "covered by `init --global`, which installs git's hooks once an agent has worked here"
	case len(events[hooks.Missing]) > 0:
		return "not installed; run `git knowledge init`"
	}
	return "installed: " + strings.Join(events[hooks.Installed], ", ")
}

// describeAnswers says what came of firing the hooks.
func (s *status) describeAnswers(out *printer) string {
	var fired bool
	var silent []string
	for _, hook := range s.Hooks {
		fired = fired || hook.Answered != nil
		if hook.Answered != nil && !*hook.Answered {
			silent = append(silent, hook.Event)
		}
	}
	switch {
	case len(silent) > 0:
		return out.paint(red, "fired, but no answer from "+strings.Join(silent, ", ")) + "; check that git-knowledge is on PATH, and run `" + s.initCommand() + "` again"
	case fired:
		return "each was fired, and answered"
	}
	return ""
}

// initCommand returns the command that repairs the hooks.
func (s *status) initCommand() string {
	if s.Global {
		return "git knowledge init --global"
	}
	return "git knowledge init"
}

// describeTools names the agents that can ask for themselves.
func describeTools(states []hooks.Hook) string {
	var names []string
	for _, hook := range states {
		if hook.MCP != "" && hook.Skill != "" {
			names = append(names, hook.Event)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "MCP server and skill: " + strings.Join(names, ", ")
}
