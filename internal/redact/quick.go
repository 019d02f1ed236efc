package redact

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Words such as "key" and "token" are common in prose, and the patterns that look
// beside them are slow. Each test here passes every text in which its rule finds a secret.

// secretWords are in every name that the rules know for a secret.
var secretWords = []string{"pass", "pwd", "secret", "token", "credential", "key"}

func namesSecret(word string) bool { return text.ContainsAny(strings.ToLower(word), secretWords...) }

// quickly makes a rule's quick test of one that knows only the case of ASCII letters.
func quickly(test func(string) bool) func() func(string) bool {
	const longS, kelvin = "\u017f", "\u212a" // which patterns take for s and k
	folding := func(s string) bool { return test(s) || text.ContainsAny(s, longS, kelvin) }
	return func() func(string) bool { return folding }
}

// assignsToName tests for a secret's name just before a colon or an equals sign.
func assignsToName(s string) bool {
	for {
		i := strings.IndexAny(s, ":=")
		if i < 0 {
			return false
		}
		before := strings.TrimRight(s[:i], " \t\"'\\")
		if namesSecret(before[strings.LastIndexAny(before, " \n(.:=")+1:]) {
			return true
		}
		s = s[i+1:]
	}
}

// hasSecretFlag tests for a flag with a secret's name.
func hasSecretFlag(s string) bool {
	for word := range strings.FieldsSeq(s) {
		if word[0] == '-' && namesSecret(word) {
			return true
		}
	}
	return false
}

// tellsSecret tests for a word that may be random, soon after a secret's name.
func tellsSecret(s string) bool {
	const reach = 4 // as in "key for staging is X"
	words := strings.Fields(s)
	for i, word := range words {
		random := len(word) >= minRemembered && (strings.ContainsAny(word, digits) || caseChanges(word) > 3)
		if random && slices.ContainsFunc(words[max(0, i-reach):i], namesSecret) {
			return true
		}
	}
	return false
}

// assignsRandom tests for what gitleaks' catch-all rule wants: an operator, and
// then a value of high entropy that is no name.
func assignsRandom(s string) bool {
	const fewestKinds = 12 // of byte, for 3.5 bits
	for {
		i := strings.IndexAny(s, "=:>|,")
		if i < 0 {
			return false
		}
		s = s[i+1:]
		rest := strings.TrimLeft(s, "`'\" \t\r\n\f")
		value := rest[:len(rest)-len(strings.TrimLeft(rest, lowerCase+capitals+digits+"_.=+/-"))]
		if len(value) < fewestKinds {
			continue
		}
		name := !strings.ContainsAny(value, digits+"=+") && !strings.ContainsAny(value[:1], "./-") && !scrambled(value)
		if !name {
			return true
		}
	}
}
