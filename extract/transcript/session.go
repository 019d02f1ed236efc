// Package transcript holds a [Session], the one form into which every agent's
// log is read, and tells what happened in it.
//
// A reader fills a [Builder], and a [Family] makes sessions of the logs that
// share history. A Session holds what the log holds, secrets included;
// [Session.Record] and [Session.Describe] are redacted.
package transcript

import (
	"fmt"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Session is one conversation with an agent, its subagents' work included.
type Session struct {
	Agent  string // the program, such as "claude-code"
	ID     string // the agent's own id for the session
	Root   string // the ID of the session it was forked or delegated from, if any
	Model  string
	Branch string
	Remote string // the repository's URL, if the agent records it
	Dir    string // the working directory at the start, as recorded

	Start, End  time.Time // zero if the log has no times
	Events      []Event   // in order; history repeated from another session is left out
	Unattended  bool      // the log says that a program runs the agent, and no person
	TurnsBefore int       // in earlier stretches; see [Session.Cut]

	Log logfile.Log // where it was read from
	logfile.Skipped

	root    string // see [Session.SetRoot]
	file    string // the one to blame for damage
	secrets *redact.Redactor
}

// Name returns the name by which findings cite the session: agent/id.
func (s *Session) Name() string { return s.Agent + "/" + s.ID }

// AddDamage counts the damaged lines of another part of the session.
func (s *Session) AddDamage(part *Session) {
	if s.Damaged == 0 && part.Damaged > 0 {
		s.file = part.file
	}
	s.Damaged += part.Damaged
	s.Long += part.Long
}

// Warning returns an error that counts the skipped lines, or nil if there were none.
func (s *Session) Warning() error {
	var lines []string
	if s.Damaged > s.Long {
		lines = append(lines, text.Count(s.Damaged-s.Long, "damaged line"))
	}
	if s.Long > 0 {
		lines = append(lines, fmt.Sprintf("%s over the limit of %d MB", text.Count(s.Long, "line"), logfile.MaxRecord>>20))
	}
	if lines == nil {
		return nil
	}
	return fmt.Errorf("%s: skipped %s", s.file, strings.Join(lines, " and "))
}
