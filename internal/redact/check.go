package redact

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// HasSecret reports whether s holds a credential or a <private> element.
// Addresses and home directories do not count, nor does a [Mark] cut short.
func HasSecret(s string) bool {
	s = text.Plain(s)
	for _, at := range findSecrets(s) {
		if secret := s[at.start:at.end]; !strings.Contains(secret, "REDACTED") && !strings.HasSuffix(secret, "…") {
			return true
		}
	}
	return Private(s) != s
}
