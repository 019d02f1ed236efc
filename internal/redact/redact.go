// Package redact removes credentials and personal details from text.
// Use [String] for text that stands alone and a [Redactor] for the strings of
// one session. Always redact before shortening: half a key matches no rule.
package redact

import (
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
	secrets *memory // nil until there is one
	homes   []string
}

// Learn remembers the secrets in s, and those in its <private> elements.
func (r *Redactor) Learn(s string) {
	s = text.Plain(s)
	r.LearnPrivate(s)
	r.find(s)
}

// LearnSettings remembers only the secrets that s assigns to upper-case names,
// as .env files and the output of env do, and the made-up values that it calls a password. It suits bulky text such as source
// code, in which [Redactor.Learn] would be slow and take names for secrets.
func (r *Redactor) LearnSettings(s string) {
	r.learnPasswords(s)
	for {
		i := strings.IndexByte(s, '=')
		if i < 0 {
			return
		}
		start := i
		for start > 0 && (isUpper(s[start-1]) || isDigit(s[start-1]) || s[start-1] == '_') {
			start--
		}
		if !secretName(s[start:i]) {
			s = s[i+1:]
			continue
		}
		setting, rest, _ := strings.Cut(s[start:], "\n")
		r.find(text.Plain(setting))
		s = rest
	}
}

func (r *Redactor) learnPasswords(s string) {
	const reach = 100
	for {
		before, rest, found := strings.Cut(s, "word") // quicker to look for, as its first letter is rarer
		if !found {
			return
		}
		if text.ContainsAny(before[max(0, len(before)-len("pass")):], "pass", "Pass") {
			near := s[len(before)-len("pass"):]
			near = near[:min(len(near), reach)]
			at := englishLabel(near, span{0, len("password")}, "password", password).secret(near)
			if at.end < reach && madeUp(near[at.start:at.end]) {
				r.remember(near[at.start:at.end])
			}
		}
		s = rest
	}
}

func secretName(name string) bool {
	return len(name) > 2 && slices.ContainsFunc([]string{"PASS", "PWD", "SECRET", "TOKEN", "KEY", "_URL", "_URI", "DSN"},
		func(word string) bool { return strings.Contains(name, word) })
}

// Clone returns a Redactor that knows what r knows, and learns apart from it.
func (r *Redactor) Clone() *Redactor {
	clone := *r
	if r.secrets != nil {
		clone.secrets = r.secrets.clone()
	}
	return &clone
}

func (r *Redactor) find(s string) []span {
	spans := findSecrets(s)
	for _, at := range spans {
		r.remember(s[at.start:at.end])
	}
	return spans
}

func (r *Redactor) remember(secret string) {
	if r.secrets == nil {
		r.secrets = newMemory()
	}
	r.secrets.add(secret)
}

// String is like the function [String], and also removes remembered secrets.
func (r *Redactor) String(s string) string {
	r.All([]*string{&s})
	return s
}

// All is [Redactor.String] for texts that belong together: a secret that any of
// them gives away is removed from all, the earlier ones too.
func (r *Redactor) All(texts []*string) {
	// What is removed changes the words around the rest, so a text that lost any is read again.
	const mostRounds = 5
	for round := 0; round < mostRounds && len(texts) > 0; round++ {
		before := make([]string, len(texts))
		for i, s := range texts {
			before[i] = Private(text.Plain(*s))
			*s = cutOut(before[i], r.find(before[i]))
		}
		var changed []*string
		for i, s := range texts {
			*s = personal(r.Known(*s))
			if *s != before[i] {
				changed = append(changed, s)
			}
		}
		texts = changed
	}
}

// Known removes only the remembered secrets and home directories from s.
func (r *Redactor) Known(s string) string {
	if r.secrets != nil {
		s = cutOut(s, r.secrets.find(s))
	}
	return withoutThese(s, r.homes)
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

type pattern = func() *text.Regexp
