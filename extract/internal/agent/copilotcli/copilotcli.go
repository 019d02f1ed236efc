// Package copilotcli reads the event logs of GitHub Copilot CLI.
package copilotcli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent is Copilot CLI.
var Agent = agent.Agent{
	Name: "copilot-cli", HomeEnv: "COPILOT_HOME", Home: ".copilot", Files: files,
	Identify: identify, NewReader: newReader, HookResult: hookResult,
}

// files leaves out the other files in a session's folder, which are the agent's scratch work.
func files(home string, _ []string) []string {
	return slices.Concat(agent.Glob(home, "session-state/*/events.jsonl"), agent.Glob(home, "session-state/*.jsonl"))
}

func identify(data []byte, log *logfile.Log) bool {
	var r record
	var d eventData
	if jsonval.Decode(data, &r) != nil || r.Type != "session.start" {
		return false
	}
	if jsonval.Decode(r.Data, &d) != nil || d.SessionID == "" {
		return false
	}
	log.Dir = d.Context.Cwd
	log.Remote = d.Context.remote()
	log.Links = []string{d.SessionID}
	if r.ID != "" {
		log.Links = append(log.Links, r.ID+r.Timestamp) // shared by a copy that goes on under another id
	}
	return true
}

type reader struct {
	*transcript.Builder
	cwd     string
	chosen  string   // the model, for versions that do not name it in replies
	active  bool     // the log holds more than the events of starting and closing
	reasons []string // with which hooks have just sent the agent back to work; they come again as the user's
	seen    map[string]bool
	calls   map[string]openCall
	running map[string]int // commands that outlived their call, by shell
}

func newReader(b *transcript.Builder) agent.Reader {
	return &reader{Builder: b, seen: map[string]bool{}, calls: map[string]openCall{}, running: map[string]int{}}
}

var eventTypes = []string{
	"session.start", "session.resume", "session.context_changed", "session.model_change", "system.notification",
	"user.message", "assistant.message", "tool.execution_start", "tool.execution_complete", "abort", "hook.end", "system.message",
}

func (c *reader) Record(data []byte) error {
	var r record
	var d eventData
	err := jsonval.Decode(data, &r)
	c.active = c.active || err == nil && !agent.HasAnyPrefix(r.Type, "session.", "hook.", "system.")
	if err == nil && (!slices.Contains(eventTypes, r.Type) || c.seen[r.ID]) {
		return nil
	}
	if err == nil && r.Data != nil {
		err = jsonval.Decode(r.Data, &d)
	}
	if err != nil {
		return agent.Misshapen(data, err, eventTypes...)
	}
	id := strings.Clone(r.ID)
	c.seen[id] = id != ""
	e := transcript.Event{At: id, Time: agent.ParseTime(r.Timestamp), Thread: cmp.Or(r.AgentID, d.ParentCall), Key: id}
	if e.Thread == "" {
		agent.SetOnce(&c.Model, d.Model)
		agent.SetOnce(&c.chosen, cmp.Or(d.SelectedModel, d.NewModel))
	}
	switch r.Type {
	case "session.start", "session.resume":
		agent.SetOnce(&c.ID, d.SessionID)
		c.enter(&d.Context)
	case "session.context_changed":
		c.enter(&d.workplace)
	case "user.message":
		byHarness := cmp.Or(d.Source, "user") != "user" || d.Autopilot || strings.HasPrefix(d.Content, "<skill-context")
		byHook := slices.ContainsFunc(c.reasons, func(reason string) bool { return strings.Contains(d.Content, reason) })
		if byHook {
			c.SentBack(d.Content)
		}
		if e.Thread == "" && !byHarness && !byHook {
			c.AddSaid(e, transcript.Prompt, agent.WithoutTags(d.Content, "system_notification", "system_reminder", "reminder", "current_datetime"))
		}
	case "system.message":
		c.Unattended = c.Unattended || e.Thread == "" && strings.Contains(d.Content, "You are running in non-interactive mode")
	case "hook.end":
		if reason := d.blockedFor(); reason != "" {
			c.reasons = append(c.reasons, strings.Clone(reason))
		}
	case "assistant.message":
		c.reasons = nil
		c.AddSaid(e, transcript.Reply, d.Content) // its toolRequests come again as each starts
	case "tool.execution_start":
		c.call(e, &d)
	case "tool.execution_complete":
		c.result(e, &d)
	case "system.notification":
		if i, ok := c.running[d.Notice.Shell]; ok && d.Notice.Exit != nil {
			c.Events[i].Exited(*d.Notice.Exit)
		}
	case "abort":
		e.Kind = transcript.Interrupt
		if e.Thread == "" {
			c.Add(e)
		}
	}
	return nil
}

func (c *reader) enter(context *workplace) {
	c.cwd = cmp.Or(strings.Clone(context.Cwd), c.cwd)
	c.Branch = cmp.Or(strings.Clone(context.Branch), c.Branch)
	agent.SetOnce(&c.Dir, c.cwd)
	agent.SetOnce(&c.Remote, context.remote())
}

func (c *reader) Finish() {
	agent.SetOnce(&c.Model, c.chosen)
	c.Understood = c.Understood || !c.active // an unused session is no sign of a new format
}
