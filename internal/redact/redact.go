// Package redact removes credentials and personal details from text.
// Use [String] for text that stands alone and a [Redactor] for the strings of
// one session. Always redact before shortening: half a key matches no rule.
package redact

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Mark stands where a secret was.
const Mark = "[REDACTED]"

// String returns s without credentials, e-mail addresses, home directories,
// <private> spans and control characters.
func String(s string) string { return new(Redactor).String(s) }

// A Redactor remembers the secrets it has met, and so also removes them where
// they recur without the context that gave them away. The zero value is ready.
type Redactor struct {
	secrets map[string]bool
	sorted  []string // longest first; nil when out of date
}

// Shorter secrets are removed where they are found but not remembered: they
// are too likely to be ordinary words elsewhere.
const minRemembered = 6

// Learn remembers the secrets in s, and those in its <private> elements.
func (r *Redactor) Learn(s string) {
	s = text.Plain(s)
	r.LearnPrivate(s)
	r.find(s)
}

// LearnSettings remembers only the secrets that s assigns to upper-case names,
// as .env files and the output of env do. It suits bulky text such as source
// code, in which [Redactor.Learn] would be slow and take names for secrets.
func (r *Redactor) LearnSettings(s string) {
	for {
		i := strings.IndexByte(s, '=')
		if i < 0 {
			return
		}
		start := len(strings.TrimRight(s[:i], capitals+digits+"_"))
		if !secretName(s[start:i]) {
			s = s[i+1:]
			continue
		}
		setting, rest, _ := strings.Cut(s[start:], "\n")
		r.find(text.Plain(setting))
		s = rest
	}
}

func secretName(name string) bool {
	return len(name) > 2 && slices.ContainsFunc([]string{"PASS", "PWD", "SECRET", "TOKEN", "KEY", "_URL", "_URI", "DSN"},
		func(word string) bool { return strings.Contains(name, word) })
}

// Clone returns a Redactor that knows what r knows, and learns apart from it.
func (r *Redactor) Clone() *Redactor { return &Redactor{secrets: maps.Clone(r.secrets)} }

func (r *Redactor) find(s string) []span {
	spans := findSecrets(s)
	for _, at := range spans {
		r.remember(s[at.start:at.end])
	}
	return spans
}

func (r *Redactor) remember(secret string) {
	// A value may have been taken with the punctuation that follows it.
	secret = strings.TrimRight(secret, `.,;:)]}\`)
	common := len(secret) < minRemembered || plainWord(secret) && len(secret) < 12
	if common || r.secrets[secret] || strings.Contains(secret, "REDACTED") {
		return
	}
	if r.secrets == nil {
		r.secrets = map[string]bool{}
	}
	r.secrets[strings.Clone(secret)] = true
	r.sorted = nil
}

// String is like the function [String], and also removes remembered secrets.
func (r *Redactor) String(s string) string {
	s = Private(text.Plain(s))
	return personal(r.Known(cutOut(s, r.find(s))))
}

// All is [Redactor.String] for texts that belong together: a secret that any of
// them gives away is removed from all, the earlier ones too.
func (r *Redactor) All(texts []*string) {
	for _, s := range texts {
		*s = Private(text.Plain(*s))
		*s = cutOut(*s, r.find(*s))
	}
	for _, s := range texts {
		*s = personal(r.Known(*s))
	}
}

// Known removes only the remembered secrets from s.
func (r *Redactor) Known(s string) string {
	if r.sorted == nil {
		r.sorted = slices.SortedFunc(maps.Keys(r.secrets), func(a, b string) int {
			return cmp.Or(len(b)-len(a), strings.Compare(a, b))
		})
	}
	for _, secret := range r.sorted {
		s = strings.ReplaceAll(s, secret, Mark)
	}
	return s
}

// Start returns as much of the start of s as must be redacted to show its first
// limit characters safely. It ends at white space, well past the limit.
func Start(s string, limit int) string {
	const margin = 200
	count := 0
	for i, r := range s {
		if r > ' ' {
			count++
		} else if count > limit+margin {
			return s[:i]
		}
	}
	return s
}

type span struct{ start, end int }

func cutOut(s string, spans []span) string {
	if len(spans) == 0 {
		return s
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, at := range spans {
		if at.start >= done {
			out.WriteString(s[done:at.start])
			out.WriteString(Mark)
		}
		done = max(done, at.end)
	}
	return out.String() + s[done:]
}

type pattern = func() *regexp.Regexp
