package rules

import (
	"fmt"
	"slices"
	"strings"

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
			Key: f.key().Open(), Kind: format.Question, Confidence: implied, Trigger: f.signature, Tags: []string{f.run.Tool.Name},
			Content: fmt.Sprintf("%s keeps failing with %s. No session shows a command that cures it; what does?",
				text.Code(brief(f.run)), o.said(f.Line)),
		}}
		if f.Class == diagnose.MissingPath && f.run.Args[0] == f.Subject {
			c.Kind = format.Pitfall
			c.Content = fmt.Sprintf("%s is often missing when agents run it; it has to be built or installed first.", text.Code(f.Subject))
		}
		if text.ContainsAny(strings.ToLower(f.Line), "enotfound", "could not resolve host", "network is unreachable", "name resolution", "no such host") {
			c.Kind, c.Tags = format.Pitfall, append(c.Tags, machineTag)
			c.Content = fmt.Sprintf("%s tries to reach the network. Runs without it, as in an agent's sandbox, have failed after printing %s.", text.Code(brief(f.run)), o.said(f.Line))
		}
		o.report(c, f.Event, f.Line)
	}
}

// editedAway reports whether the same command passed in the session, with only
// edits to account for the difference: the failure was one of work in progress.
func (o *observer) editedAway(f *failure) bool {
	return !diagnose.Environmental(f.Line) && slices.ContainsFunc(o.around(f.step), func(other *step) bool {
		return other.passed() && slices.Equal(other.run.Args, f.run.Args) && slices.Equal(other.run.Env, f.run.Env) &&
			other.where == f.where && slices.ContainsFunc(o.steps[min(other.n, f.n):max(other.n, f.n)], (*step).edits)
	})
}
