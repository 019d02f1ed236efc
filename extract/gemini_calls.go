package extract

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"
)

type geminiCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"args"`
	Status    string          `json:"status"`
	Result    geminiParts     `json:"result"`
}

var geminiTools = map[string]Kind{"run_shell_command": Shell, "replace": Edit, "write_file": Edit, "read_file": View}

func (g *geminiReader) call(e Event, call *geminiCall) {
	e.Kind, e.At, e.Tool = geminiTools[call.Name], cmp.Or(call.ID, e.At), call.Name
	out := call.output()
	for _, i := range g.addToolCall(e, call.Arguments) {
		switch shell := g.Events[i].Kind == Shell; {
		case call.Status == "cancelled",
			call.Status == "error" && hasAnyPrefix(out, "Tool execution denied", "Tool execution blocked", "Tool execution for"):
			g.endToolCall(i, Refused, 0, out)
		case call.Status != "success" && call.Status != "error": // still to run
		case shell:
			status, exit, printed := geminiShellResult(out)
			if call.Status == "error" && status != Failed {
				status = Refused // the command was not started
			}
			g.endToolCall(i, status, exit, printed)
		case call.Status == "error":
			g.endToolCall(i, Failed, 0, out)
		default:
			g.endToolCall(i, OK, 0, out)
		}
	}
}

// output returns the call's result without what hooks and the harness put around it.
func (c *geminiCall) output() string {
	var texts []string
	for _, part := range c.Result {
		if part.Function != nil {
			texts = append(append(texts, part.Function.Response.Error...), part.Function.Response.Output...)
		}
	}
	out := strings.TrimSpace(withoutTags(cmp.Or(strings.Join(texts, "\n"), c.Result.text()), "hook_context"))
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(out, "<untrusted_context>"), "</untrusted_context>"))
}

// geminiShellResult reads how a command ended from the lines after its output,
// as the call's status is "success" either way. Current versions leave out the
// lines that have nothing to tell, an exit code of 0 included.
func geminiShellResult(out string) (status Status, exit int, printed string) {
	if hasAnyPrefix(out, "Command was cancelled", "Command was automatically cancelled") {
		return Refused, 0, out
	}
	// Taking each line once, in order, leaves alone most output that looks like them.
	cut := func(label string) string {
		before, last := splitLastLine(out)
		if !strings.HasPrefix(last, label) {
			return ""
		}
		out = before
		return last
	}
	group, _, signal, code := cut("Process Group PGID: "), cut("Background PIDs: "), cut("Signal: "), cut("Exit Code: ")
	cut("Error: (none)")
	exit, exited := numberAfter(code, "Exit Code:")
	switch {
	case exit != 0:
		status = Failed
	case signal != "" && signal != "Signal: 0" && signal != "Signal: (none)":
		status = Failed
	case exited || code == "" && (group != "" || strings.HasPrefix(out, "Output: ")):
		status = OK
	}
	if _, rest, found := strings.Cut(out, "\nDirectory: "); found && strings.HasPrefix(out, "Command: ") {
		_, out, _ = strings.Cut(rest, "\n")
	}
	if out = strings.TrimPrefix(out, "Output: "); out == "(empty)" {
		out = ""
	}
	return status, exit, out
}

func geminiHookResult(tool, result string) (Ending, bool) {
	if geminiTools[tool] != Shell {
		return Ending{}, false
	}
	status, exit, printed := geminiShellResult(cmp.Or(between(result, "untrusted_context"), result))
	return Ending{Status: status, Exit: exit, Printed: printed}, true
}
