// Package diagnose reads the output of commands: whether a run failed whatever
// its exit status, which error it met, and what linters and tests reported.
package diagnose

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/keywords"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A shape is a pattern for one line, behind a cheap test for a word in it.
type shape struct {
	word    string
	pattern func() *regexp.Regexp
}

func when(word, expr string) shape { return shape{word, text.Pattern(expr)} }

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

// A label is what stands before the lines of another program: the name of a task,
// of a package and its task, or of a container, and pytest's mark on an error.
var (
	bracketLabel   = when("] ", `^\[[\w:.-]+\] `)
	taskLabel      = when(": ", `^(?:[\w@/-]+:|[\w@.-]+/[\w/.-]+ )(?:`+strings.Join(labelledTasks, "|")+`)[\w:-]*: `)
	labelledTasks  = []string{"test", "lint", "build", "check", "type", "format", "e2e"}
	containerLabel = when(" | ", `^[a-z][\w-]*[-_]\d+ +\| `)
	pytestLabel    = when("E   ", `^E {3,}`)
)

func labelOf(line string) []string {
	if line[0] == '[' {
		return bracketLabel.match(line)
	}
	// Most lines of output have a colon, and few the name of a task after their first word.
	if at := strings.IndexAny(line, ": "); at > 0 && slices.ContainsFunc(labelledTasks, func(task string) bool { return strings.HasPrefix(line[at+1:], task) }) {
		if label := taskLabel.match(line); label != nil {
			return label
		}
	}
	return matchAny([]shape{containerLabel, pytestLabel}, line)
}

