// Package amp reads Amp's threads, as older versions kept them and as `amp threads export` prints them.
package amp

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent is Amp.
var Agent = agent.Agent{
	Name: "amp", HomeEnv: "XDG_DATA_HOME", Home: ".local/share",
	Files:    func(home string, _ []string) []string { return agent.Glob(home, "amp/threads/T-*.json") },
	Identify: identify, NewReader: func(b *transcript.Builder) agent.Reader { return &reader{Builder: b, calls: map[string][]int{}} },
}

func identify(data []byte, log *logfile.Log) bool {
	var t thread
	if !bytes.Contains(data, []byte(`"T-`)) || jsonval.Decode(data, &t) != nil || !t.valid() {
		return false
	}
	log.Dir, log.Remote = logpath.FromURI(t.tree().URI), t.tree().Repository.URL
	log.Links = []string{t.ID}
	if root := cmp.Or(t.Main, t.Origin); root != "" {
		log.Links = append(log.Links, root)
	}
	return true
}

type reader struct {
	*transcript.Builder
	calls map[string][]int // by id, until the result comes
	now   time.Time
}

func (a *reader) Record(data []byte) error {
	var t thread
	if err := jsonval.Decode(data, &t); err != nil {
		return err
	}
	if a.ID != "" || !t.valid() {
		return logfile.ErrMisshapen // a file holds one thread
	}
	tree := t.tree()
	a.ID, a.Root, a.Delegate = strings.Clone(t.ID), strings.Clone(cmp.Or(t.Main, t.Origin)), t.Main != ""
	a.Dir, a.Remote = logpath.FromURI(tree.URI), strings.Clone(tree.Repository.URL)
	a.Branch = strings.Clone(strings.TrimPrefix(tree.Repository.Ref, "refs/heads/"))
	a.Opened = t.Created.Time()
	a.now = a.Opened
	for n, raw := range t.Messages {
		var m message
		if jsonval.Decode(raw, &m) != nil || m.Role == "" {
			a.Damaged++
			continue
		}
		stamp := cmp.Or(m.Meta.SentAt, m.Usage.Timestamp)
		if stamp != "" {
			a.now = stamp.Time()
		}
		// A fork copies messages to the same places.
		at := fmt.Sprint("message-", n+1)
		a.message(transcript.Event{At: at, Time: a.now, Thread: m.Subagent, Key: at + " " + string(stamp)}, &m)
	}
	return nil
}

var tools = map[string]transcript.Kind{"Bash": transcript.Shell, "shell_command": transcript.Shell, "Read": transcript.View, "read_file": transcript.View,
	"edit_file": transcript.Edit, "create_file": transcript.Edit, "apply_patch": transcript.Edit}

// message leaves out the role "info", which has summaries and the commands that the person ran.
func (a *reader) message(e transcript.Event, m *message) {
	a.Understood = true
	switch m.Role {
	case "user":
		for i := range m.Content {
			a.result(e, &m.Content[i])
		}
		e.Kind, e.Text = transcript.Prompt, m.text()
		// A handoff is written by the model of the thread before.
		e.Relayed = a.Delegate || m.Meta.ByManager || m.Meta.ByThread != "" || strings.HasPrefix(e.Text, "Continuing work from thread T-")
		if e.Text != "" && e.Thread == "" {
			a.Add(e)
		}
	case "assistant":
		agent.SetOnce(&a.Model, m.Usage.Model)
		a.AddSaid(e, transcript.Reply, m.text())
		for i := range m.Content {
			if b := &m.Content[i]; b.Type == "tool_use" && !b.Complete.No() {
				call := e
				call.Kind, call.Tool, call.At, call.Dir = tools[b.Name], b.Name, cmp.Or(b.ID, e.At), a.Dir
				a.calls[b.ID] = a.AddToolCall(call, b.Input)
			}
		}
		if m.State.Type == "cancelled" && e.Thread == "" {
			e.Kind = transcript.Interrupt
			a.Add(e)
		}
	}
}

func (a *reader) result(e transcript.Event, b *block) {
	words, rejected := strings.CutPrefix(b.Run.problem(), "This tool call was rejected by the user with feedback: ")
	for _, i := range a.calls[b.Call] {
		end := b.Run.ending(a.Events[i].Kind)
		if rejected {
			end.Status = transcript.Refused
		}
		a.EndToolCall(i, end.Status, end.Exit, end.Printed)
	}
	delete(a.calls, b.Call)
	if rejected {
		e.Aside, e.Thread = true, ""
		a.AddSaid(e, transcript.Prompt, words)
	}
}

func (a *reader) Finish() {}
