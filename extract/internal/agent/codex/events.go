package codex

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

func (c *reader) event(p *payload) {
	switch p.Type {
	case "user_message", "UserMessage":
		c.say(transcript.Prompt, slices.Concat(p.Message, p.Content), false)
	case "agent_message", "AgentMessage":
		c.say(transcript.Reply, slices.Concat(p.Message, p.Content), false)
	case "Plan":
		c.plan = strings.Clone(strings.Join(p.Text, "\n"))
	case "task_complete":
		c.HandBack()
	case "thread_rolled_back":
		c.rollBack(p.Turns)
	case "turn_aborted":
		c.emit(transcript.Interrupt, func(*transcript.Event) {})
	case "exec_command_end", "CommandExecution":
		c.commandEnded(p)
	case "patch_apply_end", "FileChange":
		for _, path := range slices.Sorted(maps.Keys(p.Changes)) {
			c.fileChanged(path, p.Changes[path].Diff, p.Status)
		}
	}
}

// awaiting finds the latest call that the event stream has yet to settle.
func (c *reader) awaiting(matches func(*transcript.Event) bool) (int, bool) {
	const lookBack = 200
	for i := len(c.Events) - 1; i >= max(0, len(c.Events)-lookBack); i-- {
		if e := &c.Events[i]; !c.settled[i] && e.Status == transcript.Unknown && matches(e) {
			return i, true
		}
	}
	return 0, false
}

func (c *reader) commandEnded(p *payload) {
	command := transcript.CommandLine(p.Command)
	i, ok := c.awaiting(func(e *transcript.Event) bool { return e.Kind == transcript.Shell && e.At == c.now.At })
	if !ok {
		i, ok = c.awaiting(func(e *transcript.Event) bool { return e.Kind == transcript.Shell && e.Command == command })
	}
	if !ok {
		if slices.ContainsFunc(c.Events[max(0, len(c.Events)-50):], func(e transcript.Event) bool { return e.At == c.now.At }) {
			return // the model's stream gave the result first
		}
		i = c.emit(transcript.Shell, func(e *transcript.Event) {
			e.Tool = "exec_command"
			e.Command = command
		})
	}
	e := &c.Events[i]
	c.settled[i] = true
	e.Output = ""
	e.Dir = strings.Clone(cmp.Or(filePath(p.Cwd), e.Dir))
	switch {
	case p.Status == "declined":
		e.Status = transcript.Refused
	case p.ExitCode != nil:
		e.Exited(*p.ExitCode)
	}
	c.Output(i, p.Combined)
}

func (c *reader) fileChanged(path, diff, status string) {
	i, ok := c.awaiting(func(e *transcript.Event) bool {
		return e.Kind == transcript.Edit && logpath.Join(e.Dir, e.Path) == logpath.Join(e.Dir, path)
	})
	if !ok {
		i = c.emit(transcript.Edit, func(e *transcript.Event) {
			e.Tool = "apply_patch"
			e.Path = path
			e.Old, e.New = transcript.DiffSides(diff)
		})
	}
	c.settled[i] = true
	c.Events[i].Status = cmp.Or(map[string]transcript.Status{"failed": transcript.Failed, "declined": transcript.Refused}[status], transcript.OK)
}

// filePath turns a file:// URL into a path.
func filePath(location string) string {
	u, err := url.Parse(location)
	if err != nil || u.Scheme != "file" {
		return location
	}
	if len(u.Path) > 2 && u.Path[2] == ':' {
		return u.Path[1:]
	}
	return u.Path
}
