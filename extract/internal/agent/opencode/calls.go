package opencode

import (
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// callState is a call as it stands. Each tool has its own input and metadata.
type callState struct {
	Status   string          `json:"status"`
	Input    json.RawMessage `json:"input"`
	Metadata json.RawMessage `json:"metadata"`
	Output   jsonval.Texts   `json:"output"`
	Error    string          `json:"error"`
	Time     times           `json:"time"`

	refused bool // as version 2 tells by the error's type
}

func (o *reader) call(e transcript.Event, part *messagePart) {
	if part.State.Status == "pending" {
		return // its input is still arriving
	}
	e.Kind = agent.ToolKind(part.Tool)
	e.Tool = part.Tool
	e.At = part.CallID
	if e.At == "" || o.callIDs[e.At] { // some providers number the calls of each reply afresh
		e.At = part.ID
	}
	o.callIDs[strings.Clone(e.At)] = true
	var out string
	for _, e = range transcript.ToolEvents(e, part.State.Input) {
		out = readResult(&e, &part.State)
		i := o.Add(e)
		o.EndToolCall(i, e.Status, e.Exit, out)
		if e.Kind == transcript.Shell && e.Status == transcript.Unknown {
			o.shells[strings.Clone(shellOf(part.State.Metadata).ID)] = i
		}
	}
	if _, words, ok := strings.Cut(out, "with the following feedback: "); ok && e.Status == transcript.Refused {
		o.Add(transcript.Event{Kind: transcript.Prompt, At: e.At, Time: e.Time, Text: words, Aside: true})
	}
}

// readResult sets the status of a call and returns its output.
func readResult(e *transcript.Event, state *callState) string {
	out := strings.Join(state.Output, "\n")
	switch {
	case state.Status == "error":
		// The shell tool has an error only if the command did not get to run.
		e.Status = transcript.Failed
		if e.Kind == transcript.Shell || state.refused || agent.HasAnyPrefix(strings.TrimPrefix(state.Error, "Error: "),
			"The user rejected", "The user has specified a rule", "The user dismissed", "Tool execution aborted") {
			e.Status = transcript.Refused
		}
		return state.Error
	case state.Status != "completed":
	case e.Tool == "invalid": // stands for a call that the model got wrong
		e.Status = transcript.Failed
	case e.Kind == transcript.Shell:
		return readExit(e, state.Metadata, out)
	default:
		e.Status = transcript.OK
	}
	return out
}

// shell is the metadata of a command.
type shell struct {
	ID      string         `json:"shellID"`
	Exit    *int           `json:"exit"`
	Signal  jsonval.Scalar `json:"signal"`
	Timeout jsonval.Scalar `json:"timeout"`
	Output  *string        `json:"output"`
}

func shellOf(metadata []byte) (s shell) {
	_ = jsonval.Decode(metadata, &s) // without it the status is unknown
	return s
}

// readExit reads the result of a command, which is "completed" even if it failed.
func readExit(e *transcript.Event, metadata []byte, out string) string {
	result := shellOf(metadata)
	notes := agent.Between(out, "bash_metadata") + agent.Between(out, "shell_metadata")
	switch {
	case strings.Contains(notes, "aborted") || strings.Contains(notes, "exceeding timeout") || result.Timeout.Yes():
		e.Status = transcript.Refused
	case result.Exit != nil:
		e.Exited(*result.Exit)
	case result.Signal != "":
		e.Status = transcript.Failed
	case result.ID != "":
		return "" // it runs on in the background
	}
	// Plugins append to the output. The copy in the metadata is free of that, but a long one is cut.
	const cutAt = 30000
	if result.Output != nil && len(*result.Output) < cutAt {
		return *result.Output
	}
	return agent.WithoutTags(out, "bash_metadata", "shell_metadata")
}
