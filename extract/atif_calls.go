package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"
)

// atifArguments are the arguments we read, under each name that agents give them.
type atifArguments struct {
	Command   json.RawMessage `json:"command"`
	Cmd       string          `json:"cmd"`
	Keys      string          `json:"keystrokes"`
	Workdir   string          `json:"workdir"`
	Path      string          `json:"path"`
	FilePath  string          `json:"file_path"`
	CamelPath string          `json:"filePath"`
	OldStr    string          `json:"old_str"`
	NewStr    string          `json:"new_str"`
	OldString string          `json:"old_string"`
	NewString string          `json:"new_string"`
	Input     string          `json:"input"`
	Patch     string          `json:"patchText"`
	Message   string          `json:"message"`
}

var atifTools = map[string]Kind{
	"bash": Shell, "execute_bash": Shell, "bash_command": Shell, "shell": Shell, "shell_command": Shell,
	"exec_command": Shell, "run_shell_command": Shell, "terminal": Shell,
	"edit": Edit, "multiedit": Edit, "write": Edit, "write_file": Edit, "edit_file": Edit, "replace": Edit, "apply_patch": Edit,
	"str_replace_editor": Edit, "str_replace_based_edit_tool": Edit, "file_editor": Edit,
	"read": View, "read_file": View,
}

// act adds what the agent said and did in a step.
func (a *atifReader) act(e Event, step *atifStep) {
	message, calls := atifPlan(strings.Join(step.Message, "\n"), step.Calls)
	a.say(e, message)
	for n, call := range calls {
		var args atifArguments
		kind, known := atifTools[strings.ToLower(call.Name)]
		if decode(call.Arguments, &args) != nil || !known {
			kind = Tool
		}
		if call.Name == "finish" || call.Name == "mark_task_complete" {
			a.say(e, args.Message)
			continue
		}
		c := e
		c.Kind, c.Tool, c.At = kind, call.Name, cmp.Or(call.ID, e.At+"."+strconv.Itoa(n+1))
		result, patch := step.result(calls, n, args.Keys != ""), ""
		switch command := codexCommand(args.Command); kind {
		case Shell:
			c.Command, c.Dir = strings.TrimSpace(cmp.Or(command, args.Cmd, args.Keys)), cmp.Or(args.Workdir, c.Dir)
		case Edit, View:
			c.Path, patch = cmp.Or(args.Path, args.FilePath, args.CamelPath), cmp.Or(args.Input, args.Patch)
			c.Old, c.New = cmp.Or(args.OldStr, args.OldString), cmp.Or(args.NewStr, args.NewString)
			if command == "view" {
				c.Kind = View
			}
		}
		if kind == Shell && (c.Command == "" || c.Command == "C-c" || c.Command == "C-d") {
			continue // a wait or a key, not a command
		}
		out := ""
		if result != nil {
			out = strings.Join(result.Content, "\n")
			if args.Keys != "" {
				out = a.screen(&c, out)
			}
			out = atifStatus(&c, result.Extra, step.Extra.ToolError && len(calls) == 1, out)
		}
		for _, each := range opencodePatched(c, patch) {
			a.output(a.add(each), out)
		}
	}
}

func (a *atifReader) say(e Event, text string) {
	if e.Kind, e.Text = Reply, strings.TrimSpace(text); e.Text != "" {
		a.add(e)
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

var atifShellPrompt = regexp.MustCompile(`^(?:\(\S+\) )?[\w.-]+@[\w.-]+:([^#$\n]+)[#$](?: |$)(.*)`)

// screen returns what a terminal shows between a command and the next prompt, and notes where it ran.
func (a *atifReader) screen(e *Event, screen string) string {
	var shown []string
	found := false
	for line := range strings.SplitSeq(screen, "\n") {
		prompt := atifShellPrompt.FindStringSubmatch(line)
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
var atifExit = regexp.MustCompile(`(?m)^\[(?:The command completed|Command finished) with exit code (-?\d+)\.?\]$|` +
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
	if r, ok := jsonResult(out); ok {
		out, extra.Exit = *r.Output, cmp.Or(extra.Exit, r.Exit)
	}
	if match := atifExit.FindStringSubmatch(out); match != nil {
		if code, err := strconv.Atoi(strings.Join(match[1:], "")); err == nil {
			extra.Exit = cmp.Or(extra.Exit, &code)
		}
		out = strings.TrimSpace(atifExit.ReplaceAllString(out, ""))
	}
	switch {
	case extra.Exit != nil && *extra.Exit >= 0: // below that, it is still running
		e.exited(*extra.Exit)
	case failed:
		e.Status = Failed
	}
	return out
}
