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
func (s *Session) Commits() (ids []string) {
	for i := range s.Events {
		e := &s.Events[i]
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
