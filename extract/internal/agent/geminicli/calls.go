package geminicli

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

type toolCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"args"`
	Status    string          `json:"status"`
	Result    content         `json:"result"`
}

var tools = map[string]transcript.Kind{"run_shell_command": transcript.Shell, "replace": transcript.Edit, "write_file": transcript.Edit, "read_file": transcript.View}

func (g *reader) call(e transcript.Event, call *toolCall) {
	e.Kind = tools[call.Name]
	e.At = cmp.Or(call.ID, e.At)
	e.Tool = call.Name
	out := call.output()
	for _, i := range g.AddToolCall(e, call.Arguments) {
		switch shell := g.Events[i].Kind == transcript.Shell; {
		case call.Status == "cancelled",
			call.Status == "error" && agent.HasAnyPrefix(out, "Tool execution denied", "Tool execution blocked", "Tool execution for"):
			g.EndToolCall(i, transcript.Refused, 0, out)
		case call.Status != "success" && call.Status != "error": // still to run
		case shell:
			status, exit, printed := ShellResult(out)
			if call.Status == "error" && status != transcript.Failed {
				status = transcript.Refused // the command was not started
			}
			g.EndToolCall(i, status, exit, printed)
		case call.Status == "error":
			g.EndToolCall(i, transcript.Failed, 0, out)
		default:
			g.EndToolCall(i, transcript.OK, 0, out)
		}
	}
}

// output returns the call's result without what hooks and the harness put around it.
func (c *toolCall) output() string {
	var texts []string
	for _, part := range c.Result {
		if part.Function != nil {
			texts = append(append(texts, part.Function.Response.Error...), part.Function.Response.Output...)
		}
	}
	out := strings.TrimSpace(agent.WithoutTags(cmp.Or(strings.Join(texts, "\n"), c.Result.text()), "hook_context"))
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(out, "<untrusted_context>"), "</untrusted_context>"))
}

// ShellResult reads how a command ended from the lines after its output,
// as the call's status is "success" either way. Current versions leave out the
// lines that have nothing to tell, an exit code of 0 included.
func ShellResult(out string) (status transcript.Status, exit int, printed string) {
	if agent.HasAnyPrefix(out, "Command was cancelled", "Command was automatically cancelled") {
		return transcript.Refused, 0, out
	}
	// Taking each line once, in order, leaves alone most output that looks like them.
	cut := func(label string) string {
		before, last := agent.SplitLastLine(out)
		if !strings.HasPrefix(last, label) {
			return ""
		}
		out = before
		return last
	}
	group := cut("Process Group PGID: ")
	cut("Background PIDs: ")
	signal := cut("Signal: ")
	code := cut("Exit Code: ")
	cut("Error: (none)")
	exit, exited := agent.NumberAfter(code, "Exit Code:")
	zeroLeftOut := code == "" && (group != "" || strings.HasPrefix(out, "Output: "))
	switch {
	case exit != 0:
		status = transcript.Failed
	case signal != "" && signal != "Signal: 0" && signal != "Signal: (none)":
		status = transcript.Failed
	case exited || zeroLeftOut:
		status = transcript.OK
	}
	if _, rest, found := strings.Cut(out, "\nDirectory: "); found && strings.HasPrefix(out, "Command: ") {
		_, out, _ = strings.Cut(rest, "\n")
	}
	out = strings.TrimPrefix(out, "Output: ")
	if out == "(empty)" {
		out = ""
	}
	return status, exit, out
}

func hookResult(tool, result string) (agent.Ending, bool) {
	if tools[tool] != transcript.Shell {
		return agent.Ending{}, false
	}
	status, exit, printed := ShellResult(cmp.Or(agent.Between(result, "untrusted_context"), result))
	return agent.Ending{Status: status, Exit: exit, Printed: printed}, true
}
