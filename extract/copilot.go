package extract

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

var copilotCLI = agent{
	name: "copilot-cli", homeEnv: "COPILOT_HOME", home: ".copilot", files: copilotFiles,
	identify: copilotIdentify, newReader: newCopilotReader, HookResult: copilotHookResult,
}

// copilotFiles leaves out the other files in a session's folder, which are the agent's scratch work.
func copilotFiles(home string, _ []string) []string {
	return slices.Concat(glob(home, "session-state/*/events.jsonl"), glob(home, "session-state/*.jsonl"))
}

// copilotRecord leaves its data for later, as events give one name to values of different types.
type copilotRecord struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Timestamp string          `json:"timestamp"`
	AgentID   string          `json:"agentId"`
	Data      json.RawMessage `json:"data"`
}

type copilotContext struct {
	Cwd        string `json:"cwd"`
	Branch     string `json:"branch"`
	Repository string `json:"repository"`
	Host       string `json:"repositoryHost"`
	HostType   string `json:"hostType"`
}

func (c *copilotContext) remote() string {
	if c.Repository == "" || c.HostType != "github" {
		return ""
	}
	return "https://" + cmp.Or(c.Host, "github.com") + "/" + c.Repository
}

type copilotData struct {
	copilotContext                // of a change of directory
	Context        copilotContext `json:"context"`
	SessionID      string         `json:"sessionId"`
	Model          string         `json:"model"`
	SelectedModel  string         `json:"selectedModel"`
	NewModel       string         `json:"newModel"`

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

func copilotIdentify(record []byte, log *Log) bool {
	var r copilotRecord
	var d copilotData
	if decode(record, &r) != nil || r.Type != "session.start" || decode(r.Data, &d) != nil || d.SessionID == "" {
		return false
	}
	log.Dir, log.Remote, log.Links = d.Context.Cwd, d.Context.remote(), []string{d.SessionID}
	if r.ID != "" {
		log.Links = append(log.Links, r.ID+r.Timestamp) // shared by a copy that goes on under another id
	}
	return true
}

// A copilotCall is a call that awaits its result.
type copilotCall struct {
	events []int
	shell  string // the shell that it runs in, reads or stops, if it names one
}

type copilotReader struct {
	*Builder
	cwd     string
	chosen  string // the model, for versions that do not name it in replies
	active  bool   // the log holds more than the events of starting and closing
	seen    map[string]bool
	calls   map[string]copilotCall
	running map[string]int // commands that outlived their call, by shell
}

func newCopilotReader(b *Builder) reader {
	return &copilotReader{Builder: b, seen: map[string]bool{}, calls: map[string]copilotCall{}, running: map[string]int{}}
}

var copilotEvents = []string{
	"session.start", "session.resume", "session.context_changed", "session.model_change", "system.notification",
	"user.message", "assistant.message", "tool.execution_start", "tool.execution_complete", "abort",
}

func (c *copilotReader) record(data []byte) error {
	var r copilotRecord
	var d copilotData
	err := decode(data, &r)
	c.active = c.active || err == nil && !hasAnyPrefix(r.Type, "session.", "hook.", "system.")
	if err == nil && (!slices.Contains(copilotEvents, r.Type) || c.seen[r.ID]) {
		return nil
	}
	if err == nil && r.Data != nil {
		err = decode(r.Data, &d)
	}
	if err != nil {
		return misshapen(data, err, copilotEvents...)
	}
	id := strings.Clone(r.ID)
	c.seen[id] = id != ""
	e := Event{At: id, Time: parseTime(r.Timestamp), Thread: cmp.Or(r.AgentID, d.ParentCall), Key: id}
	if e.Thread == "" {
		setOnce(&c.Model, d.Model)
		setOnce(&c.chosen, cmp.Or(d.SelectedModel, d.NewModel))
	}
	switch r.Type {
	case "session.start", "session.resume":
		setOnce(&c.ID, d.SessionID)
		c.enter(&d.Context)
	case "session.context_changed":
		c.enter(&d.copilotContext)
	case "user.message":
		if e.Thread == "" && cmp.Or(d.Source, "user") == "user" && !d.Autopilot && !strings.HasPrefix(d.Content, "<skill-context") {
			c.addSaid(e, Prompt, withoutTags(d.Content, "system_notification", "system_reminder", "reminder", "current_datetime"))
		}
	case "assistant.message":
		c.addSaid(e, Reply, d.Content) // its toolRequests come again as each starts
	case "tool.execution_start":
		c.call(e, &d)
	case "tool.execution_complete":
		c.result(e, &d)
	case "system.notification":
		if i, ok := c.running[d.Notice.Shell]; ok && d.Notice.Exit != nil {
			c.Events[i].exited(*d.Notice.Exit)
		}
	case "abort":
		if e.Kind = Interrupt; e.Thread == "" {
			c.add(e)
		}
	}
	return nil
}

func (c *copilotReader) enter(context *copilotContext) {
	c.cwd = cmp.Or(strings.Clone(context.Cwd), c.cwd)
	c.Branch = cmp.Or(strings.Clone(context.Branch), c.Branch)
	setOnce(&c.Dir, c.cwd)
	setOnce(&c.Remote, context.remote())
}

var copilotTools = map[string]Kind{
	"bash": Shell, "powershell": Shell, "view": View,
	"edit": Edit, "create": Edit, "str_replace": Edit, "insert": Edit, "apply_patch": Edit,
}

func (c *copilotReader) call(e Event, d *copilotData) {
	var args struct {
		Command string `json:"command"`
		Shell   string `json:"shellId"`
		Session string `json:"sessionId"` // its older name
	}
	_ = decode(d.Arguments, &args) // a patch is a bare string
	e.Kind, e.At, e.Tool, e.Dir = copilotTools[d.Tool], d.Call, d.Tool, c.cwd
	if d.Tool == "str_replace_editor" { // the file tools in one
		e.Kind = copilotTools[args.Command]
	}
	c.calls[strings.Clone(d.Call)] = copilotCall{c.addToolCall(e, d.Arguments), strings.Clone(cmp.Or(args.Shell, args.Session))}
}

// The notes that end a shell's output. A call is a success whatever they say.
var (
	copilotExited  = text.Pattern(`<(?:exited|[^<>]* (?:completed|exited)) with exit code (-?\d+)>$`)
	copilotRunning = text.Pattern(`^<command [^<>]*(?:shell|session)Id: ([^\s>]+)`)
)

func copilotExit(out string) (exit int, printed string, exited bool) {
	_, last := splitLastLine(out)
	note := copilotExited().FindStringSubmatch(last)
	if note == nil {
		return 0, out, false
	}
	exit, err := strconv.Atoi(note[1])
	return exit, out[:strings.LastIndex(out, note[0])], err == nil
}

func copilotHookResult(_, result string) (Ending, bool) {
	exit, printed, exited := copilotExit(result)
	return Ending{Status: OK, Exit: exit, Printed: printed}, exited
}

func (c *copilotReader) result(next Event, d *copilotData) {
	call := c.calls[d.Call]
	delete(c.calls, d.Call)
	out := cmp.Or(d.Result.Content, d.Error.Message)
	exit, printed, exited := copilotExit(out)
	for _, i := range call.events {
		switch shell := c.Events[i].Kind == Shell; {
		case shell && exited:
			c.endToolCall(i, OK, exit, printed)
		case !d.Success && (shell || d.Error.Code == "denied" || d.Error.Code == "rejected"):
			c.endToolCall(i, Refused, 0, out)
		case !d.Success:
			c.endToolCall(i, Failed, 0, out)
		case shell:
			before, last := splitLastLine(out)
			if note := copilotRunning().FindStringSubmatch(last); note != nil {
				c.running[strings.Clone(note[1])], out = i, before
			}
			c.endToolCall(i, Unknown, 0, out)
		default:
			c.endToolCall(i, OK, 0, out)
			c.follow(c.Events[i].Tool, call.shell, out)
		}
	}
	if words, ok := strings.CutPrefix(d.Error.Message, "The user rejected this tool call. User feedback:"); ok {
		next.Aside, next.Thread = true, ""
		c.addSaid(next, Prompt, words)
	}
}

// follow passes what a later call learned of a running command on to that command.
func (c *copilotReader) follow(tool, shell, out string) {
	i, ok := c.running[shell]
	if !ok {
		return
	}
	switch exit, printed, exited := copilotExit(out); {
	case exited:
		c.endToolCall(i, OK, exit, "\n"+printed)
	case !strings.HasPrefix(tool, "stop_"):
		printed, _ = splitLastLine(out)
		c.output(i, "\n"+printed)
		return
	case c.Events[i].Status == Unknown:
		c.Events[i].Status = Refused
	}
	delete(c.running, shell) // a stopped shell is later announced to have exited with 0
}

func (c *copilotReader) finish() {
	setOnce(&c.Model, c.chosen)
	c.Understood = c.Understood || !c.active // an unused session is no sign of a new format
}
