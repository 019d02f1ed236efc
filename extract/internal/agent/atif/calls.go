package atif

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/codex"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// act adds what the agent said and did in a step.
func (a *reader) act(e transcript.Event, step *step) {
	message, calls := readPlan(strings.Join(step.Message, "\n"), step.Calls)
	a.AddSaid(e, transcript.Reply, message)
	for n, call := range calls {
		var args struct {
			Keys    string `json:"keystrokes"`
			Message string `json:"message"`
		}
		_ = jsonval.Decode(call.Arguments, &args) // most tools have neither
		if call.Name == "finish" || call.Name == "mark_task_complete" {
			a.AddSaid(e, transcript.Reply, args.Message)
			continue
		}
		c := e
		c.Kind = agent.ToolKind(call.Name)
		c.Tool = call.Name
		c.At = cmp.Or(call.ID, e.At+"."+strconv.Itoa(n+1))
		result := step.result(calls, n, args.Keys != "")
		for _, each := range transcript.ToolEvents(c, call.Arguments) {
			waitOrKey := each.Command == "" || each.Command == "C-c" || each.Command == "C-d"
			if c.Kind == transcript.Shell && waitOrKey {
				continue
			}
			out := ""
			if result != nil {
				out = strings.Join(result.Content, "\n")
				if args.Keys != "" {
					out = a.screen(&each, out)
				}
				out = setStatus(&each, result.Extra, step.Extra.ToolError && len(calls) == 1, out)
			}
			a.Output(a.Add(each), out)
		}
	}
}

// readPlan returns a step's words and calls. Terminus may leave both in the JSON that its model wrote.
func readPlan(message string, calls []toolCall) (string, []toolCall) {
	var plan struct {
		Analysis string            `json:"analysis"`
		Commands []json.RawMessage `json:"commands"`
	}
	start, end := strings.IndexByte(message, '{'), strings.LastIndexByte(message, '}')
	if len(calls) > 0 || start < 0 || end < start {
		return message, calls
	}
	err := jsonval.Decode([]byte(message[start:end+1]), &plan)
	if err != nil || plan.Analysis == "" || plan.Commands == nil {
		return message, calls
	}
	for _, command := range plan.Commands {
		calls = append(calls, toolCall{Name: "bash_command", Arguments: command})
	}
	return plan.Analysis, calls
}

// result returns the result of call n, if it can be told. Commands typed into a terminal share one.
func (step *step) result(calls []toolCall, n int, typed bool) *toolResult {
	results := step.Observation.Results
	if i := slices.IndexFunc(results, func(r toolResult) bool { return r.CallID != "" && r.CallID == calls[n].ID }); i >= 0 {
		return &results[i]
	}
	switch {
	case typed && len(results) == 1:
		return &results[0]
	case len(results) == len(calls) && results[n].CallID == "":
		return &results[n]
	}
	return nil
}

var shellPrompt = text.Pattern(`^(?:\(\S+\) )?[\w.-]+@[\w.-]+:([^#$\n]+)[#$](?: |$)(.*)`)

// screen returns what a terminal shows between a command and the next prompt, and notes where it ran.
func (a *reader) screen(e *transcript.Event, screen string) string {
	var shown []string
	found := false
	for line := range strings.SplitSeq(screen, "\n") {
		prompt := shellPrompt().FindStringSubmatch(line)
		switch {
		case prompt != nil && found:
			return strings.Join(shown, "\n")
		case prompt != nil && strings.TrimSpace(prompt[2]) != "" && strings.HasPrefix(e.Command, strings.TrimSpace(prompt[2])): // a long one wraps
			found = true
			e.Dir = prompt[1]
			agent.SetOnce(&a.Dir, e.Dir)
		case found:
			shown = append(shown, line)
		}
	}
	return strings.Join(shown, "\n")
}

// exitLine matches an exit status as OpenHands, mini-swe-agent, Claude Code, Codex and Gemini CLI word it.
var exitLine = text.Pattern(`(?m)^\[(?:The command completed|Command finished) with exit code (-?\d+)\.?\]$|` +
	`\A<returncode>(-?\d+)</returncode>|\AExit code:? (\d+)$|^Process exited with code (\d+)$|^Exit Code: (\d+)$`)

// setStatus sets the status of a call, which the format has no field for, and returns its output.
func setStatus(e *transcript.Event, extra extras, failed bool, out string) string {
	failed = failed || extra.IsError || extra.ToolError
	if e.Kind != transcript.Shell {
		e.Status = transcript.OK
		if failed || agent.HasAnyPrefix(out, "ERROR:", "Error:", "<tool_use_error>", "apply_patch verification failed") {
			e.Status = transcript.Failed
		}
		return out
	}
	if printed, exit, ok := codex.ReadResult(out); ok {
		out = printed
		extra.Exit = cmp.Or(extra.Exit, exit)
	}
	if match := exitLine().FindStringSubmatch(out); match != nil {
		if code, err := strconv.Atoi(strings.Join(match[1:], "")); err == nil {
			extra.Exit = cmp.Or(extra.Exit, &code)
		}
		out = strings.TrimSpace(exitLine().ReplaceAllString(out, ""))
	}
	switch {
	case extra.Exit != nil && *extra.Exit >= 0: // below that, it is still running
		e.Exited(*extra.Exit)
	case failed:
		e.Status = transcript.Failed
	}
	return out
}
