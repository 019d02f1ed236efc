package extract

import (
	"bytes"
	"cmp"
	"iter"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// toolInput holds the arguments of shell and file tools, in each agent's spelling.
type toolInput struct {
	Command json.RawMessage `json:"command"`
	Cmd     json.RawMessage `json:"cmd"`
	Keys    scalar          `json:"keystrokes"`

	Workdir          scalar `json:"workdir"`
	Cwd              scalar `json:"cwd"`
	Directory        scalar `json:"directory"`
	DirPath          scalar `json:"dir_path"`
	WorkingDirectory scalar `json:"working_directory"`

	Path         scalar `json:"path"`
	FilePath     scalar `json:"file_path"`
	CamelPath    scalar `json:"filePath"`
	AbsolutePath scalar `json:"absolute_path"`
	Filename     scalar `json:"filename"`

	toolReplacement
	Edits []toolReplacement `json:"edits"`

	Patch     scalar `json:"patch"`
	PatchText scalar `json:"patchText"`
	Input     scalar `json:"input"`
}

type toolReplacement struct {
	OldString scalar `json:"old_string"`
	OldStr    scalar `json:"old_str"`
	OldCamel  scalar `json:"oldString"`
	OldText   scalar `json:"oldText"`
	NewString scalar `json:"new_string"`
	NewStr    scalar `json:"new_str"`
	NewCamel  scalar `json:"newString"`
	NewText   scalar `json:"newText"`
}

func (r *toolReplacement) sides() (removed, added string) {
	return string(cmp.Or(r.OldString, r.OldStr, r.OldCamel, r.OldText)), string(cmp.Or(r.NewString, r.NewStr, r.NewCamel, r.NewText))
}

// readToolInput reads a call's arguments: a JSON object, or a bare command or patch.
func readToolInput(arguments []byte) (in toolInput) {
	if bytes.HasPrefix(bytes.TrimSpace(arguments), []byte("{")) {
		if decode(arguments, &in) != nil {
			return toolInput{} // the model may write anything here
		}
		return in
	}
	if !bytes.HasPrefix(arguments, []byte(`"`)) || decode(arguments, &in.Input) != nil {
		in.Input = scalar(arguments)
	}
	in.Command = chatQuote(string(in.Input))
	return in
}

var (
	shellTools = shell.Words(`terminal bash sh shell powershell exec execute run command runcommand runshell runshellcommand
		runterminalcmd runterminalcommand runbash bashcommand shellcommand execcommand executecommand executebash executeshell`)
	editTools = shell.Words(`patch applypatch edit multiedit editfile write writefile writetofile create createfile replace
		replaceinfile strreplace searchreplace strreplaceeditor strreplacebasededittool fileeditor`)
	viewTools = shell.Words("read readfile view viewfile openfile")

	nameSeparators = strings.NewReplacer("_", "", "-", "")
)

// toolKind tells what a tool does from the names in common use.
func toolKind(name string) Kind {
	switch name = strings.ToLower(nameSeparators.Replace(name)); {
	case shellTools[name]:
		return Shell
	case editTools[name]:
		return Edit
	case viewTools[name]:
		return View
	}
	return Tool
}

// toolEvents returns the call e, filled in from its arguments: one event, or
// one for each file of a patch. A call of no Kind, or whose arguments name no
// command or file, is a plain Tool.
func toolEvents(e Event, arguments []byte) (events []Event) {
	in := readToolInput(arguments)
	command := cmp.Or(commandLine(in.Command), commandLine(in.Cmd), strings.TrimSpace(string(in.Keys)))
	path := string(cmp.Or(in.Path, in.FilePath, in.CamelPath, in.AbsolutePath, in.Filename))
	if e.Kind == Edit {
		for path, diff := range patchedFiles(string(cmp.Or(in.Patch, in.PatchText, in.Input))) {
			e.Path = path
			e.Old, e.New = diffSides(diff)
			events = append(events, e)
		}
	}
	switch {
	case events != nil:
		return events
	case e.Kind == Shell && command != "":
		e.Command, e.Dir = command, joinPath(e.Dir, string(cmp.Or(in.Workdir, in.Cwd, in.DirPath, in.Directory, in.WorkingDirectory)))
	case path != "" && (e.Kind == View || e.Kind == Edit && command == "view"):
		e.Kind, e.Path = View, path
	case path != "" && e.Kind == Edit:
		e.Path = path
		e.Old, e.New = in.sides()
		for _, edit := range in.Edits {
			before, after := edit.sides()
			e.Old, e.New = e.Old+before+"\n", e.New+after+"\n"
		}
	default:
		e.Kind, e.subject = Tool, subjectOf(arguments)
	}
	return []Event{e}
}

// addToolCall adds the [toolEvents] of a call and returns their indexes.
func (s *Session) addToolCall(e Event, arguments []byte) (added []int) {
	for _, each := range toolEvents(e, arguments) {
		added = append(added, s.add(each))
	}
	return added
}

// commandLine reads a command given as a line or as an argument vector.
func commandLine(raw json.RawMessage) (line string) {
	var argv []string
	if decode(raw, &line) != nil && decode(raw, &argv) == nil {
		return shell.Join(argv)
	}
	return line
}

// patchedFiles yields the path and diff of each file in a patch of Codex's
// format, which other agents offer to the same models.
func patchedFiles(patch string) iter.Seq2[string, string] {
	return func(yield func(path, diff string) bool) {
		for _, section := range strings.Split("\n"+patch, "\n*** ")[1:] {
			head, diff, _ := strings.Cut(section, "\n")
			_, path, ok := strings.Cut(head, " File: ")
			if !ok {
				path, ok = strings.CutPrefix(head, "Move to: ")
			}
			if _, moved, renamed := strings.Cut(path, " -> "); renamed {
				path = moved
			}
			if ok && !yield(strings.TrimSpace(path), diff) {
				return
			}
		}
	}
}

// subjectOf returns what the JSON arguments of any other tool say it is to work on.
func subjectOf(arguments []byte) string {
	var in struct {
		URL         string `json:"url"`
		Query       string `json:"query"`
		Pattern     string `json:"pattern"`
		Description string `json:"description"`
	}
	_ = decode(arguments, &in) // a tool may have none of these
	return strings.Clone(redact.Start(cmp.Or(in.URL, in.Query, in.Pattern, in.Description), maxName))
}

// endToolCall gives call i its result. An exit status other than zero makes it Failed.
func (s *Session) endToolCall(i int, status Status, exit int, out string) {
	e := &s.Events[i]
	if e.Status = status; exit != 0 {
		e.exited(exit)
	}
	if e.Kind == View && holdsSettings(e.Path) {
		s.secrets.Learn(redact.Start(out, messageLimit))
	}
	s.output(i, out)
}

// addSaid adds e as a Prompt or Reply, unless its text is blank.
func (s *Session) addSaid(e Event, kind Kind, text string) {
	s.understood = true
	if e.Kind, e.Text = kind, strings.TrimSpace(text); e.Text != "" {
		e.Relayed = kind == Prompt && s.delegate
		s.add(e)
	}
}

// splitLastLine cuts off the last line that is not blank, where agents note how a command ended.
func splitLastLine(out string) (before, last string) {
	out = strings.TrimRight(out, " \r\n")
	i := strings.LastIndexByte(out, '\n')
	return out[:max(i, 0)], out[i+1:]
}
