package codex

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// result is the result of a step, or a part of it if the command runs on.
type result struct {
	Output   *string `json:"output"`
	Exit     *int    `json:"exit_code"`
	Process  *int    `json:"session_id"`
	Metadata struct {
		Exit *int `json:"exit_code"`
	} `json:"metadata"`
	status transcript.Status // if no exit code tells
}

// jsonResult reads a result that was printed whole.
func jsonResult(out string) (r result, ok bool) {
	ok = strings.HasPrefix(out, "{") && jsonval.Decode([]byte(out), &r) == nil && r.Output != nil
	r.Exit = cmp.Or(r.Exit, r.Metadata.Exit)
	return r, ok && (r.Exit != nil || r.Process != nil)
}

// ReadResult reads the result of a command as Codex writes it in JSON, which logs
// converted from Codex's keep. exit is nil while the command runs.
func ReadResult(out string) (printed string, exit *int, ok bool) {
	r, ok := jsonResult(out)
	if !ok {
		return "", nil, false
	}
	return *r.Output, r.Exit, true
}

// directResult reads the output of a tool that the model called itself.
func directResult(out string) result {
	if r, ok := jsonResult(out); ok {
		return r
	}
	r := result{Output: &out}
	switch {
	case agent.HasAnyPrefix(out, "apply_patch verification failed", "failed in sandbox"):
		r.status = transcript.Failed
	case agent.HasAnyPrefix(out, "write_stdin failed"):
		return result{}
	case agent.HasAnyPrefix(out, "aborted", "exec command rejected", "patch rejected", "exec_command failed", "execution error"):
		r.status = transcript.Refused
	case agent.HasAnyPrefix(out, "Chunk ID:", "Exit code:", "Wall time:", "Command:"):
		head, body, _ := strings.Cut(out, "\nOutput:")
		body = strings.TrimPrefix(body, "\n")
		r.Output = &body
		for line := range strings.SplitSeq(head, "\n") {
			for label, field := range map[string]**int{
				"Exit code:": &r.Exit, "Process exited with code": &r.Exit, "Process running with session ID": &r.Process,
			} {
				if n, ok := agent.NumberAfter(line, label); ok {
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
func scriptResult(blocks []string) result {
	var whole result
	var out strings.Builder
	for _, block := range blocks {
		if r, ok := jsonResult(block); ok {
			whole = r
			block = *r.Output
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
func (c *reader) scriptOutput(steps []step, blocks []string) {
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
		var r result
		if each := len(blocks) / len(steps); len(blocks)%len(steps) == 0 {
			r = scriptResult(blocks[n*each : (n+1)*each])
		}
		if status == "Script failed" && len(step) > 0 {
			r.status = transcript.Failed
			if c.Events[step[0]].Kind == transcript.Shell {
				r.status = transcript.Refused // the script broke, not the command
			}
		}
		c.stepOutput(step, r)
	}
}

func (c *reader) stepOutput(step step, r result) {
	for _, i := range step {
		e := &c.Events[i]
		switch {
		case c.settled[i]:
			continue
		case r.Exit != nil:
			e.Exited(*r.Exit)
		case r.Process != nil:
			c.processes[*r.Process] = i
		case r.status != transcript.Unknown:
			e.Status = r.status
		case e.Kind != transcript.Shell:
			e.Status = transcript.OK
		}
		if r.Output != nil {
			c.Output(i, *r.Output)
		}
	}
}
