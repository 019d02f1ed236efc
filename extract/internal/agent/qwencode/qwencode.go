// Package qwencode reads Qwen Code's chats.
package qwencode

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/geminicli"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent is Qwen Code.
var Agent = agent.Agent{
	Name: "qwen-code", HomeEnv: "QWEN_HOME", Home: ".qwen", Files: files,
	OtherHomes: func(string) []string { return []string{os.Getenv("QWEN_RUNTIME_DIR")} },
	Identify:   identify, NewReader: newReader,
}

func files(home string, _ []string) []string {
	return slices.Concat(agent.Glob(home, "projects/*/chats/*.jsonl"), agent.Glob(home, "projects/*/chats/archive/*.jsonl"),
		agent.Glob(home, "projects/*/subagents/*/*.jsonl"))
}

func identify(data []byte, log *logfile.Log) bool {
	var r record
	if !bytes.Contains(data, []byte(`"parts"`)) || jsonval.Decode(data, &r) != nil || r.Session == "" || r.ID == "" || r.Message.Parts == nil {
		return false
	}
	log.Dir = r.Cwd
	log.Links = []string{r.Session}
	if r.Fork.Session != "" {
		log.Links = append(log.Links, r.Fork.Session)
	}
	return true
}

type reader struct {
	*transcript.Builder
	command string           // a slash command whose body is the next prompt
	calls   map[string][]int // by id, until the result comes
	lengths map[string]int   // of the events after each record
}

func newReader(b *transcript.Builder) agent.Reader {
	return &reader{Builder: b, calls: map[string][]int{}, lengths: map[string]int{}}
}

func (q *reader) Record(data []byte) error {
	var r record
	if err := jsonval.Decode(data, &r); err != nil {
		return agent.Misshapen(data, err, "user", "assistant", "tool_result")
	}
	if q.ID == "" && r.Session != "" {
		q.begin(&r)
	}
	q.Branch = cmp.Or(strings.Clone(r.Branch), q.Branch)
	e := transcript.Event{At: r.ID, Time: agent.ParseTime(r.Timestamp), Key: r.ID}
	switch r.Type {
	case "user":
		q.prompt(e, &r)
	case "assistant":
		agent.SetOnce(&q.Model, r.Model)
		q.AddSaid(e, transcript.Reply, r.text())
		q.call(e, &r)
	case "tool_result":
		q.result(&r)
	case "system":
		if r.Subtype == "slash_command" && r.Payload.SentToModel {
			q.command = strings.Clone(r.Payload.Command)
		}
		// It follows on from the last record that the person kept.
		if kept, known := q.lengths[r.Parent]; r.Subtype == "rewind" && (known || r.Parent == "") {
			q.Events = q.Events[:min(kept, len(q.Events))]
			clear(q.calls)
		}
	}
	if r.ID != "" {
		q.lengths[strings.Clone(r.ID)] = len(q.Events)
	}
	return nil
}

func (q *reader) begin(r *record) {
	q.ID, q.Root, q.Dir = strings.Clone(r.Session), strings.Clone(r.Fork.Session), strings.Clone(r.Cwd)
	if r.Sidechain { // it carries its parent's id
		q.ID, q.Root, q.Delegate = r.Session+"-"+r.Agent, q.ID, true
	}
}

// prompt leaves out the other subtypes, which are notifications, schedules and goals.
func (q *reader) prompt(e transcript.Event, r *record) {
	q.Understood = true
	e.Aside = r.Subtype == "mid_turn_user_message"
	if r.Subtype != "" && !e.Aside || cmp.Or(r.Provenance, "real_user") != "real_user" && !q.Delegate {
		return
	}
	sent, _, _ := strings.Cut(r.text(), "--- Content from referenced files ---")
	sent = agent.WithoutTags(sent, "qwen:user-prompt-submit-context", "system-reminder")
	q.AddSaid(e, transcript.Prompt, cmp.Or(r.Payload.Typed, q.command, sent))
	q.command = ""
}

var tools = map[string]transcript.Kind{"run_shell_command": transcript.Shell, "edit": transcript.Edit, "replace": transcript.Edit,
	"write_file": transcript.Edit, "notebook_edit": transcript.Edit, "read_file": transcript.View}

func (q *reader) call(e transcript.Event, r *record) {
	for _, part := range r.Message.Parts {
		if call := part.Call; call != nil {
			e.Kind, e.Tool, e.At, e.Dir = tools[call.Name], call.Name, cmp.Or(call.ID, r.ID), r.Cwd
			q.calls[strings.Clone(call.ID)] = q.AddToolCall(e, call.Arguments)
		}
	}
}

func (q *reader) result(r *record) {
	for _, part := range r.Message.Parts {
		if part.Result == nil {
			continue
		}
		response := part.Result.Response
		for _, i := range q.calls[part.Result.ID] {
			status, exit, out := transcript.OK, 0, strings.Join(slices.Concat(response.Error, response.Output), "\n")
			switch {
			case r.Result.Status == "cancelled" || r.Result.ErrorType == "execution_denied":
				status = transcript.Refused
			case q.Events[i].Kind == transcript.Shell:
				status, exit, out = r.shellResult(out, response.Error != nil)
			case response.Error != nil:
				status = transcript.Failed
			}
			q.EndToolCall(i, status, exit, out)
		}
		delete(q.calls, part.Result.ID)
	}
}

// shellResult falls back on the text, which is as Gemini CLI writes it, in a subagent's log and in older ones.
func (r *record) shellResult(out string, isError bool) (status transcript.Status, exit int, printed string) {
	var shown struct {
		Exit   *int   `json:"exitCode"`
		Output string `json:"output"`
	}
	if jsonval.Decode(r.Result.Display, &shown) == nil && shown.Exit != nil {
		return transcript.OK, *shown.Exit, shown.Output
	}
	status, exit, printed = geminicli.ShellResult(out)
	if isError && status == transcript.Unknown {
		status = transcript.Refused // it timed out, or was not started
	}
	return status, exit, printed
}

func (q *reader) Finish() {}
