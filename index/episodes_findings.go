package index

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A teammate has a failure's finding, and none of the episodes behind it. So a finding
// stands in for them, and is recognised as they are when the error differs from its trigger.

// episodes returns what a finding shows of the failures that it came from: one for each wording of the error.
func (f *Finding) episodes() (episodes []archive.Episode) {
	if f.Trigger == "" || f.Key.Topic() == format.TopicTest || f.Key.Topic() == format.TopicLint {
		return nil // these go by a name, which the trigger does not hold
	}
	e := archive.Episode{Ending: archive.Left}
	if f.Fix != "" {
		e.Ending, e.Worked = archive.Cured, strings.Split(f.Fix, " && ")
	}
	for _, span := range text.CodeSpans(f.Content) {
		switch name := strings.TrimSuffix(span, "/"); {
		case strings.Contains(name, "/") && !strings.Contains(name, " "):
			if strings.Contains(f.Trigger, name) {
				e.Anchors = append(e.Anchors, name)
			}
		case e.Command == "":
			e.Command, e.Tool = span, firstWord(span)
		}
	}
	for _, line := range f.errorLines() {
		e.Error, e.Signs = line, diagnose.Call{Output: line, Exit: diagnose.Failed}.Failure().Signs
		episodes = append(episodes, e)
	}
	return episodes
}

// errorLines returns the error that a finding is about, as each of its sessions met it.
func (f *Finding) errorLines() (lines []string) {
	if !f.Miner.IsRule() { // its quotes may be of what was said about the error
		return []string{errorLine(text.Plain(f.Trigger))}
	}
	for i, e := range f.Evidence {
		chief := i == 0 || e.Session != f.Evidence[i-1].Session
		if chief && !slices.Contains(lines, e.Quote) {
			lines = append(lines, e.Quote)
		}
	}
	return lines
}

// marksOf returns those of the signs of a finding's failures, each once.
func marksOf(f *Finding) (marks []diagnose.Mark) {
	for _, e := range f.episodes() {
		for _, sign := range e.Signs {
			marks = append(marks, sign.Marks().All()...)
		}
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}

// alikeFindings returns the sound findings about a failure like the one in hand.
func (r *recognition) alikeFindings(ctx context.Context, limit int) ([]*Finding, error) {
	var found []*Finding
	for _, mark := range slices.Sorted(maps.Keys(r.marks)) {
		shelved, err := r.ix.take(ctx, exactly(signShelf+string(mark)), limit, anyFinding)
		if err != nil {
			return nil, err
		}
		for _, f := range shelved {
			alike, err := r.resembles(f)
			if err != nil {
				return nil, err
			}
			if alike {
				found = append(found, f)
			}
		}
	}
	slices.SortFunc(found, byRank)
	return r.ix.sound(ctx, found)
}

func (r *recognition) resembles(f *Finding) (bool, error) {
	for _, e := range f.episodes() {
		likeness, err := r.likeness(&e)
		if err != nil {
			return false, err
		}
		if likeness > 0 && r.sameTool(&e) {
			return true, nil
		}
	}
	return false, nil
}
