package rules

import (
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// openQuestions keeps the failures that recur and for which no rule found a
// cure. The question gives way to a cure when one is seen.
func openQuestions(o *observer) {
	for _, f := range o.failures {
		// The errors of git and of a forge are about the state of one branch.
		if f.explained || f.probes() || !f.inside || f.run.Tool.Name == "git" || f.run.Tool.Inspects() || f.run.Tool.Name == "gh" || o.editedAway(f) {
			continue
		}
		c := Candidate{Need: 3, Unless: o.id(f.key()), Finding: format.Finding{
			Key: openKey(f), Kind: format.Question, Confidence: implied, Trigger: f.signature, Tags: []string{f.run.Tool.Name},
			Content: fmt.Sprintf("%s keeps failing with %s. No session shows a command that cures it; what does?",
				text.Code(brief(f.run)), o.said(f.Line)),
		}}
		if f.Class == diagnose.MissingPath && f.run.Args[0] == f.Subject {
			c.Kind = format.Pitfall
			c.Content = fmt.Sprintf("%s is often missing when agents run it; it has to be built or installed first.", text.Code(f.Subject))
		}
		o.report(c, f.Event, f.Line)
	}
}

// editedAway reports whether the command's very next run, after an edit, passed:
// the failure was one of work in progress.
func (o *observer) editedAway(f *failure) bool {
	edited := false
	for _, next := range o.after(f.step, cureWithin) {
		if edited = edited || next.edits(); next.run != nil && slices.Equal(next.run.Args, f.run.Args) {
			return edited && next.passed()
		}
	}
	return false
}
