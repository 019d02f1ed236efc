package transcript

import (
	"slices"
	"strings"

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
	for _, match := range commitLine().FindAllStringSubmatch(e.Output, -1) {
		ids = append(ids, match[1])
	}
	return ids
}

// credit is a line that says who or what wrote a commit, and nothing of why.
var credit = text.Pattern(`(?im)^(?:Co-Authored-By:|Signed-off-by:|(?:🤖 )?Generated with \[).*\n?`)

// commitMessages returns the messages of the commits that a Shell call made.
func (e *Event) commitMessages() (messages []string) {
	for _, run := range e.Runs() {
		if run.Tool.Name != "git" || run.Tool.Head() != "git commit" {
			continue
		}
		unfailed := run.Result != diagnose.Failed && e.Status != Failed
		if unfailed || run.Result == diagnose.Passed || len(commitIDs(e)) > 0 {
			messages = append(messages, credit().ReplaceAllString(run.CommitMessage(e.Command), ""))
		}
	}
	return messages
}
