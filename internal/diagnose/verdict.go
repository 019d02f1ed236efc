// Package diagnose reads the output of commands: whether a run failed whatever
// its exit status, which error it met, and what linters and tests reported.
package diagnose

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

// A shape is a pattern for one line, behind a cheap test for a word in it.
type shape struct {
	word    string
	pattern func() *regexp.Regexp
}

func lazy(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func when(word, expr string) shape { return shape{word, lazy(expr)} }

// match returns the groups of the pattern in line, or nil.
func (s shape) match(line string) []string {
	if !strings.Contains(line, s.word) {
		return nil
	}
	return s.pattern().FindStringSubmatch(line)
}

func matchAny(shapes []shape, line string) []string {
	for _, s := range shapes {
		if groups := s.match(line); groups != nil {
			return groups
		}
	}
	return nil
}

// Longer lines are data, not messages.
const maxLine = 600

var taskPrefix = lazy(`^\[[\w:.-]+\] `)

// lines yields the lines of output without indentation, boxes, or the label
// that task runners put in front.
func lines(output string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.SplitSeq(output, "\n") {
			if line = strings.Trim(line, " \t│\u2009"); line == "" || len(line) > maxLine {
				continue
			}
			if line[0] == '[' && !strings.HasSuffix(line, "task failed") && !strings.HasPrefix(line, "[ERROR]") {
				line = strings.TrimSpace(line[len(taskPrefix().FindString(line)):])
			}
			if !yield(line) {
				return
			}
		}
	}
}

// footers are how task runners report a failed task. The group, if any, names it.
var footers = []shape{
	when("task failed", `^(?:\[([^\]]+)\] |\w+ )?ERROR task failed`),
	when("***", `^g?make(?:\[\d+\])?: \*\*\* \[(?:[^\]]*: )?([^\]]+)\] Error`),
	when("exited with code", `^error: script "([^"]+)" exited with code`),
	when("failed", "^error: Recipe `([^`]+)` failed"),
	when("Failed to run task", `^task: Failed to run task "([^"]+)"`),
	when("ELIFECYCLE", `ELIFECYCLE()`),
	when("were emitted", `Some \w+ were emitted while running checks()`),
	when("npm ", `^npm (?:ERR!|error)()`),
	when("Command failed", `^error Command failed with exit code()`),
	when("BUILD FAIL", `BUILD FAIL(?:ED|URE)()`),
	when("error: ", `^error: (?:test failed|could not compile|\d+ targets? failed)()`),
}

// Only summaries count as verdicts: passing tests print "error:" too.
var (
	testFailures = []shape{
		when("FAIL", `^(?:--- FAIL|FAIL(?:ED|URES!)?(?:\s|$)|test result: FAILED)`),
		when(" fail", `(?:^|^=+ |, |^Tests?:? +|^Test (?:Files|Suites):? +)[1-9]\d* (?:failed|failing|fail|failures?)(?:$|[,;] | \(| in | \|)`),
		when(" error", `(?:^|^=+ |, )[1-9]\d* errors? in \d`),
		when("Tests run:", `Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])`),
		when("Failed!", `^Failed! +- Failed: +[1-9]`),
	}
	codeFailures = []shape{
		when(" issue", `^[1-9]\d* issues?[:.]`),
		when("Found ", `^Found [1-9]\d* errors?(?:\.$| in )`),
		when("were emitted", `Some \w+ were emitted while running checks`),
		when(" problem", `\d+ problems? \([1-9]\d* errors?`),
		when("error TS", `error TS\d+`),
		when(".go:", `^(?:vet: )?\S+\.go:\d+:\d+: `),
		when("error[E", `^error\[E\d+\]`),
		when(": error", `^\S+:\d+(?::\d+)?: error`),
		when(" detected", `[1-9]\d* offenses? detected`),
		when("ould ", `^\d+ files? would be reformatted|^Would reformat`),
		when("Diff in ", `^Diff in \S+`),
	}
	crashes = []shape{
		when("Traceback", `^Traceback \(most recent call last\)`),
		when("panic: ", `^panic: `),
	}
	passes = []shape{
		when("ok", `^ok\s|^test result: ok`),
		when("pass", `\b\d+ (?:tests? )?(?:passed|passing|pass)\b|^All checks passed|^0 fail`),
		when("PASS", `^PASS\b`),
		when("0 issues", `^0 issues`),
		when("Finished", `^Finished\b`),
		when("BUILD SUCCESS", `BUILD SUCCESS`),
		when("Success", `^Success: no issues`),
		when("No fixes applied", `^Checked \d+ files`),
	}
)

// Verdict is what the summaries in some output say.
type Verdict struct {
	Tests  bool   // tests failed
	Code   bool   // a compiler, linter or formatter objected to the code
	Footer bool   // a task runner said that a task failed
	Task   string // that task, if it was named
	Crash  bool
	Passed bool // something reported success
}

// Failed reports whether anything in the output says that a run failed.
func (v Verdict) Failed() bool { return v.Tests || v.Code || v.Footer || v.Crash && !v.Passed }

// Judge reads the verdict in the output of a command.
func Judge(output string) Verdict {
	var v Verdict
	for line := range lines(output) {
		v.Tests = v.Tests || matchAny(testFailures, line) != nil
		v.Code = v.Code || matchAny(codeFailures, line) != nil
		v.Crash = v.Crash || matchAny(crashes, line) != nil
		v.Passed = v.Passed || matchAny(passes, line) != nil
		if groups := matchAny(footers, line); groups != nil {
			if v.Footer = true; groups[1] != "" {
				v.Task = groups[1]
			}
		}
	}
	return v
}
