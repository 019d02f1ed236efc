// Package sweagent reads SWE-agent's trajectories.
package sweagent

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// Agent is SWE-agent.
var Agent = agent.Agent{Name: "swe-agent", Identify: identify, NewReader: func(b *transcript.Builder) agent.Reader { return &reader{Builder: b} }}

// trajectory is a .traj file. Its history repeats the steps, after any
// demonstration, so only the task is taken from there.
type trajectory struct {
	Steps   []step `json:"trajectory"`
	History []struct {
		Role    string        `json:"role"`
		Content jsonval.Texts `json:"content"`
		Demo    bool          `json:"is_demo"`
	} `json:"history"`
	Info struct {
		Exit string `json:"exit_status"`
	} `json:"info"`
	Config json.RawMessage `json:"replay_config"`
}

type step struct {
	Action      *string         `json:"action"`
	Observation string          `json:"observation"`
	Thought     string          `json:"thought"`
	Seconds     float64         `json:"execution_time"`
	State       json.RawMessage `json:"state"`
}

// decodeQuoted decodes a value that some versions write as JSON in a string.
// What it cannot read stays empty.
func decodeQuoted(data []byte, into any) { _ = jsonval.Decode(jsonval.Unquote(data), into) }

func parse(record []byte) (run trajectory, ok bool) {
	if jsonval.Decode(record, &run) != nil {
		return run, false
	}
	acted := len(run.Steps) > 0 && run.Steps[0].Action != nil
	return run, acted && run.History != nil
}

func identify(data []byte, log *logfile.Log) bool {
	run, ok := parse(data)
	if ok {
		log.Links = []string{run.id()}
	}
	return ok
}

// id is a hash of how the run began, as the file has no id and is rewritten after each step.
func (r *trajectory) id() string {
	task, _ := r.task()
	first := r.Steps[0]
	return transcript.Fingerprint(task, r.model(), first.Thought, *first.Action, strconv.FormatFloat(first.Seconds, 'g', -1, 64))
}

func (r *trajectory) model() string {
	var config struct {
		Agent struct {
			Model struct {
				Name string `json:"name"`
			} `json:"model"`
		} `json:"agent"`
	}
	decodeQuoted(r.Config, &config)
	return config.Agent.Model.Name
}

// task returns the issue and its place in the history.
func (r *trajectory) task() (string, int) {
	for i, message := range r.History {
		if text := strings.Join(message.Content, "\n"); message.Role == "user" && !message.Demo && !strings.Contains(text, "--- DEMONSTRATION ---") {
			return agent.Issue(text), i
		}
	}
	return "", 0
}

type reader struct {
	*transcript.Builder
	open string // the file in the editor, which "edit" applies to
}

func (r *reader) Record(data []byte) error {
	run, ok := parse(data)
	if !ok || r.ID != "" {
		return logfile.ErrMisshapen // a file holds one run
	}
	r.ID = run.id()
	r.Model = strings.Clone(run.model())
	if task, i := run.task(); task != "" {
		r.Add(transcript.Event{Kind: transcript.Prompt, At: "history-" + strconv.Itoa(i+1), Text: task})
	}
	for i := range run.Steps {
		r.step("step-"+strconv.Itoa(i+1), &run.Steps[i])
	}
	if strings.Contains(run.Info.Exit, "exit_") { // such as "submitted (exit_cost)": the harness ended it
		r.Add(transcript.Event{Kind: transcript.Interrupt, At: "step-" + strconv.Itoa(len(run.Steps))})
	}
	return nil
}

func (r *reader) Finish() {}

var tools = map[string]transcript.Kind{
	"create": transcript.Edit, "edit": transcript.Edit, "insert": transcript.Edit, "append": transcript.Edit, "str_replace_editor": transcript.Edit, "open": transcript.View,
	"goto": transcript.Tool, "scroll_up": transcript.Tool, "scroll_down": transcript.Tool, "find_file": transcript.Tool, "search_dir": transcript.Tool, "search_file": transcript.Tool,
	"filemap": transcript.Tool, "submit": transcript.Tool, "exit_cost": transcript.Tool, "exit_context": transcript.Tool, "exit_error": transcript.Tool, "exit_format": transcript.Tool, "exit_forfeit": transcript.Tool,
}

func (r *reader) step(at string, step *step) {
	var state struct {
		Open string `json:"open_file"`
		Dir  string `json:"working_dir"`
	}
	decodeQuoted(step.State, &state)
	agent.SetOnce(&r.Dir, state.Dir)
	if state.Open != "" && state.Open != "n/a" {
		r.open = state.Open
	}
	reply := transcript.Event{Kind: transcript.Reply, At: at, Text: strings.TrimSpace(step.Thought)}
	action := ""
	if step.Action != nil {
		action = strings.TrimSpace(*step.Action)
	}
	if reply.Text != "" && action != "submit" {
		r.Add(reply)
	}
	if action != "" {
		r.Output(r.Add(r.call(transcript.Event{At: at, Dir: state.Dir}, action, step.Observation)), step.Observation)
	}
	if reply.Text != "" && action == "submit" { // the words that go with it are the answer
		r.Add(reply)
	}
}

// call reads an action: one of SWE-agent's own commands, or else one for bash, whose exit status is not logged.
func (r *reader) call(e transcript.Event, action, out string) transcript.Event {
	e.Tool = strings.Fields(action)[0]
	e.Kind = tools[e.Tool]
	if e.Kind == 0 {
		e.Kind = transcript.Shell
		e.Tool = "bash"
		e.Command = action
		if strings.HasPrefix(out, "EXECUTION TIMED OUT") || strings.HasPrefix(out, "The command '") && strings.Contains(out, "was cancelled") {
			e.Status = transcript.Refused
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
	e.Status = statusOf(e.Kind, out)
	switch e.Tool {
	case "open", "create":
		e.Path = arg(1)
		if e.Status == transcript.OK {
			r.open = logpath.Join(e.Dir, e.Path)
		}
	case "edit":
		e.Path = r.open
		e.New = body
		if !byLine {
			e.Old, e.New = arg(1), arg(2)
		}
	case "insert", "append":
		e.Path = r.open
		e.New = cmp.Or(arg(1), body)
	case "str_replace_editor":
		e.Path = arg(2)
		e.Old = option("--old_str")
		e.New = option("--new_str")
		if arg(1) == "view" {
			e.Kind = transcript.View
		}
	}
	return e
}

// statusOf judges one of SWE-agent's own commands. The editor's ways to
// succeed are few and its ways to fail many.
func statusOf(kind transcript.Kind, out string) transcript.Status {
	out = strings.TrimSpace(out)
	first, _, _ := strings.Cut(out, "\n")
	complains := strings.HasSuffix(strings.TrimSpace(first), " not found") || agent.HasAnyPrefix(out, "Usage:", "No file open")
	confirms := agent.HasAnyPrefix(out, "[File: ", "File updated", "Text replaced", "File created", "Here's the ", "Last edit to", "<NOTE>") ||
		strings.HasPrefix(out, "The file ") && strings.Contains(first, "has been edited")
	switch {
	case confirms || kind == transcript.Tool && !complains:
		return transcript.OK
	case out == "":
		return transcript.Unknown
	}
	return transcript.Failed
}
