package rules

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// sequences learns the routine between the last edit and a commit that succeeds.
func sequences(o *observer) {
	var routine []*episode.Step
	for _, s := range o.Steps {
		switch {
		case s.Edits():
			routine = nil
		case s.Run == nil:
		case s.Passed() && s.Inside && s.Run.Tool.Head() == "git commit":
			o.reportRoutine(routine)
			routine = nil
		case s.Passed() && s.Run.Purpose != "" && commandKey(s) != "" &&
			!slices.ContainsFunc(routine, func(done *episode.Step) bool { return commandKey(done) == commandKey(s) }):
			routine = append(routine, s)
		}
	}
}

func (o *observer) reportRoutine(routine []*episode.Step) {
	if len(routine) < 2 || len(routine) > 4 {
		return
	}
	var keys, names []string
	for _, s := range routine {
		name := text.Code(brief(s.Run))
		if s.Where != "." {
			name += " " + directory("in", s.Where)
		}
		keys, names = append(keys, s.Identity()), append(names, name)
	}
	last := routine[len(routine)-1]
	o.report(Candidate{Need: 3, Share: 0.15, Limit: 1, Finding: format.Finding{
		Key: format.TopicBeforeCommit.Key(strings.Join(keys, ",")), Kind: format.Pattern, Confidence: repeated, Tags: []string{"commit"},
		Content: "Before committing, the usual steps are " + strings.Join(names, ", then ") + ".",
	}}, last.Event, quoteOf(last))
}
