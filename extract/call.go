package extract

import (
	"cmp"
)

// ReadCall reads one tool call as an agent reports it to a hook: the tool's
// name, its arguments in JSON, and its result as text or as a JSON object. It
// returns one event, or one for each file of a patch. The New of an Edit is all
// the text that it wrote.
func ReadCall(tool string, arguments []byte, result string) []Event {
	kind := toolKind(tool)
	var whole struct {
		Content scalar `json:"content"`
		Text    scalar `json:"file_text"`
	}
	if kind == Edit {
		_ = decode(arguments, &whole) // most edits write only part of a file
		arguments = hookPatch(arguments)
	}
	b := NewBuilder(Log{})
	b.Events = toolEvents(Event{Kind: kind, Tool: tool}, arguments)
	for i := range b.Events {
		e := &b.Events[i]
		e.New = cmp.Or(e.New, string(whole.Content), string(whole.Text))
		if end, known := hookResult(kind, tool, result); known {
			b.endToolCall(i, end.Status, end.Exit, end.Printed)
			continue
		}
		r := chatParseResult(result, kind)
		r.judge(e)
		b.output(i, r.text)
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
func hookResult(kind Kind, tool, result string) (Ending, bool) {
	for _, a := range agents {
		if kind != Shell || a.HookResult == nil {
			continue
		}
		if end, known := a.HookResult(tool, result); known {
			return end, true
		}
	}
	return Ending{}, false
}
