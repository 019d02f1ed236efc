// Package atif reads Harbor's Agent Trajectory Interchange Format, into which
// the logs of many agents are converted.
package atif

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent stands for any program whose logs were converted. It has no home.
var Agent = agent.Agent{Name: "atif", Identify: identify, NewReader: func(b *transcript.Builder) agent.Reader { return &reader{Builder: b} }}

type trajectory struct {
	Version      string `json:"schema_version"`
	SessionID    string `json:"session_id"`
	TrajectoryID string `json:"trajectory_id"`
	Agent        struct {
		Name  string `json:"name"`
		Model string `json:"model_name"`
	} `json:"agent"`
	Steps     []step            `json:"steps"`
	Subagents []json.RawMessage `json:"subagent_trajectories"`
}

type step struct {
	ID          int           `json:"step_id"`
	Timestamp   string        `json:"timestamp"`
	Source      string        `json:"source"`
	Model       string        `json:"model_name"`
	Message     jsonval.Texts `json:"message"`
	Copied      bool          `json:"is_copied_context"`
	Calls       []toolCall    `json:"tool_calls"`
	Extra       extras        `json:"extra"`
	Observation struct {
		Results []toolResult `json:"results"`
	} `json:"observation"`
}

type toolCall struct {
	ID        string          `json:"tool_call_id"`
	Name      string          `json:"function_name"`
	Arguments json.RawMessage `json:"arguments"`
}

type toolResult struct {
	CallID    string        `json:"source_call_id"`
	Content   jsonval.Texts `json:"content"`
	Extra     extras        `json:"extra"`
	Subagents []struct {
		ID string `json:"trajectory_id"`
	} `json:"subagent_trajectory_ref"`
}

// extras is what converters commonly put in the free-form "extra".
type extras struct {
	Cwd       string `json:"cwd"`
	Sidechain bool   `json:"is_sidechain"`
	Exit      *int   `json:"exit_code"`
	IsError   bool   `json:"is_error"`
	ToolError bool   `json:"tool_result_is_error"`
}

func (x *extras) UnmarshalJSON(data []byte) error {
	type fields extras
	if jsonval.Decode(data, (*fields)(x)) != nil { // the format allows any other shape
		*x = extras{}
	}
	return nil
}

func identify(data []byte, log *logfile.Log) bool {
	var t trajectory
	if jsonval.Decode(data, &t) != nil || !strings.HasPrefix(t.Version, "ATIF-") {
		return false
	}
	log.Links = []string{t.id()}
	return true
}

// id is the trajectory's own, with a hash of its start where that is missing, is
// a placeholder, or may be shared with the trajectory that this one continues.
func (t *trajectory) id() string {
	id := cmp.Or(t.TrajectoryID, t.SessionID)
	if strings.ContainsAny(id, "0123456789") && !slices.ContainsFunc(t.Steps, func(step step) bool { return step.Copied }) {
		return id
	}
	start := []string{t.SessionID, t.Agent.Name, t.Agent.Model}
	for _, step := range t.Steps {
		start = append(append(start, step.Timestamp), step.Message...)
		if step.Source == "user" && !step.Copied {
			break
		}
	}
	return cmp.Or(id[:min(len(id), 80)], "run") + "-" + transcript.Fingerprint(start...)
}

type reader struct{ *transcript.Builder }

func (a *reader) Record(data []byte) error {
	var t trajectory
	if err := jsonval.Decode(data, &t); err != nil {
		return err
	}
	if a.ID != "" || t.Version == "" {
		return logfile.ErrMisshapen // a file holds one trajectory
	}
	a.ID = strings.Clone(t.id())
	a.trajectory(&t, "")
	return nil
}

func (a *reader) Finish() {}

func (a *reader) trajectory(t *trajectory, thread string) {
	agent.SetOnce(&a.Model, t.Agent.Model)
	subagents := map[string]*trajectory{}
	for _, raw := range t.Subagents {
		if sub := new(trajectory); jsonval.Decode(raw, sub) == nil {
			subagents[sub.TrajectoryID] = sub
		}
	}
	asked := false
	for i := range t.Steps {
		step := &t.Steps[i]
		agent.SetOnce(&a.Dir, step.Extra.Cwd)
		e := transcript.Event{At: "step-" + strconv.Itoa(cmp.Or(step.ID, i+1)), Time: parseTime(step.Timestamp), Thread: thread, Dir: step.Extra.Cwd}
		if thread != "" {
			e.At = thread + "/" + e.At
		} else if step.Extra.Sidechain {
			e.Thread = "subagent"
		}
		repeated := step.Copied && asked // a continuation keeps its task
		switch {
		case step.Source == "user" && e.Thread == "" && !repeated:
			message := strings.Join(step.Message, "\n")
			if dir := agent.Between(message, "uploaded_files"); !strings.Contains(dir, "\n") {
				agent.SetOnce(&a.Dir, dir)
			}
			e.Text = taskOf(message)
			if e.Text != "" {
				e.Kind = transcript.Prompt
				asked = true
				a.Add(e)
			}
		case step.Source == "agent" && !step.Copied:
			agent.SetOnce(&a.Model, step.Model)
			a.act(e, step)
			for _, result := range step.Observation.Results {
				for _, ref := range result.Subagents {
					if sub := subagents[ref.ID]; sub != nil {
						delete(subagents, ref.ID)
						a.trajectory(sub, cmp.Or(ref.ID, "subagent"))
					}
				}
			}
		}
	}
}

// parseTime takes a time without a zone as UTC, which is what containers keep.
func parseTime(stamp string) time.Time {
	if t := agent.ParseTime(stamp); !t.IsZero() {
		return t
	}
	return agent.ParseTime(stamp + "Z")
}

// taskOf returns a user's message without the template that a harness put it in.
func taskOf(message string) string {
	if _, task, ok := strings.Cut(message, "\nTask Description:\n"); ok && strings.HasPrefix(message, "You are an AI assistant") {
		task, _, _ = strings.Cut(task, "\nCurrent terminal state:")
		return strings.TrimSpace(task)
	}
	message = strings.TrimSpace(agent.WithoutTags(message, "system-reminder", "environment_context", "user_instructions"))
	if agent.HasAnyPrefix(message, "# AGENTS.md instructions", "Here are the answers the other agent provided",
		"You are picking up work from a previous AI agent", "Please continue on whatever approach you think is suitable") {
		return ""
	}
	return agent.Issue(message)
}
