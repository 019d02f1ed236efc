package extract

import (
	"cmp"
	"iter"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonscan"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// toolInput holds the arguments of shell and file tools.
type toolInput struct {
	command, dir, path, patch string
	removed, added            string
}

// readToolInput reads a call's arguments: a JSON object, in any agent's
// spelling, or a bare command or patch.
func readToolInput(arguments []byte) (in toolInput) {
	s := jsonscan.New(arguments)
	if s.Peek() != '{' {
		bare := s.Text()
		if s.End() != nil {
			bare = string(arguments)
		}
		return toolInput{command: bare, patch: bare}
	}
	if in.scan(s); s.End() != nil {
		return toolInput{} // the model may write anything here
	}
	return in
}

func (in *toolInput) scan(s *jsonscan.Scanner) {
	fill := func(field *string) {
		if s.Peek() == '"' && *field == "" {
			*field = s.Text()
		}
	}
	s.Object(func(key []byte) {
		switch string(key) {
		case "command", "cmd":
			in.command = cmp.Or(in.command, commandLine(s.Raw()))
		case "keystrokes":
			fill(&in.command)
			in.command = strings.TrimSpace(in.command)
		case "workdir", "cwd", "directory", "dir_path", "working_directory":
			fill(&in.dir)
		case "path", "file_path", "filePath", "absolute_path", "filename", "notebook_path":
			fill(&in.path)
		case "patch", "patchText", "input":
			fill(&in.patch)
		case "old_string", "old_str", "oldString", "oldText":
			fill(&in.removed)
		case "new_string", "new_str", "newString", "newText":
			fill(&in.added)
		case "edits":
			s.List(func() {
				var edit toolInput
				edit.scan(s)
				in.removed, in.added = in.removed+edit.removed+"\n", in.added+edit.added+"\n"
			})
		}
	})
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
	if e.Kind == Edit {
		for path, diff := range patchedFiles(in.patch) {
			e.Path = path
			e.Old, e.New = diffSides(diff)
			events = append(events, e)
		}
	}
	switch {
	case events != nil:
		return events
	case e.Kind == Shell && in.command != "":
		e.Command, e.Dir = in.command, joinPath(e.Dir, in.dir)
	case in.path != "" && (e.Kind == View || e.Kind == Edit && in.command == "view"):
		e.Kind, e.Path = View, in.path
	case in.path != "" && e.Kind == Edit:
		e.Path, e.Old, e.New = in.path, in.removed, in.added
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
func commandLine(raw []byte) string {
	s := jsonscan.New(raw)
	if s.Peek() == '"' {
		return s.Text()
	}
	var argv []string
	if s.List(func() { argv = append(argv, s.Text()) }); s.End() != nil {
		return ""
	}
	return shell.Join(argv)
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
