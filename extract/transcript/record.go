package transcript

import (
	"cmp"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Limits on a record, in characters or items. Together they keep it well
// within [format.MaxSessionSize].
const (
	maxName  = 200
	maxFiles = 300
	maxTools = 100
)

// Record is [Session.BareRecord] with excerpts of the turns.
func (s *Session) Record() *format.Session {
	r := s.BareRecord(nil)
	s.AddExcerpts(r)
	return r
}

// AddExcerpts gives a record those of the session's turns.
func (s *Session) AddExcerpts(r *format.Session) {
	var gists []format.Gist
	for n, turn := range s.Turns() {
		gists = append(gists, format.Gist{Turn: s.TurnsBefore + n + 1, Prompt: turn.Request(), Pattern: turn.ToolPattern(), Result: turn.Answer})
	}
	r.AddExcerpts(gists, s.cleaner())
}

// BareRecord returns the session's record, without observations or any words of its turns. It goes
// on from that of its earlier stretches, which may be nil. Every string in it is redacted, then shortened.
func (s *Session) BareRecord(earlier *format.Session) *format.Session {
	earlier = cmp.Or(earlier, new(format.Session))
	clean := s.cleaner()
	r := &format.Session{
		Name: s.Name(), Agent: s.Agent, Model: clean(s.Model, maxName), Branch: clean(s.Branch, maxName),
		Started: cmp.Or(earlier.Started, s.Start), Ended: s.End, Commits: slices.Concat(earlier.Commits, s.Commits()),
		Task: earlier.Task, Slices: slices.Clone(earlier.Slices),
	}
	if earlier.Ended.After(r.Ended) {
		r.Ended = earlier.Ended
	}
	if s.Root != "" {
		r.Root = s.Agent + "/" + s.Root
	}
	for _, use := range s.tools(slices.Clone(earlier.Tools)) {
		use.Name = clean(use.Name, maxName)
		r.Tools = append(r.Tools, use)
	}
	for _, file := range s.Edited(s.Events) {
		r.Files = append(r.Files, clean(file, maxName))
	}
	r.Outcome = s.outcomeAfter(earlier)
	if len(earlier.Files) > 0 {
		r.Files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(earlier.Files, r.Files))))
	}
	r.Tools = r.Tools[:min(len(r.Tools), maxTools)]
	r.Files = r.Files[:min(len(r.Files), maxFiles)]
	return r
}

// outcomeAfter is [Session.outcome], had the earlier stretches of a record come first.
func (s *Session) outcomeAfter(earlier *format.Session) string {
	outcome, _ := s.outcome()
	if outcome == "unknown" && earlier.Outcome != "" {
		outcome = earlier.Outcome
		if outcome != "unknown" && len(s.Edited(s.Events)) > 0 {
			return "partial"
		}
	}
	if outcome == "failure" && len(earlier.Commits) > 0 {
		return "partial"
	}
	return outcome
}

// cleaner returns a function that makes a text of this session fit to store or
// print: relative, redacted, on one line and at most limit characters long.
func (s *Session) cleaner() func(raw string, limit int) string {
	secrets := s.redactor()
	return func(raw string, limit int) string {
		return text.Clip(text.OneLine(secrets.String(redact.Start(s.Relative(raw), limit))), limit)
	}
}

// tools adds to uses the calls of each tool, and puts the most used first.
func (s *Session) tools(uses []format.ToolUse) []format.ToolUse {
	for i := range s.Events {
		e := &s.Events[i]
		if !e.IsCall() {
			continue
		}
		n := slices.IndexFunc(uses, func(use format.ToolUse) bool { return use.Name == e.Tool })
		if n < 0 {
			n = len(uses)
			uses = append(uses, format.ToolUse{Name: e.Tool})
		}
		uses[n].Calls++
		if e.Status == Failed {
			uses[n].Failed++
		}
	}
	slices.SortStableFunc(uses, func(a, b format.ToolUse) int { return b.Calls - a.Calls })
	return uses
}

// Edited returns the files of the repository that some of the session's events changed, sorted.
func (s *Session) Edited(events []Event) []string {
	var files []string
	for i := range events {
		if e := &events[i]; e.Kind == Edit && e.Status == OK && e.Path != "" {
			if file, ok := s.Path(e.Dir, e.Path); ok {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
