package claudecode

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

func (c *reader) call(e transcript.Event, cwd string, block *contentBlock) {
	e.Kind = tools[block.name]
	e.At = block.id
	e.Tool = block.name
	e.Dir = cwd
	c.calls[block.id] = c.AddToolCall(e, block.input)[0]
}

var tools = map[string]transcript.Kind{
	"Bash": transcript.Shell, "PowerShell": transcript.Shell, "Read": transcript.View,
	"Edit": transcript.Edit, "MultiEdit": transcript.Edit, "Write": transcript.Edit, "NotebookEdit": transcript.Edit,
}

func (c *reader) result(next transcript.Event, block *contentBlock, denied bool) {
	i, ok := c.calls[block.id]
	if !ok {
		return
	}
	delete(c.calls, block.id)
	e := &c.Events[i]
	settings := e.ShowsSettings()
	e.Status = transcript.OK
	wanted := e.Kind == transcript.Shell || settings || e.Talks()
	if !wanted && !block.isError {
		return
	}
	out := agent.WithoutTags(strings.Join(jsonval.TextsOf(block.content), "\n"), "system-reminder")
	if settings {
		c.LearnSecrets(out)
	}
	first, rest, _ := strings.Cut(out, "\n")
	code, exited := agent.NumberAfter(first, "Exit code")
	switch {
	case !block.isError && strings.HasPrefix(out, "Command running in background"):
		e.Status = transcript.Unknown
		_, task, _ := strings.Cut(first, "ID: ")
		task, _, _ = strings.Cut(task, ".")
		c.background[strings.Clone(task)] = i
	case !block.isError:
	case exited && !strings.Contains(rest, "[Request interrupted by user"):
		e.Exited(code)
		out = rest
	case denied || exited || isRefusal(e.Kind, out):
		e.Status = transcript.Refused
	default:
		e.Status = transcript.Failed
	}
	c.Output(i, out)
	if e.Status == transcript.Refused {
		next.Aside = true
		c.prompt(next, rejectionWords(out))
	}
}

// isRefusal recognises errors that come from the harness, not from the call.
func isRefusal(kind transcript.Kind, out string) bool {
	return agent.HasAnyPrefix(out, "The user doesn't want to", "Permission to use", "Permission for this", "[Request interrupted",
		"PreToolUse:", "Hook PreToolUse:", "Claude requested permissions", "This command requires approval",
		"<tool_use_error>Sibling", "<tool_use_error>Cancelled") ||
		kind == transcript.Shell && agent.HasAnyPrefix(out, "<tool_use_error>", "ENOENT: no such file or directory, posix_spawn")
}
