package extract

import (
	"strings"

	"github.com/goccy/go-json"
)

// opencodeState is a call as it stands. Each tool has its own input and metadata.
type opencodeState struct {
	Status   string          `json:"status"`
	Input    json.RawMessage `json:"input"`
	Metadata json.RawMessage `json:"metadata"`
	Output   textBlocks      `json:"output"`
	Error    string          `json:"error"`
	Time     opencodeTimes   `json:"time"`
}

func (o *opencodeReader) call(e Event, part *opencodePart) {
	if part.State.Status == "pending" {
		return // its input is still arriving
	}
	e.Kind, e.Tool, e.At = toolKind(part.Tool), part.Tool, part.CallID
	if e.At == "" || o.callIDs[e.At] { // some providers number the calls of each reply afresh
		e.At = part.ID
	}
	o.callIDs[strings.Clone(e.At)] = true
	var out string
	for _, e = range toolEvents(e, part.State.Input) {
		out = opencodeResult(&e, &part.State)
		o.endToolCall(o.add(e), e.Status, e.Exit, out)
	}
	if _, words, ok := strings.Cut(out, "with the following feedback: "); ok && e.Status == Refused {
		o.add(Event{Kind: Prompt, At: e.At, Time: e.Time, Text: words, Aside: true})
	}
}

// opencodeResult sets the status of a call and returns its output.
func opencodeResult(e *Event, state *opencodeState) string {
	out := strings.Join(state.Output, "\n")
	switch {
	case state.Status == "error":
		// The shell tool has an error only if the command did not get to run.
		e.Status = Failed
		if e.Kind == Shell || hasAnyPrefix(strings.TrimPrefix(state.Error, "Error: "),
			"The user rejected", "The user has specified a rule", "The user dismissed", "Tool execution aborted") {
			e.Status = Refused
		}
		return state.Error
	case state.Status != "completed":
	case e.Tool == "invalid": // stands for a call that the model got wrong
		e.Status = Failed
	case e.Kind == Shell:
		return opencodeExit(e, state.Metadata, out)
	default:
		e.Status = OK
	}
	return out
}

// opencodeExit reads the result of a command, which is "completed" even if it failed.
func opencodeExit(e *Event, metadata []byte, out string) string {
	var result struct {
		Exit   *int    `json:"exit"`
		Output *string `json:"output"`
	}
	_ = decode(metadata, &result) // without it the status is unknown
	notes := between(out, "bash_metadata") + between(out, "shell_metadata")
	switch {
	case strings.Contains(notes, "aborted") || strings.Contains(notes, "exceeding timeout"):
		e.Status = Refused
	case result.Exit != nil:
		e.exited(*result.Exit)
	}
	// Plugins append to the output. The copy in the metadata is free of that, but a long one is cut.
	const cutAt = 30000
	if result.Output != nil && len(*result.Output) < cutAt {
		return *result.Output
	}
	return withoutTags(out, "bash_metadata", "shell_metadata")
}
