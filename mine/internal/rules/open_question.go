package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// openQuestions keeps the failures that recur and for which no rule found a
// cure. The question gives way to a cure when one is seen.
func openQuestions(o *observer) {
	for _, f := range o.Failures {
		// The errors of git and of a forge are about the state of one branch.
		if o.explained[f] || f.Probes() || !f.Inside || f.Run.Tool.Name == "git" || f.Run.Tool.Inspects() || f.Run.Tool.Name == "gh" || o.editedAway(f) {
			continue
		}
		c := Candidate{Need: 3, Unless: o.id(f.Key()), Finding: format.Finding{
			Key: f.Key().Open(), Kind: format.Question, Confidence: implied, Trigger: f.Signature, Tags: []string{f.Run.Tool.Name},
			Content: fmt.Sprintf("%s keeps failing with %s. No session shows a command that cures it; what does?",
				text.Code(brief(f.Run)), o.said(f.Line)),
		}}
		if f.Class == diagnose.MissingPath && f.Run.Args[0] == f.Subject {
			c.Kind = format.Pitfall
			c.Content = fmt.Sprintf("%s is often missing when agents run it; it has to be built or installed first.", text.Code(f.Subject))
		}
		if text.ContainsAny(strings.ToLower(f.Line), "enotfound", "could not resolve host", "network is unreachable", "name resolution", "no such host") {
			c.Kind, c.Tags = format.Pitfall, append(c.Tags, machineTag)
			c.Content = fmt.Sprintf("%s tries to reach the network. Runs without it, as in an agent's sandbox, have failed after printing %s.", text.Code(brief(f.Run)), o.said(f.Line))
		}
		o.report(c, f.Event, f.Line)
	}
}

// editedAway reports whether the same command passed in the session, with only
// edits to account for the difference: the failure was one of work in progress.
func (o *observer) editedAway(f *episode.Failure) bool {
	return !diagnose.Environmental(f.Line) && slices.ContainsFunc(o.Around(f.Step), func(other *episode.Step) bool {
		return other.Passed() && slices.Equal(other.Run.Args, f.Run.Args) && slices.Equal(other.Run.Env, f.Run.Env) &&
			other.Where == f.Where && slices.ContainsFunc(o.Between(other, f.Step), (*episode.Step).Edits)
	})
}
