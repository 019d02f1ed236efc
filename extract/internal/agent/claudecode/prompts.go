package claudecode

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// controls are slash commands that ask nothing of the agent, even when it
// happens to act next.
var controls = text.Words(`/clear /compact /config /context /cost /effort /exit /login /mcp /model /permissions
	/plugin /rename /resume /status /usage`)

// prompt adds what the person typed, if there is any of that in a message's blocks.
func (c *reader) prompt(e transcript.Event, blocks ...string) {
	if e.Thread != "" && !c.Delegate {
		return
	}
	var typed []string
	for _, block := range blocks {
		block = strings.TrimSpace(agent.WithoutTags(block, "system-reminder", "ide_opened_file", "ide_selection",
			"ide_diagnostics", "user-prompt-submit-hook"))
		if strings.HasPrefix(block, "[Request interrupted by user") {
			e.Kind = transcript.Interrupt
			c.Add(e)
			_, block, _ = strings.Cut(block, "]")
			block = strings.TrimSpace(block)
		}
		if block != "" && !fromAgent(block) && !agent.HasAnyPrefix(block, "<local-command-", "<bash-", "<task-notification>",
			"Operation stopped by hook", "Stop hook feedback:", "Caveat: The messages below",
			"This session is being continued from", "Unknown skill:", "Unknown slash command") {
			typed = append(typed, block)
		}
	}
	e.Kind = transcript.Prompt
	e.Text = strings.Join(typed, "\n")
	e.Relayed = e.Thread != ""
	switch {
	case e.Text == "":
		return
	case agent.HasAnyPrefix(e.Text, "<command-name>", "<command-message>"):
		name := agent.Between(e.Text, "command-name")
		if controls[name] {
			return
		}
		e.Text = strings.TrimSpace(name + " " + agent.Between(e.Text, "command-args"))
		e.Provisional = true // it is a request only if the agent acts on it
	case strings.HasPrefix(e.Text, transcript.PlanPrefix):
		e.Text, _, _ = strings.Cut(e.Text, "\nIf you need specific details from before exiting plan mode")
		e.Relayed = true
	}
	c.Add(e)
}

// rejectionWords returns what a person said when turning a call down. Other
// refusals quote commands and hooks, which are not that person's words.
func rejectionWords(out string) string {
	if !strings.HasPrefix(out, "The user doesn't want to") {
		return ""
	}
	_, words, _ := strings.Cut(out, "the user said:")
	words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
	return words
}

// changeQueue follows what is sent while the agent works. It is removed from the
// queue when the agent is told, and some versions keep no other record of it.
func (c *reader) changeQueue(operation, content string) {
	switch operation {
	case "enqueue":
		c.queue = append(c.queue, strings.TrimSpace(content))
	case "popAll": // the person took it back
		c.queue = nil
	case "remove":
		for _, message := range c.queue {
			if agent.HasAnyPrefix(message, "<", `{"task_id"`, "/", "!") || fromAgent(message) {
				c.reports(message)
			} else {
				c.Note(archive.Prompt, message)
			}
		}
		c.queue = nil
	}
}

// settleSideSession deals with a session that a program opened by casting the agent
// in a role. Nobody typed its prompts, and if it did nothing it only observed or summed up another.
func (c *reader) settleSideSession() {
	if len(c.Events) == 0 || c.Delegate {
		return
	}
	opening := c.Events[0].Text
	observes := strings.Contains(opening, "<observed_from_primary_session>")
	cast := c.byProgram && agent.HasAnyPrefix(opening, "You are ", "You're ", "Hello memory agent")
	acted := slices.ContainsFunc(c.Events, func(e transcript.Event) bool { return e.Kind == transcript.Shell || e.Kind == transcript.Edit })
	if !observes && !cast {
		return
	}
	c.Unwanted, c.Indivisible = c.Unwanted || !acted, true
	for i := range c.Events {
		c.Events[i].Relayed = c.Events[i].Kind == transcript.Prompt
	}
}

// fromAgent reports whether a message in the user's role is another agent's, with or without a line to say so.
func fromAgent(message string) bool {
	lead, rest, _ := strings.Cut(message, "\n")
	if strings.HasPrefix(lead, "Another Claude session") || strings.Contains(lead, " sent a message") {
		message = strings.TrimSpace(rest)
	}
	return agent.HasAnyPrefix(message, "<teammate-message", "<agent-message", "<cross-session-message")
}
