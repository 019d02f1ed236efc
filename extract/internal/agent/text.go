package agent

import (
	"strconv"
	"strings"
	"time"
)

// SetOnce fills a field with the first non-empty value offered.
func SetOnce(field *string, value string) {
	if *field == "" {
		*field = strings.Clone(value)
	}
}

// ParseTime reads an RFC 3339 time as UTC. Anything else gives the zero time.
func ParseTime(stamp string) time.Time {
	t, _ := time.Parse(time.RFC3339, stamp) // the zero time stands for none
	return t.UTC()
}

// Between returns the text inside the first <tag>…</tag>.
func Between(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inside)
}

// WithoutTags removes the elements that a harness splices into text.
func WithoutTags(s string, tags ...string) string {
	for _, tag := range tags {
		var kept strings.Builder
		for {
			before, rest, found := strings.Cut(s, "<"+tag+">")
			_, after, closed := strings.Cut(rest, "</"+tag+">")
			if !found || !closed && strings.TrimSpace(before) != "" { // a person is talking about the tag
				break
			}
			kept.WriteString(before)
			s = after
		}
		s = kept.String() + s
	}
	return s
}

// HasAnyPrefix reports whether s starts with any of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// NumberAfter returns the integer that follows label at the start of line.
func NumberAfter(line, label string) (int, bool) {
	rest, ok := strings.CutPrefix(line, label)
	n, err := strconv.Atoi(strings.TrimSpace(rest))
	return n, ok && err == nil
}

// SplitLastLine cuts off the last line that is not blank, where agents note how a command ended.
func SplitLastLine(out string) (before, last string) {
	out = strings.TrimRight(out, " \r\n")
	i := strings.LastIndexByte(out, '\n')
	return out[:max(i, 0)], out[i+1:]
}

// Issue returns the issue in one of the templates common to SWE-bench
// harnesses, or the message if it is in none.
func Issue(message string) string {
	message = strings.TrimSpace(strings.ReplaceAll(message, "\r\n", "\n"))
	for _, template := range [][3]string{
		{"We're currently solving", "\nISSUE:\n", "\nINSTRUCTIONS:\n"},
		{"<", "<pr_description>", "</pr_description>"},
		{"<", "<issue_description>", "</issue_description>"},
		{"Please solve this issue:", ":", "\nYou can execute bash commands"},
	} {
		if _, issue, ok := strings.Cut(message, template[1]); ok && strings.HasPrefix(message, template[0]) {
			if end := strings.LastIndex(issue, template[2]); end >= 0 {
				issue = issue[:end]
			}
			return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(issue), "Consider the following PR description:"))
		}
	}
	return message
}
