package transcript

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-knowledge/git-knowledge/internal/text"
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
		opens := e.Kind == Prompt && (len(turns) == 0 || e.asksAnew())
		if opens || len(turns) == 0 {
			turns = append(turns, Turn{})
			start = i
		}
		turn := &turns[len(turns)-1]
		turn.Events = s.Events[start : i+1]
		switch {
		case opens:
			turn.Prompt = e.Text
		case e.Thread != "" || e.Away || e.Afterword:
		case e.Kind == Reply:
			turn.Answer = e.Text
		case e.IsCall():
			turn.Answer = ""
		}
	}
	return turns
}

func (e *Event) asksAnew() bool { return !e.Aside && !assents(e.Text) }

var assent = text.Words(`y yes yeah yep yup ya ja oui si sí ok okay k sure fine good great cool nice perfect right correct agreed lgtm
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
func (t *Turn) Request() string { return strings.TrimPrefix(t.Prompt, PlanPrefix) }

// PlanPrefix opens a session that carries out a plan approved in another.
const PlanPrefix = "Implement the following plan:"
