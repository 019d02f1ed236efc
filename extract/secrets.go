package extract

import (
	"path"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// Redact removes from a text the secrets that are known only from elsewhere
// in the session, such as a password that a prompt names and an error repeats.
func (s *Session) Redact(raw string) string { return s.redactor().Known(raw) }

func (s *Session) redactor() *redact.Redactor {
	if s.secrets == nil { // not made by [Read]
		s.secrets = new(redact.Redactor)
		s.learn()
	}
	return s.secrets
}

// learn finds the secrets in the session's events. Plans, output and edits are
// long and mostly code, so of those only settings count. What a person types
// has been searched as it was added.
func (s *Session) learn() {
	const commandStart = 1000 // beyond it lie scripts and files in here-documents
	for _, turn := range s.Turns() {
		s.secrets.Learn(redact.Start(turn.Answer, maxResult))
	}
	seen := map[string]bool{}
	for i := range s.Events {
		e := &s.Events[i]
		if e.Kind == Shell && !seen[e.Command] {
			seen[e.Command] = true
			s.secrets.Learn(redact.Start(e.Command, commandStart))
		}
		for _, text := range []string{e.Text, e.Command, e.Output, e.Old, e.New} {
			s.secrets.LearnSettings(text)
		}
	}
}

// holdsSettings reports whether a file is of the kind that holds credentials.
func holdsSettings(file string) bool {
	name := strings.ToLower(path.Base(slashed(file)))
	return strings.Contains(name, ".env") || hasAnyPrefix(name, "credentials", "secrets.", ".npmrc", ".netrc", ".pypirc")
}
