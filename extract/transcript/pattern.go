package transcript

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// ToolPattern returns the turn's calls in order, space-joined, with a shell
// call named by its commands: "rg read edit go-test". A call or a run of calls
// that is repeated at once appears once.
func (t *Turn) ToolPattern() string {
	var names []string
	for i := range t.Events {
		for _, name := range callNames(&t.Events[i]) {
			names = append(names, name)
			for n := 1; n <= 4 && 2*n <= len(names); n++ {
				if end := len(names); slices.Equal(names[end-2*n:end-n], names[end-n:]) {
					names = names[:end-n]
				}
			}
		}
	}
	return strings.Join(names, " ")
}

// bookkeeping tools manage the agent's own plans.
var bookkeeping = text.Words(`TodoWrite TaskCreate TaskUpdate TaskList TaskOutput ToolSearch update_plan EnterPlanMode ExitPlanMode
	todowrite todoread write_todos update_todo report_intent manage_todo_list update_todo_list todo_write todo_read`)

// glue holds a command line together and says nothing of how a problem was tackled.
var glue = text.Words("echo printf true exit sleep command")

func callNames(e *Event) (names []string) {
	switch {
	case !e.IsCall() || e.Status == Refused || bookkeeping[e.Tool]:
	case e.Kind == Edit:
		names = append(names, "edit")
	case e.Kind == View:
		names = append(names, "read")
	case e.Kind == Tool:
		names = append(names, strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(e.Tool, "mcp__"), "__", "-")))
	default:
		for _, cmd := range e.Runs() {
			tool := cmd.Tool
			if cmd.Filter || glue[tool.Name] || !plainName(tool.Name) {
				continue
			}
			name := tool.Name
			for _, sub := range tool.Sub {
				sub = path.Base(sub)
				if plainName(sub) {
					name += "-" + sub
				}
			}
			names = append(names, name)
		}
	}
	return names
}

// plainName keeps values, which may be secret, out of a tool pattern.
func plainName(word string) bool {
	return len(word) <= 24 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_.:+") == ""
}
