package extract

import (
	"cmp"
	"strings"
)

// ReadCall reads one tool call as an agent reports it to a hook: the tool's
// name, its arguments in JSON, and its result as text or as a JSON object. It
// returns one event, or one for each file of a patch. The New of an Edit is all
// the text that it wrote.
func ReadCall(tool string, arguments []byte, result string) []Event {
	kind := toolKind(tool)
	var edit struct {
		Patch   scalar `json:"command"` // Codex
		Content scalar `json:"content"`
		Text    scalar `json:"file_text"`
	}
	if kind == Edit && decode(arguments, &edit) == nil && strings.HasPrefix(strings.TrimSpace(string(edit.Patch)), "*** Begin Patch") {
		arguments = []byte(edit.Patch)
	}
	s := &Session{Events: toolEvents(Event{Kind: kind, Tool: tool}, arguments)}
	for i := range s.Events {
		e := &s.Events[i]
		e.New = cmp.Or(e.New, string(edit.Content), string(edit.Text))
		if exit, printed, exited := copilotExit(result); exited && kind == Shell {
			s.endToolCall(i, OK, exit, printed)
		} else if geminiTools[tool] == Shell {
			status, exit, printed := geminiShellResult(cmp.Or(between(result, "untrusted_context"), result))
			s.endToolCall(i, status, exit, printed)
		} else {
			r := chatParseResult(result, kind)
			r.judge(e)
			s.output(i, r.text)
		}
	}
	return s.Events
}
