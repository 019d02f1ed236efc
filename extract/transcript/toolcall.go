package transcript

import (
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
)

// ToolEvents returns the call e, filled in from its arguments: one event, or
// one for each file of a patch. A call of no Kind, or whose arguments name no
// command or file, is a plain Tool.
func ToolEvents(e Event, arguments []byte) (events []Event) {
	in := readToolInput(arguments)
	if e.Kind == Edit {
		for path, diff := range PatchedFiles(in.patch) {
			e.Path = path
			e.Old, e.New = DiffSides(diff)
			events = append(events, e)
		}
	}
	views := e.Kind == View || e.Kind == Edit && in.command == "view"
	switch {
	case events != nil:
		return events
	case e.Kind == Shell && in.command != "":
		e.Command = in.command
		e.Escalated = in.escalated
		e.Dir = logpath.Join(e.Dir, in.dir)
	case in.path != "" && views:
		e.Kind = View
		e.Path = in.path
	case in.path != "" && e.Kind == Edit:
		e.Path = in.path
		e.Old = in.removed
		e.New = in.added
		e.written = in.written
	default:
		e.Kind = Tool
		e.subject = subjectOf(arguments)
		e.ReadTalk(arguments)
		e.ReadRemember(arguments)
		e.readMemoryTool(arguments)
	}
	return []Event{e}
}

// AddToolCall adds the [ToolEvents] of a call and returns their indexes.
func (b *Builder) AddToolCall(e Event, arguments []byte) (added []int) {
	for _, each := range ToolEvents(e, arguments) {
		added = append(added, b.Add(each))
	}
	return added
}

// EndToolCall gives call i its result. An exit status other than zero makes it Failed.
func (b *Builder) EndToolCall(i int, status Status, exit int, out string) {
	e := &b.Events[i]
	e.Status = status
	if exit != 0 {
		e.Exited(exit)
	}
	if e.ShowsSettings() {
		b.LearnSecrets(out)
	}
	b.Output(i, out)
}
