// Package suggest ranks the clean-ups that the findings point to.
package suggest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/check"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

// Suggestion is one clean-up.
type Suggestion struct {
	Type    string    `json:"type"` // match, failure, question, stale, contradiction or broken-rule
	ID      format.ID `json:"id"`   // empty for a broken rule
	Content string    `json:"content"`
	Action  string    `json:"action"`
	Weight  int       `json:"weight"` // the sessions behind it, plus the files that match

	Matches int     `json:"matches,omitempty"` // lines in the tree
	Places  []Place `json:"places,omitempty"`  // the first of them
	Against []Rival `json:"against,omitempty"`
}

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Rival is a finding that contradicts the suggestion's.
type Rival struct {
	ID      format.ID `json:"id"`
	Content string    `json:"content"`
}

// For returns at most one suggestion for each finding and each broken rule, the weightiest first.
func For(ctx context.Context, repo *git.Repo, findings []*index.Finding, broken []mine.BrokenRule) ([]Suggestion, error) {
	inTree, err := scan(ctx, repo, index.Patterns(findings))
	if err != nil {
		return nil, err
	}
	byID := map[format.ID]*index.Finding{}
	for _, f := range findings {
		byID[f.ID] = f
	}
	suggestions := []Suggestion{}
	for _, rule := range broken {
		suggestions = append(suggestions, Suggestion{Type: "broken-rule", Content: rule.Text, Weight: len(rule.Sessions), Places: []Place{{rule.File, rule.Line}},
			Action: fmt.Sprintf("Enforce a rule of %s with a hook or a linter, or reword it: %s broke it", rule.File, text.Count(len(rule.Sessions), "session"))})
	}
	for _, f := range findings {
		s := Suggestion{ID: f.ID, Content: f.Content, Weight: sessions(f)}
		failure := f.Trigger != "" || f.Kind == format.Pitfall || f.Kind == format.ToolQuirk
		switch found := inTree[f.ID]; {
		case len(f.ContradictedBy) > 0:
			s.dispute(f, byID)
		case f.Stale:
			s.Type = "stale"
			s.Action = fmt.Sprintf("Edit or forget a stale finding: %s", f.StaleReason)
		case found != nil:
			s.Type = "match"
			s.Matches = found.lines
			s.Places = found.places
			s.Weight += found.files
			s.Action = fmt.Sprintf("Mend %s in %s", text.Count(found.lines, "matching line"), text.Count(found.files, "file"))
		case f.Kind == format.Question:
			s.Type = "question"
			s.Action = fmt.Sprintf("Answer an open question: `git knowledge add ANSWER --supersedes %.8s`", f.ID)
		case failure && len(f.Sources) > 1:
			s.Type = "failure"
			s.Action = fmt.Sprintf("%s: it cost %s", remedy(f), text.Count(len(f.Sources), "session"))
		}
		if s.Type != "" {
			suggestions = append(suggestions, s)
		}
	}
	slices.SortStableFunc(suggestions, func(a, b Suggestion) int { return cmp.Or(b.Weight-a.Weight, cmp.Compare(a.ID, b.ID)) })
	return suggestions, nil
}

// sessions counts a person's word as one.
func sessions(f *index.Finding) int { return max(1, len(f.Sources)) }

// dispute lists a contradiction once, under the finding that was contradicted.
func (s *Suggestion) dispute(f *index.Finding, all map[format.ID]*index.Finding) {
	for _, id := range f.ContradictedBy {
		other := all[id]
		contradicted := other != nil && slices.Contains(other.Contradicts, f.ID)
		mutual := slices.Contains(f.Contradicts, id)
		if contradicted && (!mutual || f.ID < id) {
			s.Type = "contradiction"
			s.Action = "Forget the side that is wrong; until then agents hear neither"
			s.Against = append(s.Against, Rival{id, other.Content})
			s.Weight += sessions(other)
		}
	}
}

func remedy(f *index.Finding) string {
	switch f.Key.Topic() {
	case format.TopicTool:
		return "Install a missing tool, or add it to the set-up"
	case format.TopicTest:
		return "Mend an unreliable test"
	case format.TopicLint:
		return "Tell agents of a lint rule before they write, or relax it"
	case format.TopicSetup, format.TopicMissing:
		return "Make a command do its own set-up"
	case format.TopicFlag, format.TopicValue, format.TopicArguments, format.TopicShell, format.TopicPath:
		return "Correct a wrong guess in your agents' instructions"
	}
	return "Remove the cause of a failure"
}

type matches struct {
	lines, files int
	places       []Place
}

// scan reads each tracked file that a pattern covers, once.
func scan(ctx context.Context, repo *git.Repo, patterns []index.Pattern) (map[format.ID]*matches, error) {
	found := map[format.ID]*matches{}
	if len(patterns) == 0 || repo.Top == "" {
		return found, nil
	}
	tracked, err := repo.Run(ctx, "ls-files", "-z")
	for _, file := range slices.Compact(git.SplitNUL(tracked)) {
		var lines []index.Line
		for _, p := range patterns {
			if !p.Covers(file) {
				continue
			}
			if lines == nil {
				lines = append([]index.Line{}, index.Lines(check.Source(repo, file))...)
			}
			first := true
			for _, line := range lines {
				if p.Breaks(line) {
					found[p.ID] = cmp.Or(found[p.ID], new(matches))
					found[p.ID].add(Place{file, line.Number}, first)
					first = false
				}
			}
		}
	}
	return found, err
}

func (m *matches) add(place Place, newFile bool) {
	const mostPlaces = 100
	m.lines++
	if newFile {
		m.files++
	}
	if len(m.places) < mostPlaces {
		m.places = append(m.places, place)
	}
}
