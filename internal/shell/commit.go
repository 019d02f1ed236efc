package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// CommitMessage returns the message that a `git commit` is given, or "" if it
// cannot be told. line is the command line that it is part of.
func (c Command) CommitMessage(line string) string {
	var paragraphs []string
	from := slices.Index(c.Args, "commit") + 1
	for i := from; from > 0 && i < len(c.Args); i++ {
		flag, value, attached := commitFlag(c.Args[i])
		if flag == 0 {
			continue
		}
		if !attached && i+1 < len(c.Args) {
			i++
			value = c.Args[i]
		}
		switch {
		case flag == 'F':
			value = HereDocument(line, value)
		case strings.HasPrefix(value, "$(cat"):
			value = HereDocument(value, "")
		case strings.HasPrefix(c.Raw[i], "$'"):
			value = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\'`, "'").Replace(value)
		case strings.HasPrefix(strings.TrimPrefix(c.Raw[i], `"`), "$"):
			value = ""
		}
		paragraphs = append(paragraphs, strings.TrimSpace(value))
	}
	return strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
}

// commitFlag returns 'm' for a word that gives a message, 'F' for one that names its file, or 0.
func commitFlag(word string) (flag byte, value string, attached bool) {
	name, value, attached := strings.Cut(word, "=")
	switch name {
	case "--message":
		return 'm', value, attached
	case "--file":
		return 'F', value, attached
	}
	letters, short := strings.CutPrefix(word, "-")
	letters = strings.TrimLeft(letters, "aqnsv") // as in -am
	if !short || letters == "" || !strings.Contains("mF", letters[:1]) {
		return 0, "", false
	}
	return letters[0], letters[1:], len(letters) > 1
}

// HereDocument returns the first one in source that is written to a file. For "-"
// that is the one that feeds a commit, and for "" any.
func HereDocument(source, file string) (body string) {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return ""
	}
	if file == "-" || file == "/dev/stdin" {
		file = "commit"
	}
	w := walker{source: source}
	syntax.Walk(parsed, func(node syntax.Node) bool {
		redirect, ok := node.(*syntax.Redirect)
		if !ok || redirect.Hdoc == nil || body != "" {
			return true
		}
		at := min(int(redirect.Pos().Offset()), len(source))
		opening, _, _ := strings.Cut(source[strings.LastIndexByte(source[:at], '\n')+1:], "\n")
		if strings.Contains(opening, file) {
			body = w.verbatim(redirect.Hdoc)
		}
		return true
	})
	return body
}

// verbatim returns the text of a here-document, with nothing expanded.
func (w *walker) verbatim(word *syntax.Word) string {
	var b strings.Builder
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			b.WriteString(literal.Value)
		} else {
			b.WriteString(w.text(part))
		}
	}
	return b.String()
}
