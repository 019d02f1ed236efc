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

// Learn remembers the secrets in s.
func (r *Redactor) Learn(s string) { r.find(text.Plain(s)) }

func (r *Redactor) find(s string) []span {
	spans := findSecrets(s)
	for _, at := range spans {
		secret := s[at.start:at.end]
		if len(secret) < minRemembered || r.secrets[secret] || plainWord(secret) && len(secret) < 12 {
			continue
		}
		if r.secrets == nil {
			r.secrets = map[string]bool{}
		}
		r.secrets[strings.Clone(secret)], r.sorted = true, nil
	}
	return spans
}

// String is like the function [String], and also removes remembered secrets.
func (r *Redactor) String(s string) string {
	s = Private(text.Plain(s))
	return personal(r.Known(cutOut(s, r.find(s))))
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

var (
	privateSpan = lazy(`(?is)<private>.*?(?:</private>|\z)`)
	keyBlock    = lazy(`(?s)-----BEGIN[ A-Z0-9]*PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END[ A-Z0-9]*-----|\z)`)
)

// Private removes the secrets that span lines: <private>…</private> and PEM
// private keys, each to the end of s if it is never closed. It is cheap enough
// to run on a whole transcript before lines are taken out of it.
func Private(s string) string {
	if hasPrivateTag(s) {
		s = privateSpan().ReplaceAllLiteralString(s, Mark)
	}
	if strings.Contains(s, "PRIVATE KEY") {
		s = keyBlock().ReplaceAllLiteralString(s, Mark)
	}
	return s
}

func hasPrivateTag(s string) bool {
	const tag = "<private>"
	for {
		i := strings.IndexByte(s, '<')
		if i < 0 || len(s)-i < len(tag) {
			return false
		}
		if strings.EqualFold(s[i:i+len(tag)], tag) {
			return true
		}
		s = s[i+1:]
	}
}

type pattern = func() *regexp.Regexp
