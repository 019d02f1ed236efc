package extract

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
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
		if c.delegate {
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

// diffSides returns the lines that a diff removes and those it adds.
func diffSides(diff string) (removed, added string) {
	var sides [2]strings.Builder
	for line := range strings.Lines(redact.Private(diff)) {
		if side := strings.IndexByte("-+", line[0]); side >= 0 {
			sides[side].WriteString(line[1:])
		}
	}
	return sides[0].String(), sides[1].String()
}

// codexResult is the result of a step, or a part of it if the command runs on.
type codexResult struct {
	Output   *string `json:"output"`
	Exit     *int    `json:"exit_code"`
	Process  *int    `json:"session_id"`
	Metadata struct {
		Exit *int `json:"exit_code"`
	} `json:"metadata"`
	status Status // if no exit code tells
}

// jsonResult reads a result that was printed whole.
func jsonResult(out string) (r codexResult, ok bool) {
	ok = strings.HasPrefix(out, "{") && decode([]byte(out), &r) == nil && r.Output != nil
	r.Exit = cmp.Or(r.Exit, r.Metadata.Exit)
	return r, ok && (r.Exit != nil || r.Process != nil)
}

// directResult reads the output of a tool that the model called itself.
func directResult(out string) codexResult {
	if r, ok := jsonResult(out); ok {
		return r
	}
	r := codexResult{Output: &out}
	switch {
	case hasAnyPrefix(out, "apply_patch verification failed", "failed in sandbox"):
		r.status = Failed
	case hasAnyPrefix(out, "write_stdin failed"):
		return codexResult{}
	case hasAnyPrefix(out, "aborted", "exec command rejected", "patch rejected", "exec_command failed", "execution error"):
		r.status = Refused
	case hasAnyPrefix(out, "Chunk ID:", "Exit code:", "Wall time:", "Command:"):
		head, body, _ := strings.Cut(out, "\nOutput:")
		body = strings.TrimPrefix(body, "\n")
		r.Output = &body
		for line := range strings.SplitSeq(head, "\n") {
			for label, field := range map[string]**int{
				"Exit code:": &r.Exit, "Process exited with code": &r.Exit, "Process running with session ID": &r.Process,
			} {
				if n, ok := numberAfter(line, label); ok {
					*field = &n
				}
			}
		}
	}
	return r
}

// scriptNote is how scripts commonly print the rest of a result after its output.
var scriptNote = text.Pattern(`(?i)^\W*(exit(?:[_ ]?code)?|session(?:_?id)?)\W{1,3}(\d+|undefined)\W*$`)

// scriptResult reads what a script printed for one step.
func scriptResult(blocks []string) codexResult {
	var whole codexResult
	var out strings.Builder
	for _, block := range blocks {
		if r, ok := jsonResult(block); ok {
			whole, block = r, *r.Output
		} else if last := strings.LastIndexByte(strings.TrimRight(block, "\n"), '\n') + 1; len(block)-last < 40 {
			if note := scriptNote().FindStringSubmatch(block[last:]); note != nil {
				block = block[:last]
				if n, err := strconv.Atoi(note[2]); err == nil && strings.EqualFold(note[1][:1], "e") {
					whole.Exit = &n
				} else if err == nil {
					whole.Process = &n
				}
			}
		}
		out.WriteString(block)
	}
	whole.Output = new(out.String())
	return whole
}

// scriptOutput shares a script's output among its steps. Where that cannot be
// done with confidence they stay without a result.
func (c *codexReader) scriptOutput(steps []codexStep, blocks []string) {
	status, _, _ := strings.Cut(blocks[0], "\n")
	if _, rest, _ := strings.Cut(blocks[0], "Output:\n"); rest != "" {
		blocks[0] = rest
	} else {
		blocks = blocks[1:]
	}
	if cell, running := strings.CutPrefix(status, "Script running with cell ID "); running {
		c.cells[strings.Clone(cell)] = steps
		if len(steps) != 1 || len(blocks) == 0 {
			return
		}
	}
	for n, step := range steps {
		var r codexResult
		if each := len(blocks) / len(steps); len(blocks)%len(steps) == 0 {
			r = scriptResult(blocks[n*each : (n+1)*each])
		}
		if status == "Script failed" && len(step) > 0 {
			r.status = Failed
			if c.Events[step[0]].Kind == Shell {
				r.status = Refused // the script broke, not the command
			}
		}
		c.stepOutput(step, r)
	}
}

func (c *codexReader) stepOutput(step codexStep, r codexResult) {
	for _, i := range step {
		e := &c.Events[i]
		switch {
		case c.settled[i]:
			continue
		case r.Exit != nil:
			e.exited(*r.Exit)
		case r.Process != nil:
			c.processes[*r.Process] = i
		case r.status != Unknown:
			e.Status = r.status
		case e.Kind != Shell:
			e.Status = OK
		}
		if r.Output != nil {
			c.output(i, *r.Output)
		}
	}
}
