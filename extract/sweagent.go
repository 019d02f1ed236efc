package extract

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/internal/shell"
)

var sweagent = agent{name: "swe-agent", identify: sweagentIdentify, newReader: func(b *Builder) reader { return &sweagentReader{Builder: b} }}

// sweagentRun is a .traj file. Its history repeats the steps, after any
// demonstration, so only the task is taken from there.
type sweagentRun struct {
	Steps   []sweagentStep `json:"trajectory"`
	History []struct {
		Role    string     `json:"role"`
		Content textBlocks `json:"content"`
		Demo    bool       `json:"is_demo"`
	} `json:"history"`
	Info struct {
		Exit string `json:"exit_status"`
	} `json:"info"`
	Config json.RawMessage `json:"replay_config"`
}

type sweagentStep struct {
	Action      *string         `json:"action"`
	Observation string          `json:"observation"`
	Thought     string          `json:"thought"`
	Seconds     float64         `json:"execution_time"`
	State       json.RawMessage `json:"state"`
}

// sweagentDecode decodes a value that some versions write as JSON in a string.
// What it cannot read stays empty.
func sweagentDecode(data []byte, into any) { _ = decode(chatUnquote(data), into) }

func sweagentParse(record []byte) (run sweagentRun, ok bool) {
	ok = decode(record, &run) == nil && run.History != nil && len(run.Steps) > 0 && run.Steps[0].Action != nil
	return run, ok
}

func sweagentIdentify(record []byte, log *Log) bool {
	run, ok := sweagentParse(record)
	if ok {
		log.Links = []string{run.id()}
	}
	return ok
}

// id is a hash of how the run began, as the file has no id and is rewritten after each step.
func (r *sweagentRun) id() string {
	task, _ := r.task()
	first := r.Steps[0]
	return fingerprint(task, r.model(), first.Thought, *first.Action, strconv.FormatFloat(first.Seconds, 'g', -1, 64))
}

func (r *sweagentRun) model() string {
	var config struct {
		Agent struct {
			Model struct {
				Name string `json:"name"`
			} `json:"model"`
		} `json:"agent"`
	}
	sweagentDecode(r.Config, &config)
	return config.Agent.Model.Name
}

// task returns the issue and its place in the history.
func (r *sweagentRun) task() (string, int) {
	for i, message := range r.History {
		if text := strings.Join(message.Content, "\n"); message.Role == "user" && !message.Demo && !strings.Contains(text, "--- DEMONSTRATION ---") {
			return sweagentIssue(text), i
		}
	}
	return "", 0
}

type sweagentReader struct {
	*Builder
	open string // the file in the editor, which "edit" applies to
}

func (r *sweagentReader) record(data []byte) error {
	run, ok := sweagentParse(data)
	if !ok || r.ID != "" {
		return errMisshapen // a file holds one run
	}
	r.ID, r.Model = run.id(), strings.Clone(run.model())
	if task, i := run.task(); task != "" {
		r.add(Event{Kind: Prompt, At: "history-" + strconv.Itoa(i+1), Text: task})
	}
	for i := range run.Steps {
		r.step("step-"+strconv.Itoa(i+1), &run.Steps[i])
	}
	if strings.Contains(run.Info.Exit, "exit_") { // such as "submitted (exit_cost)": the harness ended it
		r.add(Event{Kind: Interrupt, At: "step-" + strconv.Itoa(len(run.Steps))})
	}
	return nil
}

func (r *sweagentReader) finish() {}

var sweagentTools = map[string]Kind{
	"create": Edit, "edit": Edit, "insert": Edit, "append": Edit, "str_replace_editor": Edit, "open": View,
	"goto": Tool, "scroll_up": Tool, "scroll_down": Tool, "find_file": Tool, "search_dir": Tool, "search_file": Tool,
	"filemap": Tool, "submit": Tool, "exit_cost": Tool, "exit_context": Tool, "exit_error": Tool, "exit_format": Tool, "exit_forfeit": Tool,
}

func (r *sweagentReader) step(at string, step *sweagentStep) {
	var state struct {
		Open string `json:"open_file"`
		Dir  string `json:"working_dir"`
	}
	sweagentDecode(step.State, &state)
	setOnce(&r.Dir, state.Dir)
	if state.Open != "" && state.Open != "n/a" {
		r.open = state.Open
	}
	reply := Event{Kind: Reply, At: at, Text: strings.TrimSpace(step.Thought)}
	action := ""
	if step.Action != nil {
		action = strings.TrimSpace(*step.Action)
	}
	if reply.Text != "" && action != "submit" {
		r.add(reply)
	}
	if action != "" {
		r.output(r.add(r.call(Event{At: at, Dir: state.Dir}, action, step.Observation)), step.Observation)
	}
	if reply.Text != "" && action == "submit" { // the words that go with it are the answer
		r.add(reply)
	}
}

// call reads an action: one of SWE-agent's own commands, or else one for bash, whose exit status is not logged.
func (r *sweagentReader) call(e Event, action, out string) Event {
	e.Tool = strings.Fields(action)[0]
	if e.Kind = sweagentTools[e.Tool]; e.Kind == 0 {
		e.Kind, e.Tool, e.Command = Shell, "bash", action
		if strings.HasPrefix(out, "EXECUTION TIMED OUT") || strings.HasPrefix(out, "The command '") && strings.Contains(out, "was cancelled") {
			e.Status = Refused
		}
		return e
	}
	_, body, _ := strings.Cut(action, "\n")
	body, byLine := strings.CutSuffix(body, "end_of_edit")
	var args []string
	if commands := shell.Parse(action); len(commands) > 0 && !byLine {
		args = commands[0].Args
	}
	arg := func(i int) string { return strings.Join(args[min(i, len(args)):min(i+1, len(args))], "") }
	option := func(name string) string {
		if i := slices.Index(args, name); i >= 0 {
			return arg(i + 1)
		}
		return ""
	}
	e.Status = sweagentStatus(e.Kind, out)
	switch e.Tool {
	case "open", "create":
		if e.Path = arg(1); e.Status == OK {
			r.open = joinPath(e.Dir, e.Path)
		}
	case "edit":
		if e.Path, e.New = r.open, body; !byLine {
			e.Old, e.New = arg(1), arg(2)
		}
	case "insert", "append":
		e.Path, e.New = r.open, cmp.Or(arg(1), body)
	case "str_replace_editor":
		if e.Path, e.Old, e.New = arg(2), option("--old_str"), option("--new_str"); arg(1) == "view" {
			e.Kind = View
		}
	}
	return e
}

// sweagentStatus judges one of SWE-agent's own commands. The editor's ways to
// succeed are few and its ways to fail many.
func sweagentStatus(kind Kind, out string) Status {
	out = strings.TrimSpace(out)
	first, _, _ := strings.Cut(out, "\n")
	switch {
	case kind == Tool && !strings.HasSuffix(strings.TrimSpace(first), " not found") && !hasAnyPrefix(out, "Usage:", "No file open"),
		hasAnyPrefix(out, "[File: ", "File updated", "Text replaced", "File created", "Here's the ", "Last edit to", "<NOTE>"),
		strings.HasPrefix(out, "The file ") && strings.Contains(first, "has been edited"):
		return OK
	case out == "":
		return Unknown
	}
	return Failed
}
