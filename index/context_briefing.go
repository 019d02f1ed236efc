package index

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// invitation opens a briefing.
const invitation = "Before you debug a puzzling failure or undo a past choice, run `git knowledge search WORDS`. " +
	"To remember a lasting lesson for the team, run `git knowledge add --from-agent 'STATEMENT'`."

// tokensPerLine limits a briefing to about ten findings in the default budget, however short they are.
const tokensPerLine = 80

// briefingHeadings are in the order in which they are shown.
var briefingHeadings = []struct{ shelf, heading string }{
	{recurringShelf, "Failures that keep coming back"},
	{conventionShelf, "Conventions"},
	{pitfallShelf, "Pitfalls"},
	{factShelf, "Facts"},
	{commandShelf, "Commands"},
}

// briefing fills the page with the few findings that matter most: first the
// failures that most sessions met, in up to half of it, and then the best of the
// others. A further failure can wait until it is met.
func (ix *Index) briefing(ctx context.Context, p *page, request Request) error {
	var shelves []string
	for _, h := range briefingHeadings {
		shelves = append(shelves, h.shelf)
	}
	most := max(1, cmp.Or(request.Budget, defaultBudget)/tokensPerLine)
	if checker := ix.checker(ctx); checker != nil && !request.ForFile {
		exported := checker.Exported()
		p.skip = func(id format.ID) bool { return request.Skip != nil && request.Skip(id) || exported(id) }
	}
	tops, err := ix.top(ctx, p, most, shelves...)
	if err != nil {
		return err
	}
	invites := !request.ForFile && len(invitation) < p.room/3
	if invites {
		p.room -= len(invitation + "\n")
	}
	chosen := map[string][]*Finding{}
	room, lines := p.room, 0
	choose := func(findings []*Finding, most, keepFree int) {
		for _, f := range findings {
			shelf := briefingShelf(f)
			size := len(findingSection("", []*Finding{f}, brief).entries[0].line + "\n")
			if chosen[shelf] == nil {
				size += len(briefingHeadings[slices.Index(shelves, shelf)].heading + ":\n")
			}
			if lines < most && size <= room-keepFree && !slices.Contains(chosen[shelf], f) {
				chosen[shelf], room, lines = append(chosen[shelf], f), room-size, lines+1
			}
		}
	}
	choose(tops[0], (most+1)/2, room/2)
	choose(slices.SortedFunc(slices.Values(slices.Concat(tops[1:]...)), byNeed), most, 0)
	choose(tops[0], most, 0)
	for _, h := range briefingHeadings {
		p.fill(p.room, findingSection(h.heading, slices.SortedFunc(slices.Values(chosen[h.shelf]), byNeed), brief))
	}
	if invites && (len(p.sections) > 0 || request.Greet && !ix.keptOnly) {
		p.opening = invitation
	}
	return nil
}

// briefingKey sets back a fact that is told anyway once its file is read, and
// still further a command, which the build files give.
func briefingKey(f *Finding) string {
	tier := "0"
	switch shelf := briefingShelf(f); {
	case shelf == commandShelf:
		tier = "2"
	case shelf != conventionShelf && len(f.Paths) > 0 && f.Trigger == "":
		tier = "1"
	}
	return tier + rankKey(f)
}

func byNeed(a, b *Finding) int {
	return cmp.Or(cmp.Compare(briefingKey(a), briefingKey(b)), cmp.Compare(a.ID, b.ID))
}

// briefingShelf returns "" for a finding that is worth giving only beside its files.
func briefingShelf(f *Finding) string {
	switch topic := f.Key.Topic(); {
	case topic == format.TopicCommand || topic == format.TopicBeforeCommit:
		return commandShelf
	case topic == format.TopicPair:
		return ""
	case f.Trigger != "" && len(f.Sources) > 1 && topic != format.TopicLint:
		return recurringShelf
	case f.Kind == format.Convention || f.Kind == format.AntiPattern:
		return conventionShelf
	case f.Kind == format.Pitfall || f.Kind == format.ToolQuirk || f.Trigger != "":
		return pitfallShelf
	}
	return factShelf
}
