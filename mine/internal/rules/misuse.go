package rules

import (
	"fmt"
	"path"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// wrongGuess says what an error of invocation shows, and sets the finding's
// kind, scope and tags to match. It reports false for other errors.
func (o *observer) wrongGuess(f *episode.Episode, finding *format.Finding) (string, bool) {
	tool, subject := f.Run.Tool, text.Code(f.Subject)
	head := text.Code(tool.Head())
	problem, scope, machine := "", format.Global, false
	switch f.Class {
	case diagnose.MissingTool:
		problem, machine, finding.Tags = subject+" is missing from PATH on at least one machine", true, []string{f.Subject}
		if f.Launched() {
			problem, scope = fmt.Sprintf("%s fails because %s is not installed in that environment", text.Code(brief(f.Run)), subject), format.Project
		}
	case diagnose.BadFlag:
		switch problem = fmt.Sprintf("%s has no %s flag", head, subject); {
		case f.Wrapper() != "":
			problem, machine = fmt.Sprintf("Where %s runs through the %s wrapper, flags such as %s are rejected", text.Code(tool.Name), text.Code(f.Wrapper()), subject), true
		case tool.Task != "" || len(tool.Launcher) > 0 || f.Run.Purpose != "":
			problem, scope = fmt.Sprintf("%s does not accept %s here", head, subject), format.Project
		case len(tool.Sub) == 0: // system tools come in GNU and BSD kinds
			problem, machine = problem+" on at least one machine", true
		}
	case diagnose.BadValue:
		problem = fmt.Sprintf("%s cannot be asked for %s: it fails with %s", head, subject, o.said(f.Line))
	case diagnose.BadSubcommand:
		if f.Repair != nil && f.Repair.Change == episode.Moved {
			return "", false
		}
		problem, machine = fmt.Sprintf("%s has no %s subcommand on at least one machine", text.Code(path.Base(f.Rejecter())), subject), true
		if tool.Task == f.Subject {
			problem, scope, machine = fmt.Sprintf("%s fails because there is no %s task", text.Code(brief(f.Run)), subject), format.Project, false
			if !f.Inside || f.Where != "." {
				problem += " " + directory("in", f.Where)
			}
		}
	case diagnose.ExtraArgument:
		problem = head + " takes only one name or filter, and rejects a second as an unexpected argument"
	case diagnose.BadGlob:
		problem, machine, finding.Tags = "Where the shell is zsh, an unquoted `?` or `*` that matches no file aborts the command with \"no matches found\"", true, []string{"zsh"}
	case diagnose.ReadOnlyName:
		problem, machine, finding.Tags = "Where the shell is zsh, "+subject+" is a read-only variable, so a script that assigns to it fails", true, []string{"zsh"}
	default:
		return "", false
	}
	if finding.Kind, finding.Scope = format.ToolQuirk, scope; machine {
		finding.Tags = append(finding.Tags, machineTag)
	}
	return problem, true
}

// sameFlag returns the claim that the program itself lacks a flag which its wrapper refused, or "".
func (o *observer) sameFlag(f *episode.Episode) format.ID {
	if f.Class != diagnose.BadFlag || f.Wrapper() == "" {
		return ""
	}
	return o.id(format.TopicFlag.Key(f.Run.Tool.Head(), f.Subject))
}
