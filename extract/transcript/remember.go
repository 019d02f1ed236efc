package transcript

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// ReadRemember keeps the statement in a Tool call's arguments, if the tool is
// our remember. Each agent puts its own prefix before that name, or none.
func (e *Event) ReadRemember(arguments []byte) {
	if !strings.HasSuffix(e.Tool, "remember") {
		return
	}
	var in struct {
		Content string `json:"content"`
	}
	_ = jsonval.Decode(arguments, &in) // the model may write anything here
	e.more().remembered = strings.Clone(in.Content)
}

// Remembers returns a text that holds what the call asked us to remember, or "" if it is no such call.
func (e *Event) Remembers() string {
	switch {
	case e.Kind == Shell && strings.Contains(e.Command, "--from-agent") && e.ShowsKnowledge():
		return e.Command
	case e.words != nil:
		return e.words.remembered
	}
	return ""
}

// CallsUs reports whether the event is a call of one of our MCP tools.
func (e *Event) CallsUs() bool {
	return e.Kind == Tool && text.ContainsAny(e.Tool, "git-knowledge", "git_knowledge")
}
