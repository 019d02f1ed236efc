package extract

import (
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/internal/redact"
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

type opencodeEdit struct {
	Old string `json:"oldString"`
	New string `json:"newString"`
}

var opencodeTools = map[string]Kind{
	"bash": Shell, "shell": Shell, "read": View,
	"edit": Edit, "multiedit": Edit, "write": Edit, "patch": Edit, "apply_patch": Edit,
}

func (o *opencodeReader) call(e Event, part *opencodePart) {
	if part.State.Status == "pending" {
		return // its input is still arriving
	}
	e.Kind, e.Tool, e.At = Tool, part.Tool, part.CallID
	if e.At == "" || o.callIDs[e.At] { // some providers number the calls of each reply afresh
		e.At = part.ID
	}
	o.callIDs[strings.Clone(e.At)] = true
	var input struct {
		opencodeEdit
		Command string         `json:"command"`
		Workdir string         `json:"workdir"`
		Path    string         `json:"filePath"`
		Patch   string         `json:"patchText"`
		Edits   []opencodeEdit `json:"edits"`
	}
	if kind, known := opencodeTools[part.Tool]; known && decode(part.State.Input, &input) == nil {
		e.Kind, e.Command, e.Path, e.Dir = kind, input.Command, input.Path, joinPath(e.Dir, input.Workdir)
		e.Old, e.New = input.Old, input.New
		for _, edit := range input.Edits {
			e.Old, e.New = e.Old+edit.Old+"\n", e.New+edit.New+"\n"
		}
	}
	out := opencodeResult(&e, &part.State)
	if e.Kind == View && holdsSettings(e.Path) {
		o.secrets.Learn(redact.Start(out, messageLimit))
	}
	for _, each := range opencodePatched(e, input.Patch) {
		o.output(o.add(each), out)
	}
	if _, words, ok := strings.Cut(out, "with the following feedback: "); ok && e.Status == Refused {
		o.add(Event{Kind: Prompt, At: e.At, Time: e.Time, Text: words, aside: true})
	}
}

// opencodePatched returns a copy of a call for each file in its patch, or else the call itself.
func opencodePatched(call Event, patch string) (edits []Event) {
	for _, section := range strings.Split(patch, "\n*** ")[1:] {
		head, body, _ := strings.Cut(section, "\n")
		_, path, ok := strings.Cut(head, " File: ")
		if !ok {
			path, ok = strings.CutPrefix(head, "Move to: ")
		}
		if ok {
			call.Path = strings.TrimSpace(path)
			call.Old, call.New = diffSides(body)
			edits = append(edits, call)
		}
	}
	if edits == nil {
		return []Event{call}
	}
	return edits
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
