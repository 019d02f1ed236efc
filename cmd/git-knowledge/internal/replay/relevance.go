package replay

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
)

// activity is what a turn did.
type activity struct {
	edited   []string
	steps    map[string]bool // the commands it ran and the files it read
	calls    map[string]bool
	observed map[format.ID]bool
}

func activityOf(s *transcript.Session, turn transcript.Turn) activity {
	a := activity{s.Edited(turn.Events), map[string]bool{}, map[string]bool{}, map[format.ID]bool{}}
	for name := range strings.FieldsSeq(turn.ToolPattern()) {
		a.steps[name] = true
	}
	delete(a.steps, "read")
	for i := range turn.Events {
		e := &turn.Events[i]
		a.calls[e.At] = true
		if file, _ := s.Path(e.Dir, e.Path); e.Kind == transcript.View {
			a.steps[file] = true
		}
	}
	return a
}

// relevant judges a result by what the querying turn went on to do. A finding
// is relevant if the turn bore it out or edited one of its files. Past work is
// relevant if both turns edited one file or, where the later turn edited none,
// if they have half of their steps in common. A turn that used no tool cannot be judged.
func (p past) relevant(top index.Result, did activity) *bool {
	edited := func(file string) bool { return slices.Contains(did.edited, file) }
	switch {
	case len(did.steps) == 0:
		return nil
	case top.Finding != nil:
		return new(did.observed[top.ID] || slices.ContainsFunc(top.Paths, edited))
	}
	before := p.turns[top.Session][top.Turn-1]
	if len(did.edited) > 0 {
		return new(slices.ContainsFunc(before.edited, edited))
	}
	common := 0
	for step := range did.steps {
		if before.steps[step] {
			common++
		}
	}
	return new(2*common >= len(did.steps)+len(before.steps)-common)
}
