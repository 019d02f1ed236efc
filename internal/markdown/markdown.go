// Package markdown writes untrusted text into Markdown so that it stays text.
// [Plain] takes the markup off again, and [Outline] reads a page into its items.
package markdown

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Code returns s on one line as a code span that s cannot close, or "" if s is blank.
func Code(s string) string {
	s = text.OneLine(text.Plain(s))
	if s == "" {
		return ""
	}
	return text.Code(s)
}

// Text returns s as one line that cannot become markup, HTML, a link, a mention
// or a reference to an issue. Its code spans are kept. It is not for a table's
// cell, where a bar ends even a code span.
func Text(s string) string {
	var out writer
	for s = text.OneLine(text.Plain(s)); s != ""; {
		before, code, after := CutSpan(s)
		out.prose(before)
		out.code(code)
		s = after
	}
	line := strings.TrimSpace(out.String())
	if marker := listMarker().FindString(line); marker != "" {
		return marker[:len(marker)-1] + `\` + line[len(marker)-1:]
	}
	return line
}

var (
	listMarker = text.Pattern(`^(?:[-+=:]|\d+[.)])`)
	// A forge links these even when they are escaped, but not in a code span.
	linked = text.Pattern(`(?i)@.|[#!&$%]\d|://|www\.|gh-\d|:[\w+-]+:|^/[a-z]+$|\b[0-9a-f]{40}\b`)
)

// CutSpan splits s around its first code span: two runs of as many backticks.
func CutSpan(s string) (before, code, after string) {
	run := func(from int) (start, end int) {
		i := strings.IndexByte(s[from:], '`')
		if i < 0 {
			return len(s), len(s)
		}
		return from + i, len(s) - len(strings.TrimLeft(s[from+i:], "`"))
	}
	for open, inside := run(0); open < len(s); open, inside = run(inside) {
		for start, end := run(inside); start < len(s); start, end = run(end) {
			if end-start == inside-open {
				return s[:open], s[inside:start], s[end:]
			}
		}
	}
	return s, "", ""
}

type writer struct{ strings.Builder }

func (w *writer) code(s string) {
	s = Code(s)
	if s != "" && strings.HasSuffix(w.String(), "`") {
		w.WriteByte(' ') // or the two fences would be one
	}
	w.WriteString(s)
}

func (w *writer) prose(s string) {
	for i, word := range strings.Split(s, " ") {
		if i > 0 {
			w.WriteByte(' ')
		}
		if core := strings.TrimRight(word, ".,;?"); linked().MatchString(core) {
			w.code(core)
			word = word[len(core):]
		}
		w.escape(word)
	}
}

func (w *writer) escape(word string) {
	for i := range len(word) {
		afterName := i > 0 && alphanumeric(word[i-1])
		beforeName := i+1 < len(word) && alphanumeric(word[i+1])
		inName := word[i] == '_' && afterName && beforeName
		if !inName && strings.IndexByte("\\`*_[]<>&~|$#", word[i]) >= 0 {
			w.WriteByte('\\')
		}
		w.WriteByte(word[i])
	}
}

func alphanumeric(c byte) bool {
	digit := '0' <= c && c <= '9'
	letter := 'a' <= c|0x20 && c|0x20 <= 'z'
	return digit || letter
}
