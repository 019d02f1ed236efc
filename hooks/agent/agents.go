// Package agent wires coding agents up, and answers their hooks.
//
// [Wire] makes an agent call the binary as it works, and [Answer] then hands
// it the knowledge that bears on what it is doing. An agent is one entry in
// the list in this file.
package agent

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

// A moment is a point in a session at which an agent calls us.
type moment uint8

const (
	atStart   moment = iota + 1 // of a session or subagent
	atPrompt                    // before the model sees a request
	atResult                    // after a tool call
	atFailure                   // after a tool call that failed
	atCompact                   // the model is about to lose what it was told
	atEnd                       // of a session, or else of a turn
	atTurnEnd                   // the agent has answered, and can be asked for one more step
)

// An agentEvent is an agent's name for a moment.
type agentEvent struct {
	name   string
	moment moment
	tools  string // a pattern for the tools or triggers that matter, which spares the others a process
}

// An agent is a program that can be wired up.
type agent struct {
	name     string
	logs     string   // its name in package extract
	programs []string // any of these on PATH shows that it is installed
	events   []agentEvent
	turnEnd  string // the event at which it can be asked to reflect, if any
	wiring   wiring
	servers  servers    // nil if its plugin registers the MCP server
	packaged *packaging // if we ship a plugin or extension for it
	reply    func(event string, in *payload, context string) reply
	trust    string // where the user must allow the hooks
}

// timeout is in seconds. Codex allows no more at a session's end.
const timeout = 3

var agents = []*agent{{
	name: "claude-code", logs: "claude-code", programs: []string{"claude"},
	events: []agentEvent{
		{"SessionStart", atStart, ""}, {"SubagentStart", atStart, ""}, {"UserPromptSubmit", atPrompt, ""},
		{"PostToolUse", atResult, "Bash|PowerShell|Edit|MultiEdit|Write|Read"}, {"PostToolUseFailure", atFailure, ""},
		{"SessionEnd", atEnd, ""},
	},
	turnEnd:  "Stop",
	wiring:   settings{file: ".claude/settings.local.json", personal: true, userFile: "settings.json", timeout: timeout},
	servers:  jsonServers{file: claudeState, kind: "stdio"},
	packaged: &packaging{claudePlugin, "claude plugin uninstall"},
	reply:    claudeReply,
	trust:    "Claude Code runs the hooks from its next session, once you trust this folder.",
}, {
	name: "codex", logs: "codex", programs: []string{"codex"},
	events: []agentEvent{
		{"SessionStart", atStart, ""}, {"UserPromptSubmit", atPrompt, ""}, {"PostToolUse", atResult, "Bash|apply_patch"},
		{"SessionEnd", atEnd, ""},
	},
	turnEnd: "Stop",
	wiring:  settings{file: ".codex/hooks.json", userFile: "hooks.json", timeout: timeout},
	servers: tomlServers{},
	reply:   claudeReply,
	trust:   "Codex skips the hooks, without a word, until you approve them in /hooks.",
}, {
	name: "gemini", logs: "gemini-cli", programs: []string{"gemini"},
	events: []agentEvent{
		{"SessionStart", atStart, ""}, {"BeforeAgent", atPrompt, ""}, {"AfterTool", atResult, "run_shell_command|replace|write_file|read_file"},
		// With the trigger "auto" it comes before every request to the model, compacted or not.
		{"PreCompress", atCompact, "manual"}, {"SessionEnd", atEnd, ""},
	},
	turnEnd:  "AfterAgent",
	wiring:   settings{file: ".gemini/settings.json", userFile: "settings.json", timeout: timeout * 1000},
	servers:  jsonServers{file: inHome("settings.json")},
	packaged: &packaging{geminiExtension, "gemini extensions uninstall"},
	reply:    claudeReply,
	trust:    "Gemini CLI runs the hooks from its next session, once you trust this folder.",
}, {
	name: "cursor", logs: "cursor", programs: []string{"cursor", "cursor-agent"},
	events: []agentEvent{
		{"sessionStart", atStart, ""}, {"beforeSubmitPrompt", atPrompt, ""}, {"postToolUse", atResult, "Shell|Write|StrReplace|Read"},
		{"postToolUseFailure", atFailure, ""}, {"preCompact", atCompact, ""}, {"sessionEnd", atEnd, ""},
	},
	wiring:  settings{file: ".cursor/hooks.json", userFile: "hooks.json", timeout: timeout, flat: true},
	servers: jsonServers{file: inHome("mcp.json"), workspace: "${workspaceFolder}"},
	reply:   cursorReply,
	trust:   "Cursor runs the hooks in new chats, once you trust this workspace.",
}, {
	name: "copilot", logs: "copilot-cli", programs: []string{"copilot"},
	events: []agentEvent{
		{"sessionStart", atStart, ""}, {"userPromptTransformed", atPrompt, ""},
		{"postToolUse", atResult, "bash|powershell|edit|create|apply_patch|str_replace_editor|view"},
		{"preCompact", atCompact, ""}, {"sessionEnd", atEnd, ""},
	},
	turnEnd: "agentStop",
	wiring:  settings{file: ".github/hooks/git-knowledge.json", userFile: "hooks/git-knowledge.json", timeout: timeout, flat: true},
	servers: jsonServers{file: inHome("mcp-config.json"), kind: "local", tools: []string{"*"}},
	reply:   copilotReply,
	trust:   "Copilot CLI runs the hooks from its next session.",
}, {
	name: "opencode", logs: "opencode", programs: []string{"opencode"},
	events: pluginEvents,
	wiring: opencodePlugin{},
	reply:  pluginReply,
	trust:  "OpenCode loads the plugin when it next starts.",
}, {
	name: "hermes", logs: "hermes", programs: []string{"hermes"},
	events:  pluginEvents,
	wiring:  hermesPlugin{},
	servers: yamlServers{},
	reply:   pluginReply,
	trust:   "Hermes loads the plugin once you " + enableHermes + ".",
}}

