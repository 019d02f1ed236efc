package index

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Advice returns a finding's content with what it does not say itself: the fix,
// and the present names of its files.
func (f *Finding) Advice() string { return f.worded(f.Fix) }

// Summary is [Finding.Advice] without a fix that a rule found. That is a sample
// of what the content says, worth its length only once the error is met.
func (f *Finding) Summary() string {
	if f.Miner.IsRule() {
		return f.worded("")
	}
	return f.Advice()
}

func (f *Finding) worded(fix string) string {
	s := f.Content
	fix = strings.TrimSpace(text.Clip(fix, format.MaxContent))
	if !strings.Contains(s, fix) {
		if !strings.ContainsAny(s[len(s)-1:], ".!?") {
			s += "."
		}
		s += " What worked:"
		for line := range strings.Lines(fix) {
			if strings.TrimSpace(line) != "" {
				s += " " + text.Code(line)
			}
		}
	}
	for _, p := range slices.Sorted(maps.Keys(f.Renamed)) {
		s += fmt.Sprintf(" (%s is now %s)", text.Code(p), text.Code(f.Renamed[p]))
	}
	return s
}

// Account puts a slice of past work in a sentence or two.
func (r Result) Account() string {
	const request, content = 120, 400
	s := fmt.Sprintf("On %s, ", r.Date)
	if r.Request != "" {
		s += fmt.Sprintf("for %q, ", text.Clip(text.OneLine(r.Request), request))
	}
	what := map[format.SliceType]string{format.Prompt: "the request was: ", format.Result: "the answer was: ", format.ToolPattern: "the steps were: "}
	return s + what[format.SliceType(r.Type)] + text.Clip(text.OneLine(r.Content), content)
}
