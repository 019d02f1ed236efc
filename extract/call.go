package extract

import (
	"cmp"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// ReadCall reads one tool call as an agent reports it to a hook: the tool's
// name, its arguments in JSON, and its result as text or as a JSON object. It
// returns one event, or one for each file of a patch.
func ReadCall(tool string, arguments []byte, result string) []Event {
	call := Event{Kind: toolKind(tool), Tool: tool}
	if call.Kind == Edit {
		if patch := commandLine(readToolInput(arguments).Command); strings.HasPrefix(strings.TrimSpace(patch), "*** Begin Patch") {
			arguments = []byte(patch) // Codex
		}
	}
	s := &Session{secrets: new(redact.Redactor)}
	for _, i := range s.addToolCall(call, arguments) {
		if exit, printed, exited := copilotExit(result); exited && call.Kind == Shell {
			s.endToolCall(i, OK, exit, printed)
		} else if geminiTools[tool] == Shell {
			status, exit, printed := geminiShellResult(cmp.Or(between(result, "untrusted_context"), result))
			s.endToolCall(i, status, exit, printed)
		} else {
			r := chatParseResult(result, call.Kind)
			r.judge(&s.Events[i])
			s.output(i, r.text)
		}
	}
	return s.Events
}
