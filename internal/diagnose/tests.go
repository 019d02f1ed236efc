package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// FailedTest is a test that a run reported as failing.
type FailedTest struct {
	Name    string
	Line    string // the line that reports it
	Message string // why, if the output says so nearby
}

var (
	failedTests = []shape{
		when("--- FAIL", `^--- FAIL: (\w+) `),
		when("FAILED ", `^FAILED (\S+::[^\s\[]+)\S*(?: - (.+))?`),
		when("... FAILED", `^test (\S+) \.\.\. FAILED`),
		when("(fail) ", `^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$`),
		when("● ", `^● (.+ › .+)`),
		when("FAIL ", `^FAIL +(\S+ > .+)`),
		when("FAIL: ", `^FAIL: (test\w+) \(`),
		when("rspec ", `^rspec \S+ # (.+)`),
		when(" FAILED", `^(\S+ > .+) FAILED$`),
		when("<<< ", `^(?:\[ERROR\] )?([\w.$]+)(?:\([\w.]*\))? +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)`), // Maven
		when("Failed ", `^Failed (\w+\.[\w.]+)(?:\(.*\))? \[[<\d]`),                                           // dotnet
		when(" - ", `^\d+ - (\S+) \((?:Failed|Timeout|SEGFAULT|Subprocess aborted)\)`),                        // CTest
		when("[  FAILED  ]", `^\[  FAILED  \] (\w+\.\w+)`),                                                    // GoogleTest
		when(") test ", `^\d+\) test (.+) \([A-Z][\w.]+\)$`),                                                  // ExUnit
		when("::", `^\d+\) ([\w\\]+::\w+)`),                                                                   // PHPUnit
		when("#test_", `^([\w:]+#test_\S+?)(?: \[\S+\])?:$`),                                                  // Minitest
		when("Test Case '", `^Test Case '(?:-\[)?([\w. ]+)\]?' failed`),                                       // XCTest
		when("✖ ", `^✖ (.+) \([\d.]+ms\)$`),                                                                   // node --test
		when(" › ", `^\d+\) (?:\[.+?\] › )?\S+:\d+:\d+ › (.+?)[ ─]*$`),                                        // Playwright
		when(" [E]", `^[\d:]+ \+\d+(?: ~\d+)? -\d+: (?:\S+\.dart: )?(.+) \[E\]$`),                             // Dart
	}
	mochaSuite = when(") ", `^\d+\) (.+)`)
	testError  = text.Pattern(`^(?:[\w.:]*(?:Error|Exception)\b.*|\w+_test\.go:\d+: .+)`)
)

// FailedTests returns the tests that output reports as failing, each once.
func FailedTests(output string) []FailedTest {
	var found []FailedTest
	all := slices.Collect(lines(output))
	for i, line := range all {
		test, next := FailedTest{Line: line}, all[i+1:min(len(all), i+4)]
		if g := matchAny(failedTests, line); g != nil {
			test.Name, test.Message = g[1], strings.Join(g[2:], "")
		} else if g := mochaSuite.match(line); g != nil && len(next) > 1 && strings.HasSuffix(next[0], ":") {
			test.Name, test.Line = g[1]+" "+strings.TrimSuffix(next[0], ":"), next[0]
		}
		if test.Name == "" || slices.ContainsFunc(found, func(t FailedTest) bool { return t.Name == test.Name }) {
			continue
		}
		for _, line := range next[:min(len(next), 2)] {
			test.Message = cmp.Or(test.Message, testError().FindString(line))
		}
		found = append(found, test)
	}
	return found
}
