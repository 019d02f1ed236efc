package rules

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// sequences learns the routine between the last edit and a commit that succeeds.
func sequences(o *observer) {
	var routine []*step
	for _, s := range o.steps {
		switch {
		case s.edits():
			routine = nil
		case s.run == nil:
		case s.passed() && s.inside && s.run.Tool.Head() == "git commit":
			o.reportRoutine(routine)
			routine = nil
		case s.passed() && s.run.Purpose != "" && commandKey(s) != "" &&
			!slices.ContainsFunc(routine, func(done *step) bool { return commandKey(done) == commandKey(s) }):
			routine = append(routine, s)
		}
	}
}

func (o *observer) reportRoutine(routine []*step) {
	if len(routine) < 2 || len(routine) > 4 {
		return
	}
	var keys, names []string
	for _, s := range routine {
		name := text.Code(brief(s.run))
		if s.where != "." {
			name += " " + directory("in", s.where)
		}
		keys, names = append(keys, identity(s.run)), append(names, name)
	}
	last := routine[len(routine)-1]
	o.report(Candidate{Need: 3, Share: 0.15, Limit: 1, Finding: format.Finding{
		Key: format.TopicBeforeCommit.Key(strings.Join(keys, ",")), Kind: format.Pattern, Confidence: repeated, Tags: []string{"commit"},
		Content: "Before committing, the usual steps are " + strings.Join(names, ", then ") + ".",
	}}, last.Event, quoteOf(last))
}
