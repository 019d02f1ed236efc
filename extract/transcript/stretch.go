package transcript

import (
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// A long session is read in stretches of whole turns. A Session then holds one of
// them, and the events on either side that help to understand it. Those are marked
// [Event.Context]: what they show is taken from their own stretch.

// Cut makes the session the stretch of the turns that begin from one offset in its
// log up to another, after so many earlier turns.
func (s *Session) Cut(from, to int64, turnsBefore int) {
	s.TurnsBefore = turnsBefore
	for _, turn := range s.Turns() {
		begins := turn.Events[0].Offset
		for i := range turn.Events {
			turn.Events[i].Context = begins < from || begins >= to
		}
	}
}

// Own returns the session without its context.
func (s *Session) Own() *Session {
	from := slices.IndexFunc(s.Events, func(e Event) bool { return !e.Context })
	if from < 0 {
		from = len(s.Events)
	}
	to := from
	for to < len(s.Events) && !s.Events[to].Context {
		to++
	}
	own := *s
	own.Events, own.secrets = s.Events[from:to], s.redactor()
	return &own
}

// OpensTurn reports whether the event is a new request of the main conversation.
func (e *Event) OpensTurn() bool { return e.Kind == Prompt && e.Thread == "" && e.asksAnew() }

// Between keeps only the events of a span of time. A zero end leaves it open.
func (b *Builder) Between(start, end time.Time) {
	b.Events = slices.DeleteFunc(b.Events, func(e Event) bool { return e.Time.Before(start) || !end.IsZero() && e.Time.After(end) })
}

// Secrets returns those that the session has given away so far.
func (s *Session) Secrets() []string { return s.redactor().Secrets() }

// NewFamily returns a family that knows the secrets which other stretches gave away.
func NewFamily(secrets []string) *Family { return &Family{secrets: *redact.Knowing(secrets)} }
