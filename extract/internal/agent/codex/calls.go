package codex

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// A step is one use of a tool, direct or from a script: the events that
// its output belongs to.
type step []int

// arguments are the arguments we read, of any tool.
type arguments struct {
	Cmd     string          `json:"cmd"`
	Command json.RawMessage `json:"command"`
	Workdir string          `json:"workdir"`
	Process int             `json:"session_id"`
	Cell    string          `json:"cell_id"`
	Patch   string          `json:"input"`

	Permissions string `json:"sandbox_permissions"`
	Escalated   bool   `json:"with_escalated_permissions"` // before there were Permissions

	all string // as JSON
}

func (c *reader) response(p *payload) {
	switch p.Type {
	case "message":
		switch p.Role {
		case "user":
			if said := strings.Join(p.Content, "\n"); strings.HasPrefix(said, "<hook_prompt") {
				c.SentBack(said)
			}
			c.say(transcript.Prompt, p.byUser(), true)
		case "assistant":
			c.say(transcript.Reply, p.Content, true)
		}
	case "agent_message":
		c.Note(archive.Report, report(strings.Join(p.Content, "")))
		if c.Delegate {
			c.say(transcript.Prompt, []string{delegation(strings.Join(p.Content, ""))}, true)
		}
	case "web_search_call":
		c.emit(transcript.Tool, func(e *transcript.Event) {
			e.Tool = "web_search"
			e.Status = transcript.OK
		})
	case "function_call", "local_shell_call":
		var quoted string
		var args arguments
		if raw := p.Action; jsonval.Decode(p.Arguments, &quoted) == nil || raw != nil {
			_ = jsonval.Decode(append(raw, quoted...), &args) // the model may write anything here
		}
		args.all = quoted
		if steps, ok := c.cells[args.Cell]; ok && p.Name == "wait" {
			delete(c.cells, args.Cell)
			c.calls[strings.Clone(p.CallID)] = steps
			return
		}
		c.calls[strings.Clone(p.CallID)] = []step{c.step(cmp.Or(p.Name, "shell"), args)}
	case "custom_tool_call":
		input := strings.Join(p.Input, "")
		var steps []step
		if p.Name != "exec" {
			steps = append(steps, c.step(p.Name, arguments{Patch: input}))
		} else {
			for _, call := range scriptCalls(input) {
				steps = append(steps, c.step(call.tool, call.args))
			}
		}
		c.calls[strings.Clone(p.CallID)] = steps
	case "function_call_output", "custom_tool_call_output":
		steps := c.calls[p.CallID]
		delete(c.calls, p.CallID)
		if len(p.Output) > 0 && agent.HasAnyPrefix(p.Output[0], "Script completed", "Script running", "Script failed", "Script terminated") {
			c.scriptOutput(steps, p.Output)
		} else if len(steps) == 1 {
			c.stepOutput(steps[0], directResult(strings.Join(p.Output, "")))
		}
	}
}

func (c *reader) step(tool string, args arguments) step {
	switch tool {
	case "write_stdin", "wait":
		if i, ok := c.processes[args.Process]; ok {
			return step{i}
		}
		return nil
	case "apply_patch":
		return c.patch(args.Patch)
	case "exec_command", "shell", "shell_command", "container.exec":
		command := cmp.Or(args.Cmd, transcript.CommandLine(args.Command))
		if strings.HasPrefix(command, "apply_patch") {
			return c.patch(command)
		}
		if command == "" {
			return nil // computed by a script: only the event stream can tell
		}
		return step{c.emit(transcript.Shell, func(e *transcript.Event) {
			e.Tool = tool
			e.Command = command
			e.Escalated = args.Escalated || args.Permissions == "require_escalated"
			e.Dir = logpath.Join(e.Dir, args.Workdir)
		})}
	}
	return step{c.emit(transcript.Tool, func(e *transcript.Event) {
		e.Tool = tool
		e.ReadTalk([]byte(args.all))
		e.ReadRemember([]byte(args.all))
	})}
}

// patch adds an edit for each file in a patch of Codex's own format.
func (c *reader) patch(patch string) (step step) {
	for path, diff := range transcript.PatchedFiles(patch) {
		step = append(step, c.emit(transcript.Edit, func(e *transcript.Event) {
			e.Tool = "apply_patch"
			e.Path = path
			e.Old, e.New = transcript.DiffSides(diff)
		}))
	}
	return step
}

// hookPatch returns the patch that a hook is given as the command of apply_patch.
func hookPatch(arguments []byte) string {
	var edit struct {
		Patch jsonval.Scalar `json:"command"`
	}
	if jsonval.Decode(arguments, &edit) != nil || !strings.HasPrefix(strings.TrimSpace(string(edit.Patch)), "*** Begin Patch") {
		return ""
	}
	return string(edit.Patch)
}
