package episode

import (
	"time"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// seconds estimates the time that an episode cost: from its start to that of the
// call that passed, or else to whatever came next. Waiting for a prompt is left out.
func (t *Timeline) seconds(e *Episode) int {
	// A longer silence is likelier a person who has not yet answered a request for permission.
	const longestStep = 2 * time.Minute
	var total time.Duration
	last := e.Time
	for i := e.event + 1; i < len(t.Events); i++ {
		next := &t.Events[i]
		if next.Thread != e.Thread {
			continue
		}
		if !last.IsZero() && next.Kind != transcript.Prompt {
			total += min(max(next.Time.Sub(last), 0), longestStep)
		}
		last = next.Time
		if e.Pass == nil || i >= e.Pass.event {
			break
		}
	}
	return int(total.Round(time.Second) / time.Second)
}
