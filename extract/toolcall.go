package extract

import (
	"cmp"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// toolInput holds the arguments of shell and file tools, in each agent's spelling.
type toolInput struct {
	Command string `json:"command"`

	Directory        string `json:"directory"`
	DirPath          string `json:"dir_path"`
	WorkingDirectory string `json:"working_directory"`

	Path         string `json:"path"`
	FilePath     string `json:"file_path"`
	AbsolutePath string `json:"absolute_path"`

	toolReplacement
	Edits []toolReplacement `json:"edits"`

	Patch string `json:"patch"`
	Input string `json:"input"`
}

type toolReplacement struct {
	OldString string `json:"old_string"`
	OldStr    string `json:"old_str"`
	OldText   string `json:"oldText"`
	NewString string `json:"new_string"`
	NewStr    string `json:"new_str"`
	NewText   string `json:"newText"`
}

func (r *toolReplacement) sides() (removed, added string) {
	return cmp.Or(r.OldString, r.OldStr, r.OldText), cmp.Or(r.NewString, r.NewStr, r.NewText)
}

// addToolCall adds the call e, filled in from its JSON arguments, and returns
// the indexes of its events: a patch has one for each file. A call of no Kind,
// or whose arguments name no command or file, is a plain Tool.
func (s *Session) addToolCall(e Event, arguments []byte) (added []int) {
	var in toolInput
	if e.Kind != 0 && decode(arguments, &in) != nil && decode(arguments, &in.Patch) != nil {
		in = toolInput{} // the model may write anything here
	}
	switch path := cmp.Or(in.Path, in.FilePath, in.AbsolutePath); {
	case e.Kind == Shell && in.Command != "":
		e.Command, e.Dir = in.Command, joinPath(e.Dir, cmp.Or(in.DirPath, in.Directory, in.WorkingDirectory))
	case (e.Kind == Edit || e.Kind == View) && path != "":
		e.Path = path
		e.Old, e.New = in.sides()
		for _, edit := range in.Edits {
			before, after := edit.sides()
			e.Old, e.New = e.Old+before+"\n", e.New+after+"\n"
		}
	case e.Kind == Edit:
		for path, diff := range patchedFiles(cmp.Or(in.Patch, in.Input)) {
			e.Path = path
			e.Old, e.New = diffSides(diff)
			added = append(added, s.add(e))
		}
		if added != nil {
			return added
		}
		fallthrough
	default:
		e.Kind, e.subject = Tool, subjectOf(arguments)
	}
	return []int{s.add(e)}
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
