package extract

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// act adds what the agent said and did in a step.
func (a *atifReader) act(e Event, step *atifStep) {
	message, calls := atifPlan(strings.Join(step.Message, "\n"), step.Calls)
	a.addSaid(e, Reply, message)
	for n, call := range calls {
		var args struct {
			Keys    string `json:"keystrokes"`
			Message string `json:"message"`
		}
		_ = decode(call.Arguments, &args) // most tools have neither
		if call.Name == "finish" || call.Name == "mark_task_complete" {
			a.addSaid(e, Reply, args.Message)
			continue
		}
		c := e
		c.Kind, c.Tool, c.At = toolKind(call.Name), call.Name, cmp.Or(call.ID, e.At+"."+strconv.Itoa(n+1))
		result := step.result(calls, n, args.Keys != "")
		for _, each := range toolEvents(c, call.Arguments) {
			if c.Kind == Shell && (each.Command == "" || each.Command == "C-c" || each.Command == "C-d") {
				continue // a wait or a key, not a command
			}
			out := ""
			if result != nil {
				out = strings.Join(result.Content, "\n")
				if args.Keys != "" {
					out = a.screen(&each, out)
				}
				out = atifStatus(&each, result.Extra, step.Extra.ToolError && len(calls) == 1, out)
			}
			a.output(a.add(each), out)
		}
	}
}

// atifPlan returns a step's words and calls. Terminus may leave both in the JSON that its model wrote.
func atifPlan(message string, calls []atifCall) (string, []atifCall) {
	var plan struct {
		Analysis string            `json:"analysis"`
		Commands []json.RawMessage `json:"commands"`
	}
	start, end := strings.IndexByte(message, '{'), strings.LastIndexByte(message, '}')
	if len(calls) > 0 || start < 0 || end < start || decode([]byte(message[start:end+1]), &plan) != nil || plan.Analysis == "" || plan.Commands == nil {
		return message, calls
	}
	for _, command := range plan.Commands {
		calls = append(calls, atifCall{Name: "bash_command", Arguments: command})
	}
	return plan.Analysis, calls
}

// result returns the result of call n, if it can be told. Commands typed into a terminal share one.
func (step *atifStep) result(calls []atifCall, n int, typed bool) *atifResult {
	results := step.Observation.Results
	if i := slices.IndexFunc(results, func(r atifResult) bool { return r.CallID != "" && r.CallID == calls[n].ID }); i >= 0 {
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

var atifShellPrompt = text.Pattern(`^(?:\(\S+\) )?[\w.-]+@[\w.-]+:([^#$\n]+)[#$](?: |$)(.*)`)

// screen returns what a terminal shows between a command and the next prompt, and notes where it ran.
func (a *atifReader) screen(e *Event, screen string) string {
	var shown []string
	found := false
	for line := range strings.SplitSeq(screen, "\n") {
		prompt := atifShellPrompt().FindStringSubmatch(line)
		switch {
		case prompt != nil && found:
			return strings.Join(shown, "\n")
		case prompt != nil && strings.TrimSpace(prompt[2]) != "" && strings.HasPrefix(e.Command, strings.TrimSpace(prompt[2])): // a long one wraps
			found, e.Dir = true, prompt[1]
			setOnce(&a.Dir, e.Dir)
		case found:
			shown = append(shown, line)
		}
	}
	return strings.Join(shown, "\n")
}

// atifExit matches an exit status as OpenHands, mini-swe-agent, Claude Code, Codex and Gemini CLI word it.
var atifExit = text.Pattern(`(?m)^\[(?:The command completed|Command finished) with exit code (-?\d+)\.?\]$|` +
	`\A<returncode>(-?\d+)</returncode>|\AExit code:? (\d+)$|^Process exited with code (\d+)$|^Exit Code: (\d+)$`)

// atifStatus sets the status of a call, which the format has no field for, and returns its output.
func atifStatus(e *Event, extra atifExtra, failed bool, out string) string {
	failed = failed || extra.IsError || extra.ToolError
	if e.Kind != Shell {
		e.Status = OK
		if failed || hasAnyPrefix(out, "ERROR:", "Error:", "<tool_use_error>", "apply_patch verification failed") {
			e.Status = Failed
		}
		return out
	}
	if printed, exit, ok := ReadResult(out); ok {
		out = printed
		extra.Exit = cmp.Or(extra.Exit, exit)
	}
	if match := atifExit().FindStringSubmatch(out); match != nil {
		if code, err := strconv.Atoi(strings.Join(match[1:], "")); err == nil {
			extra.Exit = cmp.Or(extra.Exit, &code)
		}
		out = strings.TrimSpace(atifExit().ReplaceAllString(out, ""))
	}
	switch {
	case extra.Exit != nil && *extra.Exit >= 0: // below that, it is still running
		e.exited(*extra.Exit)
	case failed:
		e.Status = Failed
	}
	return out
}
