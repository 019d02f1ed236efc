package handover

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/block"
)

// A Lesson is a line that a session should not lose to a compaction: a correction or a cure.
type Lesson struct {
	Position int    // in the session; a later one has a higher
	Subject  string // of lessons with one subject, the latest stands
	Text     string
}

// Reminder returns a heading and the latest lessons that fit a number of bytes,
// latest first, or nothing. A lesson is whole or left out.
func Reminder(lessons []Lesson, room int) []string {
	const heading = "From this session, before it was compacted, latest first:"
	lessons = slices.Clone(lessons)
	slices.SortStableFunc(lessons, func(a, b Lesson) int { return b.Position - a.Position })
	lines := []string{heading}
	room -= len(block.Of(lines))
	told := map[string]bool{}
	for _, lesson := range lessons {
		line := block.Line("- " + lesson.Text)
		barred := told[lesson.Subject] || told[line] || strings.Contains(line, format.Withheld)
		told[lesson.Subject] = true
		told[line] = true
		if !barred && len(line) < room {
			lines = append(lines, line)
			room -= len(line) + 1
		}
	}
	if len(lines) == 1 {
		return nil
	}
	return lines
}

// Cure returns the lesson of an episode that commands got past, unless its finding is among those rejected.
func Cure(e *archive.Episode, position int, rejected map[format.ID]bool) (Lesson, bool) {
	if len(e.Worked) == 0 || slices.ContainsFunc(e.Claims, func(id format.ID) bool { return rejected[id] }) {
		return Lesson{}, false
	}
	return Lesson{position, e.Tool + " " + e.Signs[0].Shape, e.Problem() + " " + e.Remedy()}, true
}
