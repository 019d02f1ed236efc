package redact

import "github.com/git-knowledge/git-knowledge/internal/text"

// HasSecret reports whether s holds a credential or a <private> element.
// Addresses and home directories do not count.
func HasSecret(s string) bool {
	s = text.Plain(s)
	return len(findSecrets(s)) > 0 || Private(s) != s
}
