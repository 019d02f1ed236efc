// Package droid reads the sessions of Factory's Droid.
package droid

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent is Droid.
var Agent = agent.Agent{
	Name: "droid", HomeEnv: "FACTORY_HOME_OVERRIDE", Home: ".factory", Files: files, Place: agent.PlaceByReading(newReader),
	Identify: identify, NewReader: newReader, OtherFiles: []string{".settings.json", ".settings.json.bak"},
}

func files(home string, _ []string) []string {
	home = agent.OwnFolder(home, ".factory")
	return slices.Concat(agent.Glob(home, "sessions/*/*.jsonl"), agent.Glob(home, "sessions/*.jsonl"))
}

type record struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Timestamp string `json:"timestamp"`

	Cwd    string `json:"cwd"`
	Origin string `json:"parent"` // of a fork, or of what goes on after a compaction
	Caller string `json:"callingSessionId"`

	Message message `json:"message"`
}

type message struct {
	Role       string       `json:"role"`
	Model      string       `json:"modelId"`
	Content    agent.Blocks `json:"content"`
	Visibility string       `json:"visibility"`
	Hidden     bool         `json:"hiddenFromUserViews"`
	Hook       string       `json:"hookEventName"`
	Hooks      []struct {
		Exit   int    `json:"exitCode"`
		Stdout string `json:"stdout"`
		Stderr string `json:"stderr"`
	} `json:"hookResults"`
}

// isSaid tells the conversation from what only the model is told, or only the person.
func (m *message) isSaid() bool {
	return cmp.Or(m.Visibility, "both") == "both" && !m.Hidden && m.Hook == ""
}

func (r *record) isHeader() bool { return r.Type == "session_start" && r.ID != "" }

func identify(data []byte, log *logfile.Log) bool {
	var r record
	if jsonval.Decode(data, &r) != nil || !r.isHeader() {
		return false
	}
	log.Dir = r.Cwd
	log.Links = []string{r.ID}
	if root := cmp.Or(r.Caller, r.Origin); root != "" {
		log.Links = append(log.Links, root)
	}
	return true
}

type reader struct {
	*transcript.Builder
	active  bool             // the log holds more than a header and the agent's state
	calls   map[string][]int // by id, until the result comes
	reasons []string         // with which hooks have just sent the agent back to work; they come again as the user's
}

func newReader(b *transcript.Builder) agent.Reader {
	return &reader{Builder: b, calls: map[string][]int{}}
}

func (d *reader) Record(data []byte) error {
	var r record
	if err := jsonval.Decode(data, &r); err != nil {
		return agent.Misshapen(data, err, "message")
	}
	d.active = d.active || !agent.HasAnyPrefix(r.Type, "session_", "todo_state", "compaction_state", "agent_turn_outcome")
	e := transcript.Event{At: r.ID, Time: agent.ParseTime(r.Timestamp), Key: r.ID}
	switch m := &r.Message; {
	case r.isHeader() && d.ID == "":
		d.ID, d.Root, d.Dir = strings.Clone(r.ID), strings.Clone(cmp.Or(r.Caller, r.Origin)), strings.Clone(r.Cwd)
		d.Delegate = r.Caller != ""
	case r.Type != "message":
	case m.Role == "assistant" && m.isSaid():
		d.reasons = nil
		agent.SetOnce(&d.Model, m.Model)
		d.AddSaid(e, transcript.Reply, m.Content.Text())
		d.call(e, m.Content)
	case m.Role == "user" || m.Role == "tool":
		d.Understood = true
		d.results(m.Content)
		d.noteReasons(m)
		d.prompt(e, m)
	}
	return nil
}

func (d *reader) noteReasons(m *message) {
	const blocks = 2
	for _, hook := range m.Hooks {
		var answer struct {
			Reason string `json:"reason"`
		}
		_ = jsonval.Decode([]byte(hook.Stdout), &answer) // most hooks print nothing
		if hook.Exit == blocks {
			answer.Reason = hook.Stderr
		}
		if reason := strings.TrimSpace(answer.Reason); reason != "" && strings.HasSuffix(m.Hook, "Stop") {
			d.reasons = append(d.reasons, strings.Clone(reason))
		}
	}
}

func (d *reader) prompt(e transcript.Event, m *message) {
	sent := m.Content.Text()
	if _, after, found := strings.Cut(sent, "\n% pwd\n"); found && d.Dir == "" { // an older header has no folder
		dir, _, _ := strings.Cut(after, "\n")
		d.Dir = strings.Clone(dir)
	}
	typed := strings.TrimSpace(agent.WithoutTags(sent, "system-reminder", "system-notification"))
	switch {
	case typed == "Request interrupted by user" || typed == "Request cancelled by user":
		e.Kind = transcript.Interrupt
		d.Add(e)
	case slices.ContainsFunc(d.reasons, func(reason string) bool { return strings.Contains(sent, reason) }):
		d.SentBack(sent)
	case m.isSaid():
		d.AddSaid(e, transcript.Prompt, typed)
	}
}

func (d *reader) call(e transcript.Event, blocks agent.Blocks) {
	for i := range blocks {
		if b := &blocks[i]; b.Type == "tool_use" {
			e.Kind, e.Tool, e.At, e.Dir = agent.ToolKind(b.Name), b.Name, cmp.Or(b.ID, e.At), d.Dir
			d.calls[strings.Clone(b.ID)] = d.AddToolCall(e, b.Input)
		}
	}
}

func (d *reader) results(blocks agent.Blocks) {
	for n := range blocks {
		b := &blocks[n]
		out := b.Result()
		if b.Type != "tool_result" || out == "__TOOL_RESULT_PENDING__" {
			continue
		}
		for _, i := range d.calls[b.Call] {
			end := ending(d.Events[i].Kind, b.IsError, strings.TrimPrefix(agent.WithoutTags(out, "system-reminder"), "Error: "))
			d.EndToolCall(i, end.Status, end.Exit, end.Printed)
		}
		delete(d.calls, b.Call)
	}
}

func ending(kind transcript.Kind, isError bool, out string) agent.Ending {
	printed, last := agent.SplitLastLine(out)
	exit, exited := agent.NumberAfter(strings.TrimSuffix(last, "]"), "[Process exited with code")
	if first, rest, _ := strings.Cut(out, "\n"); kind == transcript.Shell && strings.HasPrefix(first, "Command failed (exit code:") {
		if exited {
			_, rest, _ = strings.Cut(printed, "\n")
		}
		exit, _ = agent.NumberAfter(strings.TrimSuffix(first, ")"), "Command failed (exit code:")
		return agent.Ending{Status: transcript.Failed, Exit: exit, Printed: rest}
	}
	switch {
	case kind == transcript.Shell && exited:
		return agent.Ending{Status: transcript.OK, Exit: exit, Printed: strings.TrimPrefix(printed, "Command completed successfully")}
	case kind == transcript.Shell && (isError || strings.HasPrefix(out, "Command timed out")),
		isError && agent.HasAnyPrefix(out, "Tool cancelled", "Tool execution cancelled", "Tool execution was interrupted", "Exec ended early"):
		return agent.Ending{Status: transcript.Refused, Printed: out}
	case kind == transcript.Shell:
		return agent.Ending{Printed: out}
	case isError:
		return agent.Ending{Status: transcript.Failed, Printed: out}
	}
	return agent.Ending{Status: transcript.OK, Printed: out}
}

func (d *reader) Finish() {
	d.Understood = d.Understood || !d.active // an unused session is no sign of a new format
}
