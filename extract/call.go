package extract

import (
	"cmp"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/chat"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// ReadCall reads one tool call as an agent reports it to a hook: the tool's
// name, its arguments in JSON, and its result as text or as a JSON object. It
// returns one event, or one for each file of a patch. The New of an Edit is all
// the text that it wrote. Some agents tell that it failed only by the event that they send.
func ReadCall(tool string, arguments []byte, result string, failed bool) []transcript.Event {
	kind := agent.ToolKind(tool)
	var whole struct {
		Content jsonval.Scalar `json:"content"`
		Text    jsonval.Scalar `json:"file_text"`
	}
	if kind == transcript.Edit {
		_ = jsonval.Decode(arguments, &whole) // most edits write only part of a file
		arguments = hookPatch(arguments)
	}
	b := transcript.NewBuilder(logfile.Log{})
	b.Events = transcript.ToolEvents(transcript.Event{Kind: kind, Tool: tool}, arguments)
	for i := range b.Events {
		e := &b.Events[i]
		e.New = cmp.Or(e.New, string(whole.Content), string(whole.Text))
		if end, known := hookResult(kind, tool, result); known {
			b.EndToolCall(i, end.Status, end.Exit, end.Printed)
			continue
		}
		r := chat.ParseResult(result, kind)
		r.Judge(e)
		if failed {
			e.Status = transcript.Failed
		}
		b.Output(i, r.Text)
	}
	return b.Events
}

// hookPatch returns the patch that some agent finds in an edit's arguments, or else those.
func hookPatch(arguments []byte) []byte {
	for _, a := range agents {
		if a.HookPatch == nil {
			continue
		}
		if patch := a.HookPatch(arguments); patch != "" {
			return []byte(patch)
		}
	}
	return arguments
}

// hookResult reads the result of a command, if some agent knows its form.
func hookResult(kind transcript.Kind, tool, result string) (agent.Ending, bool) {
	for _, a := range agents {
		if kind != transcript.Shell || a.HookResult == nil {
			continue
		}
		if end, known := a.HookResult(tool, result); known {
			return end, true
		}
	}
	return agent.Ending{}, false
}
