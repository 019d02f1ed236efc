package claudecode

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// woken takes a message in the user's role, which the harness may have sent to an agent that had stopped.
func (c *reader) woken(message string) {
	if agent.HasAnyPrefix(message, "<task-notification>", "Stop hook feedback:") || fromAgent(message) {
		c.SentBack(message)
		c.reports(message)
	}
}

// reports keeps what subagents and teammates say in a message from the harness.
func (c *reader) reports(message string) {
	if strings.HasPrefix(message, "<task-notification>") {
		c.Note(archive.Report, agent.Between(message, "result"))
		c.backgroundEnded(message)
		return
	}
	for _, element := range strings.Split(message, "<teammate-message")[1:] {
		_, said, _ := strings.Cut(element, ">\n")
		said, _, _ = strings.Cut(said, "</teammate-message>")
		if !strings.HasPrefix(said, "{") { // such as a notice that it is idle
			c.Note(archive.Report, said)
		}
	}
}

// backgroundEnded gives a command its exit status from the notice of its end. Its output is not in the log.
func (c *reader) backgroundEnded(notice string) {
	const bySignal = 128 // as when a server is stopped
	i, known := c.background[agent.Between(notice, "task-id")]
	summary := strings.TrimSuffix(agent.Between(notice, "summary"), ")")
	code, exited := agent.NumberAfter(summary[max(0, strings.LastIndex(summary, "exit code")):], "exit code")
	if known && exited && code < bySignal {
		c.Events[i].Exited(code)
		c.Events[i].Output = ""
	}
}
