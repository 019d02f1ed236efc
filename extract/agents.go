// Package extract finds coding agents' logs and reads each format into one
// [transcript.Session].
//
// A [Project] finds a repository's logs, [Identify] tells what a file is,
// [Families] groups the logs that share history, and [Read] turns a family into
// sessions.
package extract

// agents is in the order in which they are offered a file: the loosest format is
// last. To add one, see package [agent].
var agents = []*agent{
	&claudeCode, &codex, &hermes, &geminiCLI, &copilotCLI, &cursor, &pi, &opencode, &aider, &atif, &sweagent, &plainAgent,
}

func agentNamed(name string) *agent {
	for _, a := range agents {
		if a.name == name {
			return a
		}
	}
	return nil
}
