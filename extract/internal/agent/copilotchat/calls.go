package copilotchat

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var tools = map[string]transcript.Kind{
	"run_in_terminal": transcript.Shell, "read_file": transcript.View, "create_file": transcript.Edit, "apply_patch": transcript.Edit,
	"replace_string_in_file": transcript.Edit, "multi_replace_string_in_file": transcript.Edit, "insert_edit_into_file": transcript.Edit,
	"edit_notebook_file": transcript.Edit,
}

// rounds reads a response as the model gave it, with the arguments and results
// of its calls. Only what the chat showed has exit codes, and subagents' work.
func (r *reader) rounds(e transcript.Event, q *request) {
	unmatched := make([]*part, 0, len(q.Response))
	for i := range q.Response {
		if p := &q.Response[i]; p.Call != "" && p.Subagent == "" {
			unmatched = append(unmatched, p)
		}
	}
	for _, each := range q.Result.Metadata.Rounds {
		if each.Timestamp != "" {
			e.Time = each.Timestamp.Time()
		}
		r.AddSaid(e, transcript.Reply, string(each.Text))
		for _, call := range each.Calls {
			c := transcript.Event{Kind: tools[call.Name], Tool: call.Name, Time: e.Time}
			c.At, _, _ = strings.Cut(call.ID, "__vscode-")
			events := eventsOf(c, jsonval.Unquote(call.Arguments))
			shown := &part{}
			// Older versions gave what they showed ids of its own.
			if n := slices.IndexFunc(unmatched, func(p *part) bool {
				return p.Call == c.At || p.proposed() != "" && p.proposed() == events[0].Command
			}); n >= 0 {
				shown = unmatched[n]
				unmatched = slices.Delete(unmatched, n, n+1)
			}
			result, ended := q.Result.Metadata.Results[call.ID]
			for _, c := range events {
				r.end(c, shown, string(result), ended)
			}
			if shown.Data.Kind == "subagent" {
				r.parts(e, q.Response, shown.Call)
			}
		}
	}
}

func eventsOf(e transcript.Event, arguments []byte) (events []transcript.Event) {
	var in struct {
		Replacements []json.RawMessage `json:"replacements"`
		Code         string            `json:"code"`
	}
	if e.Kind == transcript.Edit {
		_ = jsonval.Decode(arguments, &in) // the model may write anything here
	}
	for _, replacement := range in.Replacements {
		events = append(events, transcript.ToolEvents(e, replacement)...)
	}
	if events == nil {
		events = transcript.ToolEvents(e, arguments)
		events[0].New = cmp.Or(events[0].New, in.Code)
	}
	return events
}

// end adds a call with its result.
func (r *reader) end(e transcript.Event, shown *part, result string, ended bool) {
	if at := cmp.Or(shown.Data.State.Timestamp, shown.Started); at != "" {
		e.Time = at.Time()
	}
	switch {
	case shown.refused() || agent.HasAnyPrefix(result, "The user chose to skip", "The user cancelled", "Tool execution denied"):
		e.Status = transcript.Refused
	case e.Kind == transcript.Shell:
		e.Command = cmp.Or(shown.Data.CommandLine.Edited, e.Command)
		e.Dir = shown.Data.Dir.path()
		result = readExit(&e, shown, result)
	case agent.HasAnyPrefix(result, "ERROR while calling tool", "Applying patch failed", "String replacement failed"):
		e.Status = transcript.Failed
	case ended:
		e.Status = transcript.OK
	}
	r.EndToolCall(r.Add(e), e.Status, e.Exit, result)
}

