package redact

import (
	"maps"
	"slices"
	"strings"
)

// Shorter secrets are removed where they are found but not remembered: they
// are too likely to be ordinary words elsewhere. Of longer ones, the start is.
const minRemembered, maxRemembered = 6, 4096

// A memory holds secrets, and finds any number of them in one pass over a text.
type memory struct {
	secrets map[string]bool
	lengths map[string][]int // of the secrets, longest first, by their first minRemembered bytes
	opens   [1 << 10]uint64  // a bit for each pair of bytes that starts one
}

func pairAt(s string, i int) (word int, bit uint64) {
	pair := int(s[i])<<8 | int(s[i+1])
	return pair >> 6, 1 << (pair & 63)
}

func (m *memory) add(secret string) {
	// A value may have been taken with the punctuation around it.
	secret = strings.Trim(secret[:min(len(secret), maxRemembered)], `.,;:()[]{}\`)
	common := len(secret) < minRemembered || plainWord(secret) && len(secret) < 12
	if common || m.secrets[secret] || strings.Contains(secret, "REDACTED") || strings.Contains(Mark, secret) {
		return
	}
	secret = strings.Clone(secret)
	m.secrets[secret] = true
	start := secret[:minRemembered]
	if lengths := m.lengths[start]; !slices.Contains(lengths, len(secret)) {
		m.lengths[start] = slices.SortedFunc(slices.Values(append(slices.Clip(lengths), len(secret))), func(a, b int) int { return b - a })
	}
	word, bit := pairAt(secret, 0)
	m.opens[word] |= bit
}

// Secrets returns those that r remembers, sorted.
func (r *Redactor) Secrets() []string {
	if r.secrets == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(r.secrets.secrets))
}

// Knowing returns a Redactor that remembers what [Redactor.Secrets] returned.
func Knowing(secrets []string) *Redactor {
	r := new(Redactor)
	for _, secret := range secrets {
		r.remember(secret)
	}
	return r
}

func newMemory() *memory { return &memory{secrets: map[string]bool{}, lengths: map[string][]int{}} }

func (m *memory) clone() *memory {
	return &memory{secrets: maps.Clone(m.secrets), lengths: maps.Clone(m.lengths), opens: m.opens}
}

func (m *memory) find(s string) (found []span) {
	for i := 0; i+minRemembered <= len(s); i++ {
		if word, bit := pairAt(s, i); m.opens[word]&bit == 0 {
			continue
		}
		for _, length := range m.lengths[s[i:i+minRemembered]] {
			if i+length <= len(s) && m.secrets[s[i:i+length]] {
				found = append(found, span{i, i + length})
				i += length - 1
				break
			}
		}
	}
	return found
}
