// Package extract finds coding agents' logs and reads each format into one
// [transcript.Session].
//
// A [Project] finds a repository's logs, [Identify] tells what a file is,
// [Families] groups the logs that share history, and [Read] turns a family into
// sessions.
package extract

import (
	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/aider"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/amp"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/antigravity"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/atif"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/claudecode"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/cline"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/codex"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/copilotchat"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/copilotcli"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/cursor"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/droid"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/geminicli"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/hermes"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/kilocode"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/opencode"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/pi"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/plain"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/qwencode"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/roocode"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/sweagent"
)

// agents is in the order in which they are offered a file: the loosest format is
// last. To add one, see package agent.
var agents = []*agent.Agent{
	&claudecode.Agent,
	&codex.Agent,
	&copilotchat.Agent,
	&kilocode.Agent, // before the agents that it came from
	&roocode.Agent,
	&cline.Agent,
	&amp.Agent,
	&antigravity.Agent,
	&qwencode.Agent,
	&droid.Agent,
	&hermes.Agent,
	&geminicli.Agent,
	&copilotcli.Agent,
	&cursor.Agent,
	&pi.Agent,
	&opencode.Agent,
	&aider.Agent,
	&atif.Agent,
	&sweagent.Agent,
	&plain.Agent,
}

func agentNamed(name string) *agent.Agent {
	for _, a := range agents {
		if a.Name == name {
			return a
		}
	}
	return nil
}
