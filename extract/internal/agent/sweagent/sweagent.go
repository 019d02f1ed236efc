// Package sweagent reads SWE-agent's trajectories.
package sweagent

import (
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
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