// formerTools are the patterns that the last release wrote. Unlike a user's own,
// one that has changed since is replaced when the agent is wired up again.
var formerTools = text.Words(`Bash|PowerShell|Edit|MultiEdit|Write Bash|PowerShell run_shell_command|replace|write_file
	Shell|Write|StrReplace Shell bash|powershell|edit|create|apply_patch|str_replace_editor`)

// pluginEvents are what our own plugins send.
var pluginEvents = []agentEvent{{"prompt", atPrompt, ""}, {"tool", atResult, ""}, {"compact", atCompact, ""}, {"idle", atEnd, ""}}

func agentNamed(name string) *agent {
	for _, a := range agents {
		if a.name == name || a.logs == name {
			return a
		}
	}
	return nil
}

func agentNames(list []*agent) []string {
	names := []string{}
	for _, a := range list {
		names = append(names, a.name)
	}
	return names
}

// CheckNames returns an error unless each name is of an agent that can be wired up.
func CheckNames(names []string) error {
	for _, name := range names {
		if agentNamed(name) == nil {
			return hint.With(fmt.Errorf("cannot wire up %q", name),
				"choose from %s; any other agent can run `git knowledge inject`", strings.Join(agentNames(agents), ", "))
		}
	}
	return nil
}

// Detect names the agents that could be wired up and are on PATH or have left logs.
func Detect(logs []mine.Logs) []string {
	onPath := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	return agentNames(slices.DeleteFunc(slices.Clone(agents), func(a *agent) bool {
		return !slices.ContainsFunc(a.programs, onPath) &&
			!slices.ContainsFunc(logs, func(l mine.Logs) bool { return l.Agent == a.logs && l.Total > 0 })
	}))
}

func (a *agent) reportsStart() bool {
	return slices.ContainsFunc(a.events, func(e agentEvent) bool { return e.moment == atStart })
}

// asked returns the events that we ask for, with or without reflection.
func (a *agent) asked(reflects bool) []agentEvent {
	if !reflects || a.turnEnd == "" {
		return a.events
	}
	return append(slices.Clip(a.events), agentEvent{a.turnEnd, atTurnEnd, ""})
}

// moment returns 0 for an event that we never ask for.
func (a *agent) moment(event string) moment {
	for _, e := range a.asked(true) {
		if e.name == event {
			return e.moment
		}
	}
	return 0
}
