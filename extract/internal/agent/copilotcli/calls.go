package copilotcli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// An openCall is a call that awaits its result.
type openCall struct {
	events []int
	shell  string // the shell that it runs in, reads or stops, if it names one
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
