package passage

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// markup matches a code span, which stays, or a link or bold text, whose words do.
var markup = text.Pattern("(`[^`]*`)|\\[([^\\[\\]]+)\\]\\([^()\\s]+\\)|\\*\\*(\\S(?:[^*]*\\S)?)\\*\\*")

// plain returns a line of Markdown without the marks that would take a reader's
// room, and reports whether it is a heading, which then ends in a colon.
func plain(line string) (_ string, heading bool) {
	if strings.Contains(line, "**") || strings.Contains(line, "](") {
		line = markup().ReplaceAllString(line, "$1$2$3")
	}
	title, heading := strings.CutPrefix(strings.TrimLeft(line, "#"), " ")
	if !heading {
		return line, false
	}
	if strings.ContainsAny(title[len(title)-1:], ".:?!") {
		return title, true
	}
	return title + ":", true
}
