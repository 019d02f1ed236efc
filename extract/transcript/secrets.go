package transcript

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// Redact removes from a text the secrets that are known only from elsewhere
// in the session, such as a password that a prompt names and an error repeats.
func (s *Session) Redact(raw string) string { return s.redactor().Known(raw) }

func (s *Session) redactor() *redact.Redactor {
	if s.secrets == nil { // not made by a [Builder]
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
	s.secrets.LearnHome(s.Dir)
	for _, turn := range s.Turns() {
		s.secrets.Learn(redact.Start(turn.Answer, format.MaxResult))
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

// ShowsSettings reports whether the event is a View of a file of the kind that
// holds credentials. Its result is not kept, so give it to [Builder.LearnSecrets].
func (e *Event) ShowsSettings() bool {
	if e.Kind != View {
		return false
	}
	name := strings.ToLower(path.Base(logpath.Slashed(e.Path)))
	starts := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return strings.Contains(name, ".env") || slices.ContainsFunc([]string{"credentials", "secrets.", ".npmrc", ".netrc", ".pypirc"}, starts)
}

// LearnSecrets notes the secrets at the start of a text, to redact them wherever they recur.
func (b *Builder) LearnSecrets(raw string) {
	b.secrets.Learn(shortened(withoutData(redact.Start(raw, messageLimit))))
}
