// Package extract finds coding agents' logs and reads each format into one
// [Session].
//
// A [Project] finds a repository's logs, [Identify] tells what a file is,
// [Families] groups the logs that share history, and [Read] turns a family into
// sessions. A Session holds what the log holds, secrets included;
// [Session.Record] and [Session.Describe] are redacted.
package extract

import (
	"fmt"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Session is one conversation with an agent, its subagents' work included.
type Session struct {
	Agent  string // the program, such as "claude-code"
	ID     string // the agent's own id for the session
	Root   string // the ID of the session it was forked or delegated from, if any
	Model  string
	Branch string
	Remote string // the repository's URL, if the agent records it
	Dir    string // the working directory at the start, as recorded

	Start, End time.Time // zero if the log has no times
	Events     []Event   // in order; history repeated from another session is left out
	Damaged    int       // lines that could not be read

	root       string // the repository's root where the session was recorded; see [Project.Locate]
	delegate   bool   // the log is a subagent's
	log        Log
	file       string // the one to blame for damage
	understood bool   // the log has a message that we could read, even if it was not kept
	opened     time.Time
	secrets    *redact.Redactor
	kept       int // bytes of text held in Events

	covers []string // ids of which this is the best record, however long another is
}

// Name returns the name by which findings cite the session: agent/id.
func (s *Session) Name() string { return s.Agent + "/" + s.ID }

// Warning returns an error that counts the damaged lines, or nil if there were none.
func (s *Session) Warning() error {
	if s.Damaged == 0 {
		return nil
	}
	return fmt.Errorf("%s: skipped %s", s.file, text.Count(s.Damaged, "damaged line"))
}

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

	Tool     string // the agent's name for the tool
	Command  string // of a Shell call
	Dir      string // where the call ran, as recorded
	Path     string // of an Edit or View, as recorded
	Old, New string // of an Edit: the start and end of the text removed and added
	Output   string // the start and end of the result
	Status   Status
	Exit     int // the exit status of a Failed Shell call, if known

	runs        *[]diagnose.Run // see [Event.Runs]; a pointer, so that events can be compared
	subject     string          // of a Tool call: the URL, query or pattern that it was given
	key         string          // the same in every log that repeats the event
	aside       bool            // a Prompt given during a turn
	provisional bool            // dropped unless the rest of the log calls for it
}

// IsCall reports whether the event is a tool call.
func (e *Event) IsCall() bool { return e.Kind >= Shell }
