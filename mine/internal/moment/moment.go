// Package moment finds the places in a session where something was learned: a
// rule that the person laid down, a cause that the agent found, a choice with its
// reason. [Find] is the entry point. It selects sentences and composes none, and
// leaves it to package gate to say whether they may be believed.
package moment

import (
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
)

// Kind says what was learned.
type Kind string

// The kinds of moment.
const (
	Rule     Kind = "instruction" // the person said how things are done here
	Cause    Kind = "cause"       // something behaves as one would not expect, and that does harm
	Decision Kind = "decision"    // one way was taken over another, for a reason
)

// A Moment is a place where something was learned. Its texts are redacted.
type Moment struct {
	Kind   Kind
	Role   archive.Role // of the message
	Event  int          // its index in the session's events
	Text   string       // the lesson, in sentences that stand alone
	Claim  string       // the one of them that matters most
	Quote  string       // that sentence as the log has it
	Beside []string     // other sentences of the agent's message that bear on it
	Within string       // the whole message
	Sure   bool         // it is worth keeping even if no other session says it
	Slight bool         // it seldom outlasts its task, so only a new project takes one session's word for it
	Chore  bool         // it is a request, which only repetition makes a rule
	Weight int          // of two that say the same, the heavier says it better
}

// A message is something that the person or the main agent said.
type message struct {
	archive.Message
	event int
}

// Find returns the moments of a session. Several may say the same.
func Find(s *transcript.Session) (found []Moment) {
	f := newFinder(s)
	for i, m := range f.messages {
		moments := f.in(i, m)
		// Text is redacted before it is cut, but most messages have nothing to give.
		if len(moments) > 0 {
			if clean := condense.Clean(s, m.Text); clean != m.Text {
				m.Text = clean
				moments = f.in(i, m)
			}
		}
		for _, moment := range moments {
			moment.Role, moment.Event, moment.Within = m.Role, m.event, m.Text
			if moment.Kind != Rule {
				moment.Beside = beside(m, moment)
			}
			found = append(found, moment)
		}
	}
	return found
}

type finder struct {
	*transcript.Session
	messages []message
}

func newFinder(s *transcript.Session) *finder {
	f := &finder{Session: s}
	for event, m := range s.Said() {
		f.messages = append(f.messages, message{m, event})
	}
	return f
}

// in returns the moments in the message at a position.
func (f *finder) in(position int, m message) []Moment {
	switch m.Role {
	case archive.Prompt:
		return f.rulesIn(m, m.Text, f.occasion(position))
	case archive.Choice:
		return f.rulesInAnswers(m)
	case archive.Commit:
		return f.lessonsInCommit(m)
	case archive.Answer, archive.Remark, archive.Plan:
		return f.lessonsIn(m)
	}
	return nil
}
