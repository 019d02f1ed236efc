package passage

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// plain returns a line of Markdown without the marks that would take a reader's
// room, and reports whether it is a heading, which then ends in a colon.
func plain(line string) (_ string, heading bool) {
	line = text.Unmarked(line)
	title, heading := strings.CutPrefix(strings.TrimLeft(line, "#"), " ")
	if !heading {
		return line, false
	}
	if strings.ContainsAny(title[len(title)-1:], ".:?!") {
		return title, true
	}
	return title + ":", true
}