// readExit sets the status of a command, and returns what it printed.
func readExit(e *transcript.Event, shown *part, result string) string {
	if strings.HasPrefix(result, "ERROR while calling tool") {
		e.Status = transcript.Refused // it was not started
		return result
	}
	if agent.HasAnyPrefix(result, "Note: The tool simplified the command", "Note: The user manually edited the command") {
		_, result, _ = strings.Cut(result, ":\n")
	}
	before, last := agent.SplitLastLine(result)
	if exit, ok := agent.NumberAfter(last, "Command exited with code"); ok {
		e.Exited(exit)
		result = before
	}
	if exit := shown.Data.State.Exit; exit != nil {
		e.Exited(*exit)
	}
	return strings.TrimSuffix(strings.TrimSpace(cmp.Or(result, shown.Data.Output.Text)), "Command produced no output")
}

// emptyFence is left of the block in which the chat shows an edit.
var emptyFence = text.Pattern("(?m)\\A\\s*`{3,}\\s*$|^`{3,}\\w*\\s*\\z")

// parts reads a response from what the chat showed: all of it, or one subagent's share.
func (r *reader) parts(e transcript.Event, parts []part, subagent string) {
	var said strings.Builder
	afterEdit := false
	flush := func(beforeEdit bool) {
		reply := said.String()
		if beforeEdit || afterEdit {
			reply = emptyFence().ReplaceAllString(reply, "")
		}
		if subagent == "" {
			r.AddSaid(e, transcript.Reply, reply)
		}
		said.Reset()
		afterEdit = beforeEdit
	}
	thread := ""
	for i := range parts {
		p := &parts[i]
		if p.Call != "" { // an edit follows the call that made it
			thread = p.Subagent
		}
		call := transcript.Event{At: cmp.Or(p.Call, e.At), Time: e.Time, Thread: thread, Tool: strings.TrimPrefix(p.Tool, "copilot_")}
		switch {
		case subagent != "" && thread != subagent:
		case p.Kind == "":
			said.WriteString(string(p.Text))
		case p.Kind == "inlineReference":
			said.WriteString(cmp.Or(string(p.Name), p.Reference.Name, path.Base(cmp.Or(p.Reference.Path, p.Reference.URI.Path))))
		case p.Kind == "textEditGroup" || p.Kind == "notebookEditGroup" || p.Kind == "externalEdit":
			flush(true)
			var groups []jsonval.Texts
			_ = jsonval.Decode(p.Edits, &groups) // only text edits have any
			call.Kind, call.Tool, call.Path, call.New = transcript.Edit, "edit", p.URI.path(), strings.Join(slices.Concat(groups...), "\n")
			r.end(call, p, "", true)
		case p.Kind == "toolInvocationSerialized" && !showsEdit[call.Tool]:
			flush(false)
			r.shownCall(call, p)
		}
	}
	flush(false)
}

// showsEdit has the tools whose work is shown as a part of its own.
var showsEdit = text.Words("applyPatch createFile insertEdit replaceString multiReplaceString editNotebook vscode_editFile_internal edit create apply_patch")

var linkedFile = text.Pattern(`\]\(([\w-]+://[^ ]*)\)`)

func (r *reader) shownCall(e transcript.Event, p *part) {
	var details struct {
		Input   string `json:"input"`
		IsError bool   `json:"isError"`
	}
	_ = jsonval.Decode(p.Details, &details) // most tools have none
	arguments := []byte(details.Input)
	link := linkedFile().FindSubmatch(p.Message)
	switch {
	case p.proposed() != "":
		e.Kind, arguments = transcript.Shell, jsonval.Quote(p.proposed())
	case p.Data.Kind == "subagent":
		arguments = []byte(`{"prompt":` + string(jsonval.Quote(string(p.Data.Prompt))) + `}`)
	case (e.Tool == "readFile" || e.Tool == "view") && link != nil:
		e.Kind, arguments = transcript.View, []byte(`{"path":`+string(jsonval.Quote(logpath.FromURI(string(link[1]))))+`}`)
	}
	e = transcript.ToolEvents(e, arguments)[0]
	if details.IsError && e.Kind != transcript.Shell {
		e.Status = transcript.Failed
	}
	r.end(e, p, string(p.Data.Result), !details.IsError)
}
