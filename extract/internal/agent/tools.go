package agent

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	shellTools = text.Words(`terminal bash sh shell powershell exec execute run command runcommand runshell runshellcommand
		runterminalcmd runterminalcommand runbash bashcommand shellcommand execcommand executecommand executebash executeshell`)
	editTools = text.Words(`patch applypatch edit multiedit editfile write writefile writetofile create createfile replace
		replaceinfile strreplace searchreplace strreplaceeditor strreplacebasededittool fileeditor`)
	viewTools = text.Words("read readfile view viewfile openfile")

	nameSeparators = strings.NewReplacer("_", "", "-", "")
)

// ToolKind tells what a tool does from the names in common use.
func ToolKind(name string) transcript.Kind {
	name = strings.ToLower(nameSeparators.Replace(name))
	switch {
	case shellTools[name]:
		return transcript.Shell
	case editTools[name]:
		return transcript.Edit
	case viewTools[name]:
		return transcript.View
	}
	return transcript.Tool
}
