// Package copilotcli reads the event logs of GitHub Copilot CLI.
package copilotcli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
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

// record leaves its data for later, as events give one name to values of different types.
type record struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Timestamp string          `json:"timestamp"`
	AgentID   string          `json:"agentId"`
	Data      json.RawMessage `json:"data"`
}

type workplace struct {
	Cwd        string `json:"cwd"`
	Branch     string `json:"branch"`
	Repository string `json:"repository"`
	Host       string `json:"repositoryHost"`
	HostType   string `json:"hostType"`
}

func (c *workplace) remote() string {
	if c.Repository == "" || c.HostType != "github" {
		return ""
	}
	return "https://" + cmp.Or(c.Host, "github.com") + "/" + c.Repository
}

type eventData struct {
	workplace               // of a change of directory
	Context       workplace `json:"context"`
	SessionID     string    `json:"sessionId"`
	Model         string    `json:"model"`
	SelectedModel string    `json:"selectedModel"`
	NewModel      string    `json:"newModel"`

	Content   string `json:"content"`
	Source    string `json:"source"`
	Autopilot bool   `json:"isAutopilotContinuation"`

	ParentCall string          `json:"parentToolCallId"`
	Call       string          `json:"toolCallId"`
	Tool       string          `json:"toolName"`
	Arguments  json.RawMessage `json:"arguments"`
	Success    bool            `json:"success"`
	Result     struct {
		Content string `json:"content"`
	} `json:"result"`
	Error struct {
		Message string `json:"message"`
		Code    string `json:"code"`
	} `json:"error"`
	Notice struct {
		Shell string `json:"shellId"`
		Exit  *int   `json:"exitCode"`
	} `json:"kind"`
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

// A openCall is a call that awaits its result.
type openCall struct {
	events []int
	shell  string // the shell that it runs in, reads or stops, if it names one
}

type reader struct {
	*transcript.Builder
	cwd     string
	chosen  string // the model, for versions that do not name it in replies
	active  bool   // the log holds more than the events of starting and closing
	seen    map[string]bool
	calls   map[string]openCall
	running map[string]int // commands that outlived their call, by shell
}

func newReader(b *transcript.Builder) agent.Reader {
	return &reader{Builder: b, seen: map[string]bool{}, calls: map[string]openCall{}, running: map[string]int{}}
}

var eventTypes = []string{
	"session.start", "session.resume", "session.context_changed", "session.model_change", "system.notification",
	"user.message", "assistant.message", "tool.execution_start", "tool.execution_complete", "abort",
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
		if e.Thread == "" && !byHarness {
			c.AddSaid(e, transcript.Prompt, agent.WithoutTags(d.Content, "system_notification", "system_reminder", "reminder", "current_datetime"))
		}
	case "assistant.message":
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

var tools = map[string]transcript.Kind{
	"bash": transcript.Shell, "powershell": transcript.Shell, "view": transcript.View,
	"edit": transcript.Edit, "create": transcript.Edit, "str_replace": transcript.Edit, "insert": transcript.Edit, "apply_patch": transcript.Edit,
}

func (c *reader) call(e transcript.Event, d *eventData) {
	var args struct {
		Command string `json:"command"`
		Shell   string `json:"shellId"`
		Session string `json:"sessionId"` // its older name
	}
	_ = jsonval.Decode(d.Arguments, &args) // a patch is a bare string
	e.Kind = tools[d.Tool]
	e.At = d.Call
	e.Tool = d.Tool
	e.Dir = c.cwd
	if d.Tool == "str_replace_editor" { // the file tools in one
		e.Kind = tools[args.Command]
	}
	c.calls[strings.Clone(d.Call)] = openCall{c.AddToolCall(e, d.Arguments), strings.Clone(cmp.Or(args.Shell, args.Session))}
}

// The notes that end a shell's output. A call is a success whatever they say.
var (
	exitedNote  = text.Pattern(`<(?:exited|[^<>]* (?:completed|exited)) with exit code (-?\d+)>$`)
	runningNote = text.Pattern(`^<command [^<>]*(?:shell|session)Id: ([^\s>]+)`)
)

func readExit(out string) (exit int, printed string, exited bool) {
	_, last := agent.SplitLastLine(out)
	note := exitedNote().FindStringSubmatch(last)
	if note == nil {
		return 0, out, false
	}
	exit, err := strconv.Atoi(note[1])
	return exit, out[:strings.LastIndex(out, note[0])], err == nil
}

func hookResult(_, result string) (agent.Ending, bool) {
	exit, printed, exited := readExit(result)
	return agent.Ending{Status: transcript.OK, Exit: exit, Printed: printed}, exited
}

func (c *reader) result(next transcript.Event, d *eventData) {
	call := c.calls[d.Call]
	delete(c.calls, d.Call)
	out := cmp.Or(d.Result.Content, d.Error.Message)
	exit, printed, exited := readExit(out)
	denied := d.Error.Code == "denied" || d.Error.Code == "rejected"
	for _, i := range call.events {
		switch shell := c.Events[i].Kind == transcript.Shell; {
		case shell && exited:
			c.EndToolCall(i, transcript.OK, exit, printed)
		case !d.Success && (shell || denied):
			c.EndToolCall(i, transcript.Refused, 0, out)
		case !d.Success:
			c.EndToolCall(i, transcript.Failed, 0, out)
		case shell:
			before, last := agent.SplitLastLine(out)
			if note := runningNote().FindStringSubmatch(last); note != nil {
				c.running[strings.Clone(note[1])] = i
				out = before
			}
			c.EndToolCall(i, transcript.Unknown, 0, out)
		default:
			c.EndToolCall(i, transcript.OK, 0, out)
			c.follow(c.Events[i].Tool, call.shell, out)
		}
	}
	if words, ok := strings.CutPrefix(d.Error.Message, "The user rejected this tool call. User feedback:"); ok {
		next.Aside = true
		next.Thread = ""
		c.AddSaid(next, transcript.Prompt, words)
	}
}

// follow passes what a later call learned of a running command on to that command.
func (c *reader) follow(tool, shell, out string) {
	i, ok := c.running[shell]
	if !ok {
		return
	}
	switch exit, printed, exited := readExit(out); {
	case exited:
		c.EndToolCall(i, transcript.OK, exit, "\n"+printed)
	case !strings.HasPrefix(tool, "stop_"):
		printed, _ = agent.SplitLastLine(out)
		c.Output(i, "\n"+printed)
		return
	case c.Events[i].Status == transcript.Unknown:
		c.Events[i].Status = transcript.Refused
	}
	delete(c.running, shell) // a stopped shell is later announced to have exited with 0
}

func (c *reader) Finish() {
	agent.SetOnce(&c.Model, c.chosen)
	c.Understood = c.Understood || !c.active // an unused session is no sign of a new format
}
