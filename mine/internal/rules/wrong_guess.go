package rules

import (
	"fmt"
	"path"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// wrongGuesses learns the tools, flags and subcommands that agents keep
// expecting in vain, where no cure was seen. A cure replaces the finding.
func wrongGuesses(o *observer) {
	for _, f := range o.failures {
		if f.explained || f.probes() || f.Class == diagnose.BadSubcommand && !f.inside && f.run.Tool.Task != "" {
			continue
		}
		c := Candidate{Need: 2, Busy: 3, Unless: o.id(f.key()), Finding: format.Finding{
			Key: f.key().Open(), Confidence: repeated, Trigger: f.signature, Tags: []string{f.run.Tool.Name},
		}}
		if problem, ok := o.wrongGuess(f, &c.Finding); ok {
			f.explained, c.Content = true, problem+"."
			o.report(c, f.Event, f.Line)
		}
	}
}

// openKey names a failure for which no cure is known.

// wrongGuess says what an error of invocation shows, and sets the finding's
// kind, scope and tags to match. It reports false for other errors.
func (o *observer) wrongGuess(f *failure, finding *format.Finding) (string, bool) {
	tool, subject := f.run.Tool, text.Code(f.Subject)
	head := text.Code(tool.Head())
	problem, scope, machine := "", format.Global, false
	switch f.Class {
	case diagnose.MissingTool:
		problem, machine, finding.Tags = subject+" is missing from PATH on at least one machine", true, []string{f.Subject}
		if f.launched() {
			problem, scope = fmt.Sprintf("%s fails because %s is not installed in that environment", text.Code(brief(f.run)), subject), format.Project
		}
	case diagnose.BadFlag:
		switch problem = fmt.Sprintf("%s has no %s flag", head, subject); {
		case f.wrapper() != "":
			problem, machine = fmt.Sprintf("Where %s runs through the %s wrapper, flags such as %s are rejected", text.Code(tool.Name), text.Code(f.wrapper()), subject), true
		case tool.Task != "" || len(tool.Launcher) > 0 || f.run.Purpose != "":
			problem, scope = fmt.Sprintf("%s does not accept %s here", head, subject), format.Project
		case len(tool.Sub) == 0: // system tools come in GNU and BSD kinds
			problem, machine = problem+" on at least one machine", true
		}
	case diagnose.BadValue:
		problem = fmt.Sprintf("%s cannot be asked for %s: it fails with %s", head, subject, o.said(f.Line))
	case diagnose.BadSubcommand:
		if f.cure != nil && f.cure.change == moved {
			return "", false
		}
		problem, machine = fmt.Sprintf("%s has no %s subcommand on at least one machine", text.Code(path.Base(f.rejecter())), subject), true
		if tool.Task == f.Subject {
			problem, scope, machine = fmt.Sprintf("%s fails because there is no %s task", text.Code(brief(f.run)), subject), format.Project, false
			if !f.inside || f.where != "." {
				problem += " " + directory("in", f.where)
			}
		}
	case diagnose.ExtraArgument:
		problem = head + " takes only one name or filter, and rejects a second as an unexpected argument"
		if f.cure == nil {
			problem = head + " rejects extra operands as an unexpected argument"
		}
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
