package transcript

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A failure is told in so many lines of output, each of about so many characters.
const failureLines, failureWidth = 5, 300

// failure returns a failed command after "$ " and the lines that tell why, or ""
// if it did not fail, or only looked for something that was not there.
func (e *Event) failure() string {
	runs := e.Runs()
	culprit := slices.IndexFunc(runs, func(run diagnose.Run) bool { return run.Result == diagnose.Failed })
	var errs []diagnose.Error
	switch {
	case e.Kind != Shell || e.Output == "":
		return ""
	case culprit >= 0:
		errs = runs[culprit].Errors
		misused := len(errs) > 0 && errs[0].Class < diagnose.MissingPath
		if !runs[culprit].Works() && !misused {
			return ""
		}
	case e.Status != Failed:
		return ""
	case len(runs) > 0 && !slices.ContainsFunc(runs, func(run diagnose.Run) bool { return run.Works() }):
		return ""
	default:
		errs = diagnose.Errors(e.Output, failureLines)
	}
	lines := tellingLines(e.Output, errs)
	if len(lines) == 0 {
		return ""
	}
	lines = slices.Insert(lines, 0, "$ "+e.Command)
	for i, line := range lines {
		lines[i] = text.OneLine(redact.Start(line, failureWidth)) // clipped once it is redacted
	}
	return strings.Join(lines, "\n")
}

// tellingLines returns the errors, failed tests and complaints in an output, or else its end.
func tellingLines(output string, errs []diagnose.Error) (lines []string) {
	add := func(most int, more ...string) {
		for _, line := range more {
			line = strings.TrimSpace(line)
			known := slices.ContainsFunc(lines, func(earlier string) bool { return strings.Contains(earlier, strings.TrimLeft(line, "×✘ ")) })
			if line != "" && !known && len(lines) < most {
				lines = append(lines, line)
			}
		}
	}
	const share = 2 // of the lines, those that each kind is sure of
	for _, test := range diagnose.FailedTests(output) {
		add(share, test.Line, test.Message)
	}
	if len(lines) == 0 {
		for _, complaint := range diagnose.Diagnostics(output) {
			add(failureLines-share, complaint.Line, complaint.Message)
		}
	}
	for _, err := range errs {
		add(failureLines, err.Line, lineAfter(output, err.Line))
	}
	if len(lines) == 0 {
		add(failureLines, lastWords(output, failureLines-share)...)
	}
	if len(lines) == 0 && !strings.Contains(strings.TrimSpace(output), "\n") {
		add(failureLines, output)
	}
	return lines
}

// lastWords returns the last lines of an output that say something.
func lastWords(output string, count int) (lines []string) {
	const fewestWords = 3
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		says := len(strings.Fields(line)) >= fewestWords && !strings.Contains(line, "RUST_BACKTRACE")
		if says && len(lines) < count {
			lines = append(lines, line)
		}
	}
	slices.Reverse(lines)
	return lines
}

// lineAfter returns what follows a line that ends in a colon, which only announces it.
func lineAfter(output, line string) string {
	if !strings.HasSuffix(line, ":") {
		return ""
	}
	_, rest, _ := strings.Cut(output, line)
	next, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	return next
}

// clipLines shortens the lines of a failure.
func clipLines(failure string) string {
	lines := strings.Split(failure, "\n")
	for i, line := range lines {
		lines[i] = text.Clip(line, failureWidth)
	}
	return strings.Join(lines, "\n")
}
