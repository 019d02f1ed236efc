package extract

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

func (e *Event) runs() []diagnose.Run {
	if e.Kind != Shell || e.Status == Refused {
		return nil
	}
	return diagnose.Blame(e.Command, e.Output, map[Status]diagnose.Result{OK: diagnose.Passed, Failed: diagnose.Failed}[e.Status])
}

// outcome judges by the last thing that tells: a test or other check, a commit
// or push, or an interruption. What the agent says does not count. It returns
// that event too, if there is one.
func (s *Session) outcome() (string, *Event) {
	unchecked := false // something was changed or cut short after it
	var last *Event
	for i := len(s.Events) - 1; i >= 0; i-- {
		e := &s.Events[i]
		if _, inside := s.Path(e.Dir, e.Path); e.Kind == Edit && e.Status == OK && inside || e.Kind == Interrupt && i >= len(s.Events)-2 {
			if !unchecked {
				last = e
			}
			unchecked = true
		}
		for _, run := range slices.Backward(e.runs()) {
			head := run.Tool.Head()
			if run.Result == diagnose.Unclear && len(commitIDs(e)) == 0 || !run.Purpose.Checks() && head != "git commit" && head != "git push" {
				continue
			}
			switch {
			case unchecked:
				return "partial", last
			case run.Result != diagnose.Failed:
				return "success", e
			case len(s.Commits()) > 0:
				return "partial", e
			}
			return "failure", e
		}
	}
	if last != nil && last.Kind == Interrupt {
		return "partial", last
	}
	return "unknown", nil
}

var commitLine = regexp.MustCompile(`(?m)^\[[^\]\n]+ ([0-9a-f]{7,64})\] `)

// Commits returns the ids, often abbreviated, that git printed for the commits
// which the session made in the repository.
func (s *Session) Commits() (ids []string) {
	for i := range s.Events {
		e := &s.Events[i]
		made := commitIDs(e)
		if len(made) > 0 && slices.ContainsFunc(e.runs(), func(run diagnose.Run) bool {
			_, inside := s.Path(e.Dir, run.Dir)
			return inside && run.Tool.Name == "git" && run.Works()
		}) {
			ids = append(ids, made...)
		}
	}
	return ids
}

func commitIDs(e *Event) (ids []string) {
	if !strings.Contains(e.Command, "git") || !strings.Contains(e.Command, "commit") && !strings.Contains(e.Command, "--continue") {
		return nil
	}
	for _, match := range commitLine.FindAllStringSubmatch(e.Output, -1) {
		ids = append(ids, match[1])
	}
	return ids
}
