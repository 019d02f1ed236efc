package transcript

import (
	"cmp"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

// Kind says what an [Event] is.
type Kind uint8

// The kinds of event. Shell and those after it are tool calls.
const (
	Prompt Kind = iota + 1
	Reply
	Interrupt
	Shell
	Edit
	View
	Tool
)

// Status is how a tool call ended, according to the agent.
type Status uint8

// The statuses of a call.
const (
	Unknown Status = iota // no result yet, or one without an exit status
	OK
	Failed
	Refused // the person or the agent's harness did not let it run to its end
)

// Event is a message or a tool call with its result.
type Event struct {
	Kind   Kind
	At     string // the log's id for the message or call
	Time   time.Time
	Thread string // the subagent that acted; empty for the main conversation

	Text    string // of a Prompt or Reply
	Relayed bool   // the Prompt was written by an agent, as a plan or a delegation
	Away    bool   // the Reply follows work in another repository, so it is kept but teaches nothing

	Tool     string // the agent's name for the tool
	Command  string // of a Shell call
	Dir      string // where the call ran, as recorded
	Path     string // of an Edit or View, as recorded
	Old, New string // of an Edit: the start and end of the text removed and added
	Output   string // the start and end of the result
	Status   Status
	Exit     int // the exit status of a Failed Shell call, if known
	// Escalated is set for a Shell call that asked to run outside the agent's sandbox.
	Escalated bool

	// Key is the same in every log that repeats the event; empty if none can.
	Key         string
	Aside       bool // a Prompt given during a turn
	Automatic   bool // a call that the agent makes after every edit, good or bad
	Afterword   bool // it follows the turn's answer, at our request to reflect
	Provisional bool // its reader drops it, unless the rest of the log calls for it

	// Of a session that is read in stretches.
	Context bool  // it belongs to the stretch before or after
	Offset  int64 // of the line that began it; 0 in a subagent's own log

	runs    *[]diagnose.Run // see [Event.Runs]; a pointer, so that events can be compared
	words   *words          // nil for most
	written string          // of an Edit until it is added: the whole file, if it gives that
	subject string          // of a Tool call: the URL, query or pattern that it was given
}

// IsCall reports whether the event is a tool call.
func (e *Event) IsCall() bool { return e.Kind >= Shell }

// Exited sets the status of a Shell call from its exit status.
func (e *Event) Exited(code int) {
	e.Status, e.Exit = OK, code
	if code != 0 {
		e.Status = Failed
	}
}

// Runs returns the commands of a Shell call with how each ended, worked out
// once. They must not be changed.
func (e *Event) Runs() []diagnose.Run {
	if e.Kind != Shell || e.Status == Refused {
		return nil
	}
	if e.runs == nil {
		e.runs = new(diagnose.Blame(e.Command, e.Output, e.exit()))
	}
	return *e.runs
}

// Call returns what is known of a tool call, to tell whether and how it failed.
func (e *Event) Call() diagnose.Call {
	c := diagnose.Call{Command: e.Command, Runs: e.Runs(), Path: e.Path, Output: e.Output, Exit: e.exit()}
	if e.Kind != Shell {
		c.Tool = cmp.Or(e.Tool, "a tool")
		return c
	}
	neverRan := e.Status == Refused || e.Status == Failed && e.Exit == 0
	if c.Blocked = neverRan && diagnose.Denies(e.Output); c.Blocked {
		c.Runs = diagnose.Blame(e.Command, "", diagnose.Unclear)
	}
	if len(c.Runs) == 0 && e.Status != Refused {
		c.Runs = diagnose.Unparsed(e.Command, c.Exit)
	}
	return c
}

func (e *Event) exit() diagnose.Result {
	switch e.Status {
	case OK:
		return diagnose.Passed
	case Failed:
		return diagnose.Failed
	}
	return diagnose.Unclear
}
