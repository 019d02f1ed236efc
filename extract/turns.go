package extract

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// Turn is a request and all that the agent did about it.
type Turn struct {
	Prompt string // empty if the log starts without one
	Answer string // the last reply, unless calls followed it
	Events []Event
}

// Turns splits the session at each new request. A reply such as "yes, do it",
// and what the log marks as said in passing, belongs to the request before it.
func (s *Session) Turns() []Turn {
	var turns []Turn
	start := 0
	for i := range s.Events {
		e := &s.Events[i]
		opens := e.Kind == Prompt && (len(turns) == 0 || !e.aside && !assents(e.Text))
		if opens || len(turns) == 0 {
			turns, start = append(turns, Turn{}), i
		}
		turn := &turns[len(turns)-1]
		turn.Events = s.Events[start : i+1]
		switch {
		case opens:
			turn.Prompt = e.Text
		case e.Thread != "":
		case e.Kind == Reply:
			turn.Answer = e.Text
		case e.IsCall():
			turn.Answer = ""
		}
	}
	return turns
}

var assent = shell.Words(`y yes yeah yep yup ya ja oui si sí ok okay k sure fine good great cool nice perfect right correct agreed lgtm
	thanks thank you please pls do it that this them so both all go ahead on for continue proceed resume carry keep going sounds looks
	let lets s us me to now and then try again retry option a b c first second one no nope approved done weiter bitte`)

// assents reports whether a prompt only answers the agent, and asks nothing new.
func assents(prompt string) bool {
	const longest = 60
	if len(prompt) > longest {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(prompt), func(r rune) bool { return !unicode.IsLetter(r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !assent[word] })
}

// Request returns the prompt without the words that a harness puts before a plan.
func (t *Turn) Request() string { return strings.TrimPrefix(t.Prompt, planPrefix) }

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
var bookkeeping = shell.Words(`TodoWrite TaskCreate TaskUpdate TaskList TaskOutput ToolSearch update_plan EnterPlanMode ExitPlanMode
	todowrite todoread write_todos update_todo report_intent`)

// glue holds a command line together and says nothing of how a problem was tackled.
var glue = shell.Words("echo printf true exit sleep command")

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
				if sub = path.Base(sub); plainName(sub) {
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
