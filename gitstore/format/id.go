// Package format defines what is stored on the knowledge ref: findings, session
// records, their ids and their paths. It knows nothing of git. The format is
// described in docs/format.md.
package format

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Version is the format that this build writes, and the newest that it reads.
const Version = 1

// ID identifies a claim, a slice or a session: 16 lower-case hex digits.
type ID string

const idLength = 16

// Valid reports whether id is well formed.
func (id ID) Valid() bool { return len(id) == idLength && isHex(string(id)) }

func isHex(s string) bool {
	return consistsOf(s, func(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c && c <= 'f' })
}

// isPlain reports whether a word has only the letters a to z.
func isPlain(word string) bool {
	return consistsOf(word, func(c byte) bool { return 'a' <= c && c <= 'z' })
}

func consistsOf(s string, allowed func(byte) bool) bool {
	for i := range len(s) {
		if !allowed(s[i]) {
			return false
		}
	}
	return true
}

func hash(fields ...string) ID {
	joined := make([]byte, 0, 128) // on the stack
	for _, field := range fields {
		joined = append(append(joined, field...), 0)
	}
	sum := sha256.Sum256(joined[:len(joined)-1])
	return ID(hex.AppendEncode(joined[:0], sum[:idLength/2]))
}

// KeyID returns the id of the claim that a rule names by key.
func KeyID(key string) ID { return hash("key", key) }

// ContentID returns the id of a claim that has no key.
func ContentID(content string) ID { return hash("content", strings.Join(words(content), " ")) }

// SliceID returns the id of a slice.
func SliceID(kind SliceType, scope Scope, content string) ID {
	return hash("slice", string(kind), string(scope), content)
}

// SessionID returns the id under which a session, named agent/id, is marked as seen.
func SessionID(name string) ID { return hash("session", sessionStem(name)) }

// words splits a statement into its normalised words. Flags keep their case,
// as -c and -C differ.
func words(content string) []string {
	list := strings.Fields(norm.NFKC.String(content))
	for i, word := range list {
		if isPlain(word) {
			continue
		}
		list[i] = trimPunctuation(strings.ReplaceAll(word, "’", "'"))
		if !strings.HasPrefix(list[i], "-") {
			list[i] = strings.ToLower(list[i])
		}
	}
	return slices.DeleteFunc(list, func(word string) bool { return word == "" })
}

// hasWords spares most statements the splitting.
func hasWords(content string) bool {
	return strings.ContainsFunc(content, func(r rune) bool { return 'a' <= r && r <= 'z' }) || len(words(content)) > 0
}

// trimPunctuation keeps the dots that are a path, as in "git add ." and "./...".
func trimPunctuation(word string) string {
	word = strings.TrimLeft(word, "`\"'(“‘")
	bare := strings.TrimRight(word, "`\"')”.,;:!?。")
	tail := word[len(bare):]
	dots := len(tail) - len(strings.TrimLeft(tail, "."))
	alone := bare == "" && dots <= 2
	endsPath := strings.HasSuffix(bare, "/") && dots >= 2
	if alone || endsPath {
		return bare + tail[:min(dots, 3)]
	}
	return bare
}
