package stats

import (
	"fmt"
	"strconv"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Estimate words the steps and the time, as in "about 12 steps and 3 minutes".
func (c Cost) Estimate() string {
	const minute, longest = 60, 120 * 60
	steps := "about " + text.Count(c.Steps, "step")
	switch {
	case c.Seconds == 0:
		return steps
	case c.Seconds < minute:
		return steps + " and " + text.Count(c.Seconds, "second")
	case c.Seconds < longest:
		return steps + " and " + text.Count((c.Seconds+minute/2)/minute, "minute")
	}
	return fmt.Sprintf("%s and %.1f hours", steps, float64(c.Seconds)/3600)
}

// Minutes gives the time for a table.
func (c Cost) Minutes() string {
	switch {
	case c.Seconds == 0:
		return "-"
	case c.Seconds < 30:
		return "<1"
	}
	return strconv.Itoa((c.Seconds + 30) / 60)
}

// Times words a number of occasions.
func Times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return text.Count(n, "time")
}

// Headline says in a sentence what the repeats cost.
func (r *Report) Headline() string {
	return fmt.Sprintf("%s came back %s in later sessions, and cost %s.", text.Count(len(r.Failures), "failure"), Times(r.Repeated.Repeats), r.Repeated.Estimate())
}

// Problem says what failed, in the words of its finding if only a record tells of it.
func (s Subject) Problem() string {
	const command, message = 50, 110
	if s.Command == "" {
		return s.Content
	}
	e := archive.Episode{Command: text.Clip(s.Command, command), Error: text.Clip(s.Error, message)}
	return e.Problem()
}

// Remedy says which commands got past it, or returns "".
func (s Subject) Remedy() string { return s.cured.Remedy() }
