package redact

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Words such as "key" and "token" are common in prose, and the patterns that look
// beside them are slow. Each test here passes every text in which its rule finds a secret.

// quickly makes a rule's quick test of a function.
func quickly(test func(string) bool) func() func(string) bool {
	return func() func(string) bool { return test }
}

func holding(parts ...string) func() func(string) bool {
	return quickly(func(s string) bool { return text.ContainsAny(s, parts...) })
}

// assignsRandom tests for what gitleaks' catch-all rule wants: an operator, and
// then a whole word of high entropy, in one of its two alphabets, that is no name.
func assignsRandom(s string) bool {
	const fewestKinds = 12                   // of byte, for 3.5 bits
	const longS, kelvin = "\u017f", "\u212a" // which patterns take for s and k
	if strings.Contains(s, longS) || strings.Contains(s, kelvin) {
		return true
	}
	for {
		i := strings.IndexAny(s, "=:>|,")
		if i < 0 {
			return false
		}
		s = s[i+1:]
		rest := strings.TrimLeft(s, "`'\" \t\r\n\f")
		value := rest[:len(rest)-len(strings.TrimLeft(rest, lowerCase+capitals+digits+"_.=+/-"))]
		ends := len(value) == len(rest) || strings.ContainsAny(rest[len(value):][:1], "`'\"; \t\r\n\f\\")
		twoAlphabets := strings.ContainsAny(value, "+/") && strings.ContainsAny(value, "_.-")
		if len(value) < fewestKinds || !ends || twoAlphabets {
			continue
		}
		name := !strings.ContainsAny(value, digits+"=+") && !strings.ContainsAny(value[:1], "./-") && !scrambled(value)
		if !name {
			return true
		}
	}
}
