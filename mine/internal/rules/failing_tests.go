package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// failingTests learns the tests that fail whatever was changed: the session
// did not work on the test, and no edit of its own made it pass.
func failingTests(o *observer) {
	const mostAtOnce = 5 // when more fail, something broke them all
	for _, f := range o.Episodes {
		putUpWith := f.Pass == nil || f.Ending == archive.Rerun
		if !putUpWith || !f.Failed() || !f.Inside || f.Run.Purpose != toolchain.Test {
			continue
		}
		tests := diagnose.FailedTests(f.Output)
		for _, test := range tests {
			if len(tests) > mostAtOnce || o.workedOn(f.Step, test) {
				continue
			}
			c := Candidate{Need: 3, Limit: 10, Finding: format.Finding{
				Key: format.TopicTest.Key(test.Name), Kind: format.Pitfall, Confidence: repeated, Tags: []string{"test", "flaky"},
				Trigger: diagnose.Signature(o.Clean(test.Line), test.Name),
				Content: fmt.Sprintf("The test %s fails in sessions that did not touch it, so it is flaky or already broken", text.Code(text.Clip(o.Clean(test.Name), 160))),
			}}
			if test.Message != "" {
				c.Trigger, c.Rank = diagnose.Signature(o.Clean(test.Message), ""), 1
				// A test that fails in different ways is being broken by different changes.
				c.Key = format.TopicTest.Key(test.Name, strings.SplitN(c.Trigger, " ", 2)[0])
				c.Content += ": " + o.said(test.Message)
			}
			c.Content += "."
			if f.Excused() && len(tests) == 1 {
				c.Content, c.Rank = o.withCause(f, c.Content, ""), c.Rank+1
			}
			o.reportEpisode(c, f, test.Line)
		}
	}
}

// workedOn reports whether an edit mentions the test.
func (o *observer) workedOn(failed *episode.Step, test diagnose.FailedTest) bool {
	const telling = 30 // the end of a name is the part that stands in the source
	name := test.Name[strings.LastIndexAny(test.Name, ":>›")+1:]
	if name = strings.TrimSuffix(name, "()"); !strings.Contains(strings.TrimSpace(name), " ") || strings.HasPrefix(test.Line, "Test Case") {
		name = name[strings.LastIndexAny(name, ".# ")+1:] // a method, after its class
	}
	name = strings.TrimSpace(name[max(0, len(name)-telling):])
	return slices.ContainsFunc(o.Around(failed), func(s *episode.Step) bool {
		return s.Edits() && (strings.Contains(s.Old, name) || strings.Contains(s.New, name))
	})
}