// lines yields the lines of output without indentation, boxes, or the label
// that task runners put in front.
func lines(output string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.SplitSeq(output, "\n") {
			if line = strings.Trim(line, " \t\r│\u2009"); line == "" || len(line) > maxLine {
				continue
			}
			if label := labelOf(line); label != nil && !strings.HasSuffix(line, "task failed") && label[0] != "[ERROR] " {
				line = strings.TrimSpace(line[len(label[0]):])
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
	when("ERR_PNPM_RECURSIVE_RUN", `^ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL()`),
	when("ERROR ", `^ERROR +run failed: command()|: +ERROR +command .* exited`),
	when("NX ", `^NX +(?:Running|Ran) targets? .*failed()`),
	when("ninja: build stopped", `^ninja: build stopped()`),
	when("Build ", `^(?:Build FAILED\.|Build failed with \d+ error|FAILURE: Build (?:failed|completed with)|(?:ERROR|FAILED): Build did NOT complete)()`),
	when(" aborted!", `^(?:rake|rails|bin/rails) aborted!()`),
	when("evaluation failed", `^evaluation failed :\(()`),
	when(": FAIL code", `^(\S+): FAIL code \d`),
	when("nox > ", `^nox > Session (\S+) failed`),
	when("returned with error code", `^Script .* handling the (\S+) event returned with error code`),
	when("error: the following", `^error: the following (?:build )?command (?:failed|exited)()`),
	when("[ERROR] ", `^\[ERROR\] (?:To see the full stack|Re-run Maven|For more information about the errors|After correcting the|(?:-> )?\[Help \d)()`),
}

// Only summaries count as verdicts: passing tests print "error:" too.
var (
	testFailures = []shape{
		when("FAIL", `^(?:--- FAIL|FAIL(?:ED|URES!)?(?:\s|$)|test result: FAILED)`),
		when(" fail", `(?:^|^=+ |, |^Tests?:? +|^Test (?:Files|Suites):? +)[1-9]\d* (?:failed|failing|fail|failures?)(?:$|[,;] | \(| in | \|)`),
		when(" error", `(?:^|^=+ |, )[1-9]\d* errors? in \d`),
		when("Tests run:", `Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])`),
		when("Failed!", `^Failed! +- Failed: +[1-9]`),
		when(" failures, ", `\b0 failures, [1-9]\d* errors?`),
		when("ERRORS!", `^ERRORS!$`),
		when("FAILED", `^The following tests FAILED|^\[  FAILED  \]|^\*\*+ (?:\d+ )?TESTS? FAILED \*\*`),
		when("fail", `^[#ℹ] fail [1-9]|^Executed \d+ .*(?:with [1-9]\d* failures?|[1-9]\d* fails? (?:locally|remotely))|^✘ Test run .*failed`),
		when(" failed", `Some tests failed\.$|passed[,;] [1-9]\d* (?:tests )?failed|^Test summary: .* failed: [1-9]`),
		when("Fail", `^Fail: +[1-9]|^Test Run Failed|^Tests Passed: \d+, Failed: [1-9]`),
		when("There ", `There (?:were failing tests|are test failures)`),
	}
	codeFailures = []shape{
		when(" issue", `^[1-9]\d* issues?(?:[:.]| found)`),
		when("Found ", `^(?:\[ERROR\] )?Found [1-9]\d* errors?(?:\.?$| in )`),
		when("were emitted", `Some \w+ were emitted while running checks`),
		when(" problem", `\d+ problems? \([1-9]\d* errors?`),
		when(".go:", `^(?:vet: )?\S+\.go:\d+:\d+: `),
		when(": error", `^\S+(?::\d+(?::\d+)?|\(\d+(?:,\d+)?\)): error`),
		when(" detected", `[1-9]\d* offenses? detected`),
		when(": fatal error", `^\S+:\d+:\d+: fatal error`),
		when("e: ", `^e: \S+\.kts?:`),
		when("[ERROR] ", `^\[ERROR\] (?:COMPILATION ERROR|\S+\.\w+:\[\d)`),
		when("ompil", `Compilation (?:error|fail)|^\*\* \(CompileError\)`),
		when("undefined reference", `: undefined reference to `),
		when("FOUND ", `^FOUND [1-9]\d* ERRORS?`),
		when(" warning", `^[1-9]\d* errors?, \d+ warnings?`),
		when("violation", `You have [1-9]\d* \w+ violations?|had format violations|violations?, [1-9]\d* serious`),
		when("found ", `found code style violations|Lint found errors`),
		when("Analysis failed", `Analysis failed with \d+`),
		when("Error(s)", `^[1-9]\d* Error\(s\)$`),
		when(".tf line ", `^on \S+\.tf line \d`),
	}
	typeFailures = []shape{
		when("error TS", `error TS\d+`),
		when("error[E", `^error\[E\d+\]`),
		when("(checked ", `^Found [1-9]\d* errors? in \d+ files? \(checked `),
	}
	layoutFailures = []shape{
		when("ould ", `^\d+ files? would be reformatted|^Would reformat`),
		when("Diff in ", `^Diff in \S+`),
		when("Code style issues", `^Code style issues found`),
		when("mix format failed", `mix format failed`),
	}
	crashes = []shape{
		when("Traceback", `^Traceback \(most recent call last\)`),
		when("panic: ", `^panic: `),
		when("** (", `^\*\* \([\w.]+\) `),
		when("Exception in thread", `^Exception in thread "main"`),
		when("Fatal error: ", `^(?:PHP )?Fatal error: `),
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
		when(" failure", `^[1-9]\d* (?:examples?|tests?|runs), .*\d+ failures?|^Executed [1-9]\d* tests?, with`),
		when("Passed", `^(?:Passed|Failed)! .*Passed: +[1-9]`),
		when("OK", `^OK(?: \(\d+ tests?|$)`),
		when(" SUCCEEDED **", `^\*\* \w+ SUCCEEDED`),
		when("Build ", `^Build succeeded|Build completed successfully|^Build complete!`),
		when("pass", `All tests passed|^[#ℹ] pass [1-9]`),
	}
)

// Verdict is what the summaries in some output say.
type Verdict struct {
	Tests  bool   // tests failed
	Code   bool   // a compiler, linter or formatter objected to the code
	types  bool   // it was a type checker or compiler
	layout bool   // it was a formatter
	Footer bool   // a task runner said that a task failed
	Task   string // that task, if it was named
	Crash  bool
	Passed bool // something reported success
}

// Failed reports whether anything in the output says that a run failed.
func (v Verdict) Failed() bool { return v.Tests || v.Code || v.Footer || v.Crash && !v.Passed }

// verdictWords tells which lists of shapes a line may match.
var verdictWords = sync.OnceValue(func() *keywords.Set[*[]shape] {
	set := new(keywords.Set[*[]shape])
	for _, list := range []*[]shape{&testFailures, &typeFailures, &layoutFailures, &codeFailures, &crashes, &passes, &footers} {
		for _, s := range *list {
			set.Add(s.word, list)
		}
	}
	return set
})

// Judge reads the verdict in the output of a command.
func Judge(output string) Verdict {
	var v Verdict
	var cued []*[]shape
	for line := range lines(output) {
		cued = cued[:0]
		for match := range verdictWords().In(line) {
			cued = append(cued, match.Value)
		}
		says := func(list *[]shape) bool { return slices.Contains(cued, list) && matchAny(*list, line) != nil }
		v.Tests = v.Tests || says(&testFailures)
		v.types = v.types || says(&typeFailures)
		v.layout = v.layout || says(&layoutFailures)
		v.Code = v.Code || v.types || v.layout || says(&codeFailures)
		v.Crash = v.Crash || says(&crashes)
		v.Passed = v.Passed || says(&passes)
		if says(&footers) {
			v.Footer, v.Task = true, cmp.Or(matchAny(footers, line)[1], v.Task)
		}
	}
	return v
}
