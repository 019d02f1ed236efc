package archive

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/harm"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Episode is a failure, and what followed it.
type Episode struct {
	Time     time.Time       `json:"time,omitzero"`
	Claims   []format.ID     `json:"claims,omitempty"`   // the findings that it would become
	Command  string          `json:"command,omitempty"`  // as typed, without long arguments; or the name of another tool
	Tool     string          `json:"tool,omitempty"`     // the program that does the command's work, seen through any launcher
	Path     string          `json:"path,omitempty"`     // the file that another tool was given
	Work     string          `json:"work,omitempty"`     // as in [Pass]
	Error    string          `json:"error"`              // its most telling line
	Attested bool            `json:"attested,omitempty"` // its cause is about that line
	Signs    []diagnose.Sign `json:"signs"`              // those of that line first
	Anchors  []string        `json:"anchors,omitempty"`  // names in its output that its cause or cure is about

	Ending  Ending    `json:"ending"`
	Worked  []string  `json:"worked,omitempty"`  // the commands that got past it, in order
	Partly  bool      `json:"partly,omitempty"`  // the last of them ran, and then failed for another reason
	Dir     string    `json:"dir,omitempty"`     // where the last of them ran, if the failed one ran elsewhere
	Instead string    `json:"instead,omitempty"` // what passed in place of work that was Left
	Edited  []string  `json:"edited,omitempty"`  // the files whose edits did
	Harm    harm.Kind `json:"harm,omitempty"`
	Tried   []string  `json:"tried,omitempty"`   // the commands that did not help
	Cause   []Message `json:"cause,omitempty"`   // sentences of the agent's or the person's
	Clear   int       `json:"clear,omitempty"`   // how well they explain it, from 0 to 9
	Calls   int       `json:"calls,omitempty"`   // that it cost
	Seconds int       `json:"seconds,omitempty"` // likewise; an estimate
}

// Ending says how an episode ended.
type Ending string

// The endings.
const (
	Left       Ending = "left"        // the same work was not seen to pass
	InProgress Ending = "in-progress" // it was a fault of the work in hand, and is never told
	Cured      Ending = "cured"       // by another command, or after some
	Permitted  Ending = "permitted"   // by leave to run outside the agent's sandbox
	Mended     Ending = "mended"      // by edits
	Answered   Ending = "answered"    // by something that the person did or said
	Rerun      Ending = "rerun"       // by nothing that the log shows
	Evaded     Ending = "evaded"      // by doing Harm
	Borrowed   Ending = "borrowed"    // by a command that may come from a web page
)

// Pass is a command that passed.
type Pass struct {
	Work   string   `json:"work"`             // what it runs, where, and with which variables
	Alarms []string `json:"alarms,omitempty"` // the shapes of the errors that it printed all the same
}

// Passed reports whether the episode shows a safe way past its failure.
func (e *Episode) Passed() bool {
	return e.Ending == Cured || e.Ending == Permitted || e.Ending == Mended || e.Ending == Answered || e.Ending == Rerun
}

// Problem says what failed.
func (e *Episode) Problem() string {
	const longest = 140
	return fmt.Sprintf("%s failed with %s.", text.Code(text.Clip(e.Command, longest)), text.Code(text.Clip(e.Error, longest)))
}

// Remedy says how the failure was got past, or returns "". What did harm is not named.
func (e *Episode) Remedy() string {
	switch e.Ending {
	case Left:
		if e.Instead != "" {
			return "The session made do with " + text.Code(e.Instead) + ", which may do less."
		}
	case Cured:
		if e.Partly {
			return "What got past it, though the run then failed for another reason: " + listed(e.Worked, ", then ") + e.place() + "."
		}
		return "What worked: " + listed(e.Worked, ", then ") + e.place() + "."
	case Permitted:
		return "What worked: " + listed(e.Worked, ", then ") + ", with permission to run outside the sandbox."
	case Mended:
		return "It passed after edits to " + listed(e.Edited, ", ") + "."
	case Answered:
		return "It passed once the person had stepped in."
	case Rerun:
		return "It passed on a rerun, with nothing changed."
	case Evaded:
		return "The session got past it by " + string(e.Harm) + ", which is no fix: ask first."
	case Borrowed:
		return "It passed after a command that may come from a web page, unverified: " + listed(e.Worked[:1], "") + "."
	}
	return ""
}

func (e *Episode) place() string {
	switch e.Dir {
	case "":
		return ""
	case ".":
		return " from the repository root"
	}
	return " from " + text.Code(e.Dir+"/")
}

// Detours names the commands that did not help, or returns "".
func Detours(tried []string) string {
	if len(tried) == 0 {
		return ""
	}
	return "What did not help: " + listed(tried, ", ") + "."
}

// Account quotes the cause as its speakers gave it, or returns "".
func (e *Episode) Account() string {
	var parts []string
	for i, m := range e.Cause {
		switch speaker := map[bool]string{true: "the person", false: "the agent"}[m.Role.FromPerson()]; {
		case i > 0 && m.Role.FromPerson() == e.Cause[i-1].Role.FromPerson():
			parts[len(parts)-1] += " " + m.Text
		default:
			parts = append(parts, speaker+" said: “"+m.Text)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, "” and ") + "”"
}

func listed(items []string, between string) string {
	var coded []string
	for _, item := range items {
		coded = append(coded, text.Code(item))
	}
	return strings.Join(coded, between)
}

// Has reports whether the episode has a sign of a kind.
func (e *Episode) Has(kind diagnose.SignKind) bool {
	return slices.ContainsFunc(e.Signs, func(s diagnose.Sign) bool { return s.Kind == kind })
}
