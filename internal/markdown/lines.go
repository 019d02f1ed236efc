package markdown

import (
	"strings"
	"unicode"

	"github.com/git-knowledge/git-knowledge/internal/block"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// KeptStart opens the block that export keeps in a file. It has the frame of an
// injected one, so it is never mined either.
const KeptStart = "<!-- Kept by git knowledge export -->" + block.Open

var (
	frontMatter = text.Pattern(`(?s)\A\s*---[ \t]*\n(\w[\w-]*:.*?)\n---[ \t]*(?:\n|\z)`)
	loneTag     = text.Pattern(`^</?\w[^<>]*>\s*$`)
	fenceLine   = text.Pattern("^\\s*(?:[-*+] +|\\d+[.)] +)?(```+|~~~+)[^`]*$")
	dotMarker   = text.Pattern(`(?m)^([ \t]*)•`)
	otherSpace  = text.Pattern(`\p{Zs}`)
)

// AsTyped undoes what a terminal, a web page or a word processor does to a copied page.
func AsTyped(page string) string {
	page = text.Plain(page)
	if strings.ContainsFunc(page, func(r rune) bool { return r > ' ' && unicode.Is(unicode.Zs, r) }) {
		page = otherSpace().ReplaceAllString(page, " ")
	}
	if strings.Contains(page, "•") {
		page = dotMarker().ReplaceAllString(page, "$1-")
	}
	return page
}

// FrontMatter returns the YAML at the top of a page, or "".
func FrontMatter(page string) string {
	if found := frontMatter().FindStringSubmatch(AsTyped(page)); found != nil {
		return found[1]
	}
	return ""
}

// blankOthers empties the lines that are not the author's Markdown: front matter,
// our own blocks, and tags such as <rules>, which would make HTML of the list below.
func blankOthers(page string) string {
	front := frontMatter().FindString(page)
	var out strings.Builder
	out.WriteString(strings.Repeat("\n", strings.Count(front, "\n")))
	var state Lines
	for line := range strings.Lines(page[len(front):]) {
		if state.Next(line) == Ours || line[0] == '<' && loneTag().MatchString(line) {
			line = "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

// Lines follows a page in and out of fenced code and our blocks.
type Lines struct {
	Fence   string // that of the code which is open
	InBlock bool
}

// LineSort says what a line belongs to.
type LineSort int

// The sorts of line. A fence belongs to its code, and a tag to its block.
const (
	Prose LineSort = iota
	Fenced
	Ours
)

// Next takes the page's next line.
func (s *Lines) Next(line string) LineSort {
	trimmed := strings.TrimSpace(line)
	switch {
	case s.Fence != "":
		if strings.HasPrefix(trimmed, s.Fence) && strings.Trim(trimmed, s.Fence[:1]) == "" {
			s.Fence = ""
		}
		return Fenced
	case s.InBlock || trimmed == block.Open || trimmed == KeptStart:
		s.InBlock = trimmed != block.Close
		return Ours
	case !text.ContainsAny(line, "```", "~~~"):
		return Prose
	}
	if fence := fenceLine().FindStringSubmatch(strings.TrimRight(line, "\r\n")); fence != nil {
		s.Fence = fence[1]
		return Fenced
	}
	return Prose
}
