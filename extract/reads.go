package extract

import (
	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// FilesRead returns the files that a tool call displays, given its name and its
// arguments in JSON as an agent reports them to a hook.
func FilesRead(tool string, arguments []byte) (files []string) {
	for _, e := range transcript.ToolEvents(transcript.Event{Kind: agent.ToolKind(tool), Tool: tool}, arguments) {
		files = append(files, e.FilesShown()...)
	}
	return files
}
