package transcript

import (
	"cmp"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonscan"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// toolInput holds the arguments of shell and file tools.
type toolInput struct {
	command, dir, path, patch string
	removed, added, written   string
	escalated                 bool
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
	in.scan(s)
	if s.End() != nil {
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
		case "command", "cmd", "CommandLine":
			in.command = cmp.Or(in.command, CommandLine(s.Raw()))
		case "keystrokes":
			fill(&in.command)
			in.command = strings.TrimSpace(in.command)
		case "workdir", "cwd", "directory", "dir_path", "working_directory", "Cwd":
			fill(&in.dir)
		case "path", "file_path", "filePath", "absolute_path", "filename", "notebook_path", "AbsolutePath", "TargetFile":
			fill(&in.path)
		case "patch", "patchText", "input":
			fill(&in.patch)
		case "old_string", "old_str", "oldString", "oldText", "old_text", "TargetContent":
			fill(&in.removed)
		case "new_string", "new_str", "newString", "newText", "new_text", "ReplacementContent":
			fill(&in.added)
		case "content", "contents", "file_text", "CodeContent":
			fill(&in.written)
		case "dangerouslyDisableSandbox":
			in.escalated = string(s.Raw()) == "true"
		case "edits", "ReplacementChunks":
			s.List(func() {
				var edit toolInput
				edit.scan(s)
				in.removed, in.added = in.removed+edit.removed+"\n", in.added+edit.added+"\n"
			})
		}
	})
}

// CommandLine reads a command given as a line or as an argument vector.
func CommandLine(raw []byte) string {
	s := jsonscan.New(raw)
	if s.Peek() == '"' {
		return s.Text()
	}
	var argv []string
	s.List(func() { argv = append(argv, s.Text()) })
	if s.End() != nil {
		return ""
	}
	return shell.Join(argv)
}

// subjectOf returns what the JSON arguments of any other tool say it is to work on.
func subjectOf(arguments []byte) string {
	var in struct {
		URL         string `json:"url"`
		Query       string `json:"query"`
		Pattern     string `json:"pattern"`
		Description string `json:"description"`
	}
	_ = jsonval.Decode(arguments, &in) // a tool may have none of these
	return strings.Clone(redact.Start(cmp.Or(in.URL, in.Query, in.Pattern, in.Description), maxName))
}
