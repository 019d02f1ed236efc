package extract

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"
)

// A codexStep is one use of a tool, direct or from a script: the events that
// its output belongs to.
type codexStep []int

// codexArguments are the arguments we read, of any tool.
type codexArguments struct {
	Cmd     string          `json:"cmd"`
	Command json.RawMessage `json:"command"`
	Workdir string          `json:"workdir"`
	Process int             `json:"session_id"`
	Cell    string          `json:"cell_id"`
	Patch   string          `json:"input"`
}

func (c *codexReader) response(p *codexPayload) {
	switch p.Type {
	case "message":
		switch p.Role {
		case "user":
			c.say(Prompt, p.byUser(), true)
		case "assistant":
			c.say(Reply, p.Content, true)
		}
	case "agent_message":
		if c.Delegate {
			c.say(Prompt, []string{delegation(strings.Join(p.Content, ""))}, true)
		}
	case "web_search_call":
		c.emit(Tool, func(e *Event) { e.Tool, e.Status = "web_search", OK })
	case "function_call", "local_shell_call":
		var quoted string
		var args codexArguments
		if raw := p.Action; decode(p.Arguments, &quoted) == nil || raw != nil {
			_ = decode(append(raw, quoted...), &args) // the model may write anything here
		}
		if steps, ok := c.cells[args.Cell]; ok && p.Name == "wait" {
			delete(c.cells, args.Cell)
			c.calls[strings.Clone(p.CallID)] = steps
			return
		}
		c.calls[strings.Clone(p.CallID)] = []codexStep{c.step(cmp.Or(p.Name, "shell"), args)}
	case "custom_tool_call":
		input := strings.Join(p.Input, "")
		var steps []codexStep
		if p.Name != "exec" {
			steps = append(steps, c.step(p.Name, codexArguments{Patch: input}))
		} else {
			for _, call := range scriptCalls(input) {
				steps = append(steps, c.step(call.tool, call.args))
			}
		}
		c.calls[strings.Clone(p.CallID)] = steps
	case "function_call_output", "custom_tool_call_output":
		steps := c.calls[p.CallID]
		delete(c.calls, p.CallID)
		if len(p.Output) > 0 && hasAnyPrefix(p.Output[0], "Script completed", "Script running", "Script failed", "Script terminated") {
			c.scriptOutput(steps, p.Output)
		} else if len(steps) == 1 {
			c.stepOutput(steps[0], directResult(strings.Join(p.Output, "")))
		}
	}
}

func (c *codexReader) step(tool string, args codexArguments) codexStep {
	switch tool {
	case "write_stdin", "wait":
		if i, ok := c.processes[args.Process]; ok {
			return codexStep{i}
		}
		return nil
	case "apply_patch":
		return c.patch(args.Patch)
	case "exec_command", "shell", "shell_command", "container.exec":
		command := cmp.Or(args.Cmd, commandLine(args.Command))
		if strings.HasPrefix(command, "apply_patch") {
			return c.patch(command)
		}
		if command == "" {
			return nil // computed by a script: only the event stream can tell
		}
		return codexStep{c.emit(Shell, func(e *Event) {
			e.Tool, e.Command, e.Dir = tool, command, joinPath(e.Dir, args.Workdir)
		})}
	}
	return codexStep{c.emit(Tool, func(e *Event) { e.Tool = tool })}
}

// patch adds an edit for each file in a patch of Codex's own format.
func (c *codexReader) patch(patch string) (step codexStep) {
	for path, diff := range patchedFiles(patch) {
		step = append(step, c.emit(Edit, func(e *Event) {
			e.Tool, e.Path = "apply_patch", path
			e.Old, e.New = diffSides(diff)
		}))
	}
	return step
}

// codexHookPatch returns the patch that a hook is given as the command of apply_patch.
func codexHookPatch(arguments []byte) string {
	var edit struct {
		Patch scalar `json:"command"`
	}
	if decode(arguments, &edit) != nil || !strings.HasPrefix(strings.TrimSpace(string(edit.Patch)), "*** Begin Patch") {
		return ""
	}
	return string(edit.Patch)
}
