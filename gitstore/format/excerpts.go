package format

import (
	"cmp"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Limits on a record's excerpts, in characters. They keep it well within [MaxSessionSize].
const (
	MaxTask    = 200
	MaxPrompt  = 400
	maxPattern = 400
	MaxResult  = 600
	slicesSize = 256 << 10 // bytes, after which later turns give none
)

// A Gist is what is excerpted of one turn.
type Gist struct {
	Turn                    int
	Prompt, Pattern, Result string
}

// AddExcerpts makes the task and the slices of a session's next turns. shorten puts a
// text on one line of at most limit characters.
func (s *Session) AddExcerpts(turns []Gist, shorten func(raw string, limit int) string) {
	const overhead = 80
	size := 0
	for _, slice := range s.Slices {
		size += len(slice.Content) + overhead
	}
	for _, turn := range turns {
		if size >= slicesSize {
			break
		}
		prompt := shorten(turn.Prompt, MaxPrompt)
		s.Task = cmp.Or(s.Task, text.Clip(prompt, MaxTask))
		for _, slice := range []Slice{
			{Type: Prompt, Content: prompt},
			{Type: ToolPattern, Content: shorten(turn.Pattern, maxPattern)},
			{Type: Result, Content: shorten(turn.Result, MaxResult)},
		} {
			if slice.Content != "" {
				slice.ID = SliceID(slice.Type, Project, slice.Content)
				slice.Turn = turn.Turn
				s.Slices = append(s.Slices, slice)
				size += len(slice.Content) + overhead
			}
		}
	}
}

// HasExcerpts reports whether the record holds any words of its conversation.
func (s *Session) HasExcerpts() bool { return s.Task != "" || len(s.Slices) > 0 }

// DropExcerpts leaves the record without words of its conversation.
func (s *Session) DropExcerpts() { s.Task, s.Slices = "", nil }
