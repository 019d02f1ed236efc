package transcript

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A sign is something that happened and tells how the work was going.
type sign struct {
	*Event
	good bool
	what string // such as "`go test` passed"
}

// outcome judges by the last sign, and by whether anything was changed or cut
// short after it. What the agent says does not count. It returns what it went by, if anything.
func (s *Session) outcome() (string, *sign) {
	var loose *sign
	for i := len(s.Events) - 1; i >= 0; i-- {
		e := &s.Events[i]
		if e.Kind == Interrupt && i >= len(s.Events)-2 && loose == nil {
			return "partial", &sign{e, false, "the person interrupted it"}
		}
		if len(s.Edited(s.Events[i:i+1])) > 0 && loose == nil {
			loose = &sign{e, false, "its last edit was never checked"}
		}
		switch last := s.signAt(i); {
		case last == nil:
		case loose != nil:
			return "partial", loose
		case last.good:
			return "success", last
		case len(s.Commits()) > 0:
			return "partial", last
		default:
			return "failure", last
		}
	}
	return "unknown", nil
}

var (
	httpError  = text.Pattern(`(?m)^(?:< )?HTTP/[\d.]+ [45]\d\d\b|\(HTTP [45]\d\d\)|returned error: [45]\d\d|(?i:status(?:[ _]code)?"?:? [45]\d\d\b)`)
	stackTrace = text.Pattern(`(?m)^(?:Traceback \(most recent call last\)|panic: |thread '.*' panicked|Exception in thread )|^\w*Error\b.*\n +at `)
)

// signAt returns what event i tells, or nil. A check, commit or push always
// tells. A stack trace or an HTTP error tells if the agent did not get past it,
// and so does a clean run of what had crashed or of what the agent wrote.
func (s *Session) signAt(i int) *sign {
	e := &s.Events[i]
	if e.Automatic {
		return nil
	}
	runs := e.Runs()
	for _, run := range slices.Backward(runs) {
		head := run.Tool.Head()
		delivers := head == "git commit" || head == "git push" || head == "gh pr create"
		known := run.Result != diagnose.Unclear || head == "git commit" && len(commitIDs(e)) > 0
		if good := run.Result != diagnose.Failed; known && (delivers || run.Purpose.Checks()) {
			return &sign{e, good, "`" + head + "` " + map[bool]string{true: "passed", false: "failed"}[good]}
		}
	}
	if fault := e.fault(runs); fault != "" {
		gotPast := slices.ContainsFunc(s.Events[i+1:], func(later Event) bool { return later.Tool == e.Tool && later.Status == OK })
		if !gotPast {
			return &sign{e, false, "its last attempt met " + fault}
		}
		return nil
	}
	ran := e.Status == OK || e.Status == Unknown && e.Output != ""
	if !ran || !slices.ContainsFunc(runs, triesSomething) {
		return nil
	}
	runsFile := slices.ContainsFunc(runs, func(run diagnose.Run) bool {
		return run.Tool.Interpreted() || run.Tool.IsScript() || len(run.Tool.Launcher) > 0
	})
	const lookBack = 100
	for _, earlier := range s.Events[max(0, i-lookBack):i] {
		wrote := earlier.Kind == Edit && earlier.Status == OK
		switch {
		case earlier.Command == e.Command && earlier.fault(runs) != "":
			return &sign{e, true, "a command that had crashed ran clean"}
		case wrote && runsFile && strings.Contains(e.Command, path.Base(earlier.Path)):
			return &sign{e, true, "a file that it wrote ran clean"}
		}
	}
	return nil
}

// triesSomething reports whether a command put the work to some use, and did not fail.
func triesSomething(run diagnose.Run) bool {
	chore := run.Tool.Routine() || run.Tool.Name == "git"
	return run.Works() && !chore && run.Result != diagnose.Failed
}

// fault names the crash or HTTP error in a call's result, unless the call only displayed a file.
func (e *Event) fault(runs []diagnose.Run) string {
	acts := slices.ContainsFunc(runs, func(run diagnose.Run) bool { return run.Works() || run.Tool.Head() == "gh api" })
	switch {
	case !acts && (e.Kind != Tool || e.Status != Failed):
		return ""
	case text.ContainsAny(e.Output, "Traceback", "panic", "Exception", "  at ") && stackTrace().MatchString(e.Output):
		return "a stack trace"
	case text.ContainsAny(e.Output, "HTTP", "error: ", "tatus") && httpError().MatchString(e.Output):
		return "an HTTP error"
	}
	return ""
}
