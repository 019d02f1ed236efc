package extract

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-json"
)

// atif is Harbor's Agent Trajectory Interchange Format, into which the logs of many agents are converted.
var atif = agent{name: "atif", identify: atifIdentify, newReader: func(b *Builder) reader { return &atifReader{Builder: b} }}

type atifTrajectory struct {
	Version      string `json:"schema_version"`
	SessionID    string `json:"session_id"`
	TrajectoryID string `json:"trajectory_id"`
	Agent        struct {
		Name  string `json:"name"`
		Model string `json:"model_name"`
	} `json:"agent"`
	Steps     []atifStep        `json:"steps"`
	Subagents []json.RawMessage `json:"subagent_trajectories"`
}

type atifStep struct {
	ID          int        `json:"step_id"`
	Timestamp   string     `json:"timestamp"`
	Source      string     `json:"source"`
	Model       string     `json:"model_name"`
	Message     textBlocks `json:"message"`
	Copied      bool       `json:"is_copied_context"`
	Calls       []atifCall `json:"tool_calls"`
	Extra       atifExtra  `json:"extra"`
	Observation struct {
		Results []atifResult `json:"results"`
	} `json:"observation"`
}

type atifCall struct {
	ID        string          `json:"tool_call_id"`
	Name      string          `json:"function_name"`
	Arguments json.RawMessage `json:"arguments"`
}

type atifResult struct {
	CallID    string     `json:"source_call_id"`
	Content   textBlocks `json:"content"`
	Extra     atifExtra  `json:"extra"`
	Subagents []struct {
		ID string `json:"trajectory_id"`
	} `json:"subagent_trajectory_ref"`
}

// atifExtra is what converters commonly put in the free-form "extra".
type atifExtra struct {
	Cwd       string `json:"cwd"`
	Sidechain bool   `json:"is_sidechain"`
	Exit      *int   `json:"exit_code"`
	IsError   bool   `json:"is_error"`
	ToolError bool   `json:"tool_result_is_error"`
}

func (x *atifExtra) UnmarshalJSON(data []byte) error {
	type fields atifExtra
	if decode(data, (*fields)(x)) != nil { // the format allows any other shape
		*x = atifExtra{}
	}
	return nil
}

func atifIdentify(record []byte, log *Log) bool {
	var t atifTrajectory
	if decode(record, &t) != nil || !strings.HasPrefix(t.Version, "ATIF-") {
		return false
	}
	log.Links = []string{t.id()}
	return true
}

// id is the trajectory's own, with a hash of its start where that is missing, is
// a placeholder, or may be shared with the trajectory that this one continues.
func (t *atifTrajectory) id() string {
	id := cmp.Or(t.TrajectoryID, t.SessionID)
	if strings.ContainsAny(id, "0123456789") && !slices.ContainsFunc(t.Steps, func(step atifStep) bool { return step.Copied }) {
		return id
	}
	start := []string{t.SessionID, t.Agent.Name, t.Agent.Model}
	for _, step := range t.Steps {
		start = append(append(start, step.Timestamp), step.Message...)
		if step.Source == "user" && !step.Copied {
			break
		}
	}
	return cmp.Or(id[:min(len(id), 80)], "run") + "-" + fingerprint(start...)
}

type atifReader struct{ *Builder }

func (a *atifReader) record(data []byte) error {
	var t atifTrajectory
	if err := decode(data, &t); err != nil {
		return err
	}
	if a.ID != "" || t.Version == "" {
		return errMisshapen // a file holds one trajectory
	}
	a.ID = strings.Clone(t.id())
	a.trajectory(&t, "")
	return nil
}

func (a *atifReader) finish() {}

func (a *atifReader) trajectory(t *atifTrajectory, thread string) {
	setOnce(&a.Model, t.Agent.Model)
	subagents := map[string]*atifTrajectory{}
	for _, raw := range t.Subagents {
		if sub := new(atifTrajectory); decode(raw, sub) == nil {
			subagents[sub.TrajectoryID] = sub
		}
	}
	asked := false
	for i := range t.Steps {
		step := &t.Steps[i]
		setOnce(&a.Dir, step.Extra.Cwd)
		e := Event{At: "step-" + strconv.Itoa(cmp.Or(step.ID, i+1)), Time: atifTime(step.Timestamp), Thread: thread, Dir: step.Extra.Cwd}
		if thread != "" {
			e.At = thread + "/" + e.At
		} else if step.Extra.Sidechain {
			e.Thread = "subagent"
		}
		switch {
		case step.Source == "user" && e.Thread == "" && (!step.Copied || !asked): // a continuation keeps its task
			message := strings.Join(step.Message, "\n")
			if dir := between(message, "uploaded_files"); !strings.Contains(dir, "\n") {
				setOnce(&a.Dir, dir)
			}
			if e.Text = atifTask(message); e.Text != "" {
				e.Kind, asked = Prompt, true
				a.add(e)
			}
		case step.Source == "agent" && !step.Copied:
			setOnce(&a.Model, step.Model)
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

// atifTime takes a time without a zone as UTC, which is what containers keep.
func atifTime(stamp string) time.Time {
	if t := parseTime(stamp); !t.IsZero() {
		return t
	}
	return parseTime(stamp + "Z")
}

// atifTask returns a user's message without the template that a harness put it in.
func atifTask(message string) string {
	if _, task, ok := strings.Cut(message, "\nTask Description:\n"); ok && strings.HasPrefix(message, "You are an AI assistant") {
		task, _, _ = strings.Cut(task, "\nCurrent terminal state:")
		return strings.TrimSpace(task)
	}
	message = strings.TrimSpace(withoutTags(message, "system-reminder", "environment_context", "user_instructions"))
	if hasAnyPrefix(message, "# AGENTS.md instructions", "Here are the answers the other agent provided",
		"You are picking up work from a previous AI agent", "Please continue on whatever approach you think is suitable") {
		return ""
	}
	return sweagentIssue(message)
}
