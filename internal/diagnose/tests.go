package diagnose

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// FailedTest is a test that a run reported as failing.
type FailedTest struct {
	Name    string
	Line    string // the line that reports it
	Message string // why, if the output says so nearby
}

var testReports = sieveFor(toolchain.FailedTest, toolchain.FailedSuite)

// FailedTests returns the tests that output reports as failing, each once.
func FailedTests(output string) []FailedTest {
	var found []FailedTest
	all := slices.Collect(lines(output))
	for i, line := range all {
		test := FailedTest{Line: line}
		next := all[i+1 : min(len(all), i+4)]
		nameGoesOn := len(next) > 1 && strings.HasSuffix(next[0], ":")
		for meaning, g := range testReports().in(line) {
			if meaning == toolchain.FailedTest {
				test.Name = g[1]
				test.Message = strings.Join(g[2:], "")
				break
			}
			if nameGoesOn {
				test.Name = g[1] + " " + strings.TrimSuffix(next[0], ":")
				test.Line = next[0]
			}
		}
		if test.Name == "" || slices.ContainsFunc(found, func(t FailedTest) bool { return t.Name == test.Name }) {
			continue
		}
		for _, line := range next[:min(len(next), 2)] {
			if test.Message == "" && toolchain.TestError.In(line) {
				test.Message = line
			}
		}
		found = append(found, test)
	}
	return found
}
