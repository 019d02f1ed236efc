package transcript

import (
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// proseLimit is the most bytes of one message that are kept, about 100 pages.
// It is the same however long the session is.
const proseLimit = 256 << 10

// prose returns all that is kept of something said: without encoded data, what
// we injected, and the secrets that could not be recognised once it is cut.
func (b *Builder) prose(raw string) string {
	raw = withoutData(text.Plain(raw))
	b.secrets.LearnPrivate(raw)
	return shortened(withoutBlocks(redact.Private(raw)))
}

// shortened keeps the start and the end of an overlong text, and says what lay between.
func shortened(s string) string {
	if len(s) <= proseLimit {
		return s
	}
	// Words are kept whole, as half a key matches no rule.
	breaks := func(r rune) bool { return r <= ' ' || r > '~' && r != '\uFFFD' }
	head, tail := s[:proseLimit*3/4], s[len(s)-proseLimit/4:]
	head = head[:max(0, strings.LastIndexFunc(head, breaks))]
	tail = strings.TrimLeftFunc(tail, func(r rune) bool { return !breaks(r) })
	return fmt.Sprintf("%s\n[… %d bytes cut …]\n%s", head, len(s)-len(head)-len(tail), strings.TrimSpace(tail))
}

// dataMark stands where encoded data was.
const dataMark = "[DATA]"

// withoutData replaces each long run of base64 or hex, on one line or wrapped.
func withoutData(s string) string {
	const shortest = 512
	var kept strings.Builder
	done := 0
	for start := 0; start+shortest <= len(s); {
		if space := strings.LastIndexByte(s[start:start+shortest], ' '); space >= 0 { // no run holds one
			start += space + 1
			continue
		}
		length := dataLength(s[start:])
		if length >= shortest {
			kept.WriteString(s[done:start])
			kept.WriteString(dataMark)
			done = start + length
		}
		start += length + 1
	}
	if done == 0 {
		return s
	}
	return kept.String() + s[done:]
}

var encoding = func() (member [256]bool) {
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=_-" {
		member[c] = true
	}
	return member
}()

// dataLength returns how much of the start of s may be encoded data.
func dataLength(s string) int {
	const narrowest = 60 // of wrapped lines
	lineStart := 0
	for i := range len(s) {
		switch {
		case encoding[s[i]]:
		case s[i] == '\n' && i-lineStart >= narrowest:
			lineStart = i + 1
		case s[i] == ' ' && lineStart > 0: // this line is text again
			return lineStart - 1
		default:
			return i
		}
	}
	return len(s)
}
