package opencode

import (
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// An entry is a message of version 2. What the harness adds has types of its own.
type entry struct {
	ID    string `json:"id"`
	Type  string `json:"type"`
	Time  times  `json:"time"`
	Text  string `json:"text"`
	Model struct {
		ID string `json:"id"`
	} `json:"model"`
	Content  []json.RawMessage `json:"content"`
	Error    fault             `json:"error"`
	Metadata json.RawMessage   `json:"metadata"`
}

type fault struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// An item is a part of an entry's content.
type item struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	ID    string `json:"id"`
	Name  string `json:"name"`
	Time  times  `json:"time"`
	State struct {
		Status   string          `json:"status"`
		Input    json.RawMessage `json:"input"`
		Content  jsonval.Texts   `json:"content"`
		Metadata json.RawMessage `json:"metadata"`
		Error    fault           `json:"error"`
	} `json:"state"`
}

var (
	attachedFile = text.Pattern(`(?s)\s*<file name="[^"]*">.*?</file>`)
	// notice is how the result of a subagent or of a command in the background is wrapped.
	notice = text.Pattern(`(?s)\A<(?:subagent|shell) .*?">\n(.*)\n</(?:subagent|shell)>\z`)
)

// entry reads a message of version 2 as its like in version 1.
func (o *reader) entry(e *entry) {
	o.undone = o.undone || e.ID == o.undoFrom && e.ID != ""
	m := message{ID: e.ID, Role: e.Type, Model: e.Model.ID, Time: e.Time}
	switch {
	case o.undone:
		o.Understood = true
	case e.Type == "user":
		typed := strings.TrimPrefix(attachedFile().ReplaceAllString(e.Text, ""), "You are a subagent spawned by another session.\n")
		o.message(&m, []messagePart{{Type: "text", Text: typed}})
	case e.Type == "assistant":
		if e.Error.Type == "aborted" {
			m.Error.Name = "MessageAbortedError"
		}
		o.message(&m, o.partsOf(e))
	case e.Type == "compaction":
		o.compacted = true
	case e.Type == "synthetic":
		ended := shellOf(e.Metadata)
		if i, ok := o.shells[ended.ID]; ok && ended.ID != "" && ended.Exit != nil {
			printed := notice().ReplaceAllString(e.Text, "$1")
			if *ended.Exit != 0 {
				printed, _ = agent.SplitLastLine(printed)
			}
			o.Events[i].Exited(*ended.Exit)
			o.EndToolCall(i, o.Events[i].Status, *ended.Exit, printed)
		}
	}
}

func (o *reader) partsOf(e *entry) (parts []messagePart) {
	for _, raw := range e.Content {
		var it item
		if jsonval.Decode(raw, &it) != nil {
			o.Damaged++
			continue
		}
		state := callState{Status: it.State.Status, Input: it.State.Input, Metadata: it.State.Metadata, Output: it.State.Content,
			Error: it.State.Error.Message, refused: it.State.Error.Type == "permission.rejected" || it.State.Error.Type == "aborted"}
		switch {
		case state.Status == "streaming":
			continue // its input is still arriving
		case len(state.Output) == 0:
		case it.Name == "shell": // what follows says how it ended
			state.Output = jsonval.Texts{strings.TrimPrefix(state.Output[0], "(no output)")}
		case it.Name == "subagent":
			state.Output[0] = notice().ReplaceAllString(state.Output[0], "$1")
		}
		parts = append(parts, messagePart{ID: e.ID + "-" + it.ID, Type: it.Type, Text: it.Text, Tool: it.Name, CallID: it.ID,
			State: state, Time: times{Start: it.Time.Created}})
	}
	return parts
}
