// Package episode finds each failure in a session and what followed it. [Read]
// lays a session out as steps, picks the error behind each failed command, and
// looks for the changed command that cured it.
package episode

import (
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// Timeline is a session with its steps and failures, both in order.
type Timeline struct {
	*transcript.Session
	Steps    []*Step
	Failures []*Failure
}

// Read returns the timeline of a session.
func Read(s *transcript.Session) *Timeline {
	t := &Timeline{Session: s, Steps: stepsOf(s)}
	t.Failures = t.findFailures()
	return t
}

// Clean makes text from the session fit to store. Use it on a piece of
// transcript before reshaping it, since rules for secrets go by shape.
func (t *Timeline) Clean(raw string) string {
	return redact.String(t.Redact(t.Relative(raw)))
}
