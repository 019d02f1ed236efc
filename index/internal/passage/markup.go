package passage

import (
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

func isHeading(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, "#"), " ") }

// unmark takes out the marks of Markdown that would take a reader's room. A heading then ends in a colon.
func (s *sentence) unmark() {
	if s.plain || s.code {
		return
	}
	s.plain = true
	s.text = text.Unmarked(s.text)
	if s.heading {
		s.text = strings.TrimLeft(s.text, "# ")
	}
	if s.heading && strings.TrimRight(s.text, ".:?!") == s.text {
		s.text += ":"
	}
	s.size = utf8.RuneCountInString(s.text) + 1
}
