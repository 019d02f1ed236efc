package transcript

import (
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var commitLine = text.Pattern(`(?m)^\[[^\]\n]+ ([0-9a-f]{7,64})\] `)

// Commits returns the ids, often abbreviated, that git printed for the commits
// which the session made in the repository.
func (s *Session) Commits() []string { return s.commitsIn(s.Events) }

func (s *Session) commitsIn(events []Event) (ids []string) {
	for i := range events {
		e := &events[i]
		made := commitIDs(e)
		if len(made) > 0 && slices.ContainsFunc(e.Runs(), func(run diagnose.Run) bool {
			return s.ranInside(e, &run) && run.Tool.Name == "git" && run.Works()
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
	for _, match := range commitLine().FindAllStringSubmatch(e.Output, -1) {
		ids = append(ids, match[1])
	}
	return ids
}

// CommitSubjects yields the time and the subject of each commit that the session made in the repository.
func (s *Session) CommitSubjects(yield func(time.Time, string) bool) {
	for i := range s.Events {
		e := &s.Events[i]
		outside := func(run diagnose.Run) bool { return !s.ranInside(e, &run) }
		if !strings.Contains(e.Command, "commit") || slices.ContainsFunc(e.Runs(), outside) {
			continue
		}
		for _, message := range e.commitMessages() {
			if !yield(e.Time, text.FirstLine(message)) {
				return
			}
		}
	}
}

// credit is a line that says who or what wrote a commit, and nothing of why.
var credit = text.Pattern(`(?im)^(?:Co-Authored-By:|Signed-off-by:|(?:🤖 )?Generated with \[).*\n?`)

// commitMessages returns the messages of the commits that a Shell call made.
func (e *Event) commitMessages() (messages []string) {
	var commits []diagnose.Run
	for _, run := range e.Runs() {
		if run.Tool.Name == "git" && run.Tool.Head() == "git commit" {
			commits = append(commits, run)
		}
	}
	for _, run := range commits {
		message := run.CommitMessage(e.Command)
		if e.committed(&run, text.FirstLine(message), len(commits) == 1) {
			messages = append(messages, credit().ReplaceAllString(message, ""))
		}
	}
	return messages
}

var (
	// commitSummary is what follows commitLine, and may be all that a filter left.
	commitSummary = text.Pattern(`(?m)^ (?:\d+ files? changed|(?:create|delete) mode \d{6} |rename .* \(\d+%\)$)`)
	listedCommit  = text.Pattern(`(?m)^(?:\[[^\]\n]+ [0-9a-f]{7,64}\]|[* ]*[0-9a-f]{7,64}(?: \([^)\n]*\))?) (.*)`)
	quietFlag     = text.Pattern(`^(?:--quiet$|-[a-z]*q[a-z]*$)`)
	objection     = text.Pattern(`(?i)\b(?:fail(?:ed|ure)?|error|blocked|abort(?:ed|ing)|rejected|nothing to commit|no changes added)\b`)
)

// committed reports whether a `git commit` of the call went through. A pipe or a
// later command hides the status of one that a hook blocked, so then git must have said so.
func (e *Event) committed(run *diagnose.Run, subject string, only bool) bool {
	listed := slices.ContainsFunc(listedCommit().FindAllStringSubmatch(e.Output, -1), func(match []string) bool {
		return subject != "" && strings.HasPrefix(match[1], subject)
	})
	printed := len(commitIDs(e)) > 0
	passed := run.Result == diagnose.Passed && (run.Decides && e.Status == OK || e.Status == Failed)
	switch {
	case passed || listed || printed && only: // a hook may have changed its subject
		return true
	case run.Result == diagnose.Failed || e.Status == Failed || e.Status == Refused:
		return false
	case e.Status == Unknown || strings.TrimSpace(e.Output) == "":
		return true
	}
	silent := slices.ContainsFunc(run.Args, quietFlag().MatchString)
	summarized := !printed && commitSummary().MatchString(e.Output)
	return (silent || summarized) && !objection().MatchString(e.Output)
}
