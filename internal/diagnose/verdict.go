// Package diagnose reads the output of commands: whether a run failed whatever
// its exit status, which error it met, and what linters and tests reported.
package diagnose

import (
	"cmp"
	"iter"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// Longer lines are data, not messages. Maven's list of its phases is among the longest that is one.
const maxLine = 800

// lines yields the lines of output without indentation, boxes, or the label
// that task runners put in front.
func lines(output string) iter.Seq[string] {
	return func(yield func(string) bool) {
		labels := toolchain.Label.Patterns()
		for line := range strings.SplitSeq(output, "\n") {
			line = strings.Trim(line, " \t\r│\u2009")
			if line == "" || len(line) > maxLine {
				continue
			}
			// In mise's footer and in Maven's errors, what looks like a label is part of the message.
			if label := labels.Match(line); label != nil && !strings.HasSuffix(line, "task failed") && label[0] != "[ERROR] " {
				line = strings.TrimSpace(line[len(label[0]):])
			}
			if !yield(line) {
				return
			}
		}
	}
}

// Verdict is what the summaries in some output say.
type Verdict struct {
	Tests  bool   // tests failed
	Code   bool   // a compiler, linter or formatter objected to the code
	types  bool   // it was a type checker or compiler
	layout bool   // it was a formatter
	footer bool   // a task runner said that a task failed
	task   string // that task, if it was named
	crash  bool
	Passed bool // something reported success
}

// failed reports whether anything in the output says that a run failed.
func (v Verdict) failed() bool {
	reported := v.Tests || v.Code || v.footer
	return reported || v.crash && !v.Passed
}

var verdicts = sieveFor(toolchain.TestsFailed, toolchain.TypesFailed, toolchain.LayoutFailed,
	toolchain.CodeFailed, toolchain.Crashed, toolchain.Passed, toolchain.Footer)

// judge reads the verdict in the output of a command.
func judge(output string) Verdict {
	var v Verdict
	for line := range lines(output) {
		for meaning, match := range verdicts().in(line) {
			switch meaning {
			case toolchain.TestsFailed:
				v.Tests = true
			case toolchain.TypesFailed:
				v.types = true
			case toolchain.LayoutFailed:
				v.layout = true
			case toolchain.CodeFailed:
				v.Code = true
			case toolchain.Crashed:
				v.crash = true
			case toolchain.Passed:
				v.Passed = true
			case toolchain.Footer:
				v.footer = true
				v.task = cmp.Or(subject(match), v.task)
			}
		}
	}
	v.Code = v.Code || v.types || v.layout
	return v
}

// subject returns the one group that took part in a match, or "".
func subject(match []string) string { return strings.Join(match[1:], "") }

// ReportsSuccess reports whether an output has a summary which says that nothing failed.
func ReportsSuccess(output string) bool {
	v := judge(output)
	return v.Passed && !v.failed()
}
