package sweagent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

var tools = map[string]transcript.Kind{
	"create": transcript.Edit, "edit": transcript.Edit, "insert": transcript.Edit, "append": transcript.Edit, "str_replace_editor": transcript.Edit, "open": transcript.View,
	"goto": transcript.Tool, "scroll_up": transcript.Tool, "scroll_down": transcript.Tool, "find_file": transcript.Tool, "search_dir": transcript.Tool, "search_file": transcript.Tool,
	"filemap": transcript.Tool, "submit": transcript.Tool, "exit_cost": transcript.Tool, "exit_context": transcript.Tool, "exit_error": transcript.Tool, "exit_format": transcript.Tool, "exit_forfeit": transcript.Tool,
}

// call reads an action: one of SWE-agent's own commands, or else one for bash, whose exit status is not logged.
func (r *reader) call(e transcript.Event, action, out string) transcript.Event {
	e.Tool = strings.Fields(action)[0]
	e.Kind = tools[e.Tool]
	if e.Kind == 0 {
		e.Kind = transcript.Shell
		e.Tool = "bash"
		e.Command = action
		if strings.HasPrefix(out, "EXECUTION TIMED OUT") || strings.HasPrefix(out, "The command '") && strings.Contains(out, "was cancelled") {
			e.Status = transcript.Refused
		}
		return e
	}
	_, body, _ := strings.Cut(action, "\n")
	body, byLine := strings.CutSuffix(body, "end_of_edit")
	var args []string
	if commands := shell.Parse(action); len(commands) > 0 && !byLine {
		args = commands[0].Args
	}
	arg := func(i int) string { return strings.Join(args[min(i, len(args)):min(i+1, len(args))], "") }
	option := func(name string) string {
		if i := slices.Index(args, name); i >= 0 {
			return arg(i + 1)
		}
		return ""
	}
	e.Status = statusOf(e.Kind, out)
	switch e.Tool {
	case "open", "create":
		e.Path = arg(1)
		if e.Status == transcript.OK {
			r.open = logpath.Join(e.Dir, e.Path)
		}
	case "edit":
		e.Path = r.open
		e.New = body
		if !byLine {
			e.Old, e.New = arg(1), arg(2)
		}
	case "insert", "append":
		e.Path = r.open
		e.New = cmp.Or(arg(1), body)
	case "str_replace_editor":
		e.Path = arg(2)
		e.Old = option("--old_str")
		e.New = option("--new_str")
		if arg(1) == "view" {
			e.Kind = transcript.View
		}
	}
	return e
}

// statusOf judges one of SWE-agent's own commands. The editor's ways to
// succeed are few and its ways to fail many.
func statusOf(kind transcript.Kind, out string) transcript.Status {
	out = strings.TrimSpace(out)
	first, _, _ := strings.Cut(out, "\n")
	complains := strings.HasSuffix(strings.TrimSpace(first), " not found") || agent.HasAnyPrefix(out, "Usage:", "No file open")
	confirms := agent.HasAnyPrefix(out, "[File: ", "File updated", "Text replaced", "File created", "Here's the ", "Last edit to", "<NOTE>") ||
		strings.HasPrefix(out, "The file ") && strings.Contains(first, "has been edited")
	switch {
	case confirms || kind == transcript.Tool && !complains:
		return transcript.OK
	case out == "":
		return transcript.Unknown
	}
	return transcript.Failed
}
