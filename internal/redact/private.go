package redact

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	privateTag = text.Pattern(`(?i)</?private>`)
	keyBlock   = text.Pattern(`(?s)-----BEGIN[ A-Z0-9]*PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END[ A-Z0-9]*-----|\z)`)
	// keyEnd is what remains of a key whose start was cut off.
	keyEnd = text.Pattern(`(?:[A-Za-z0-9+/=]+(?:\s|\\n)+[-+]?)*-----END[ A-Z0-9]*PRIVATE KEY(?: BLOCK)?-----`)
)

// Private removes the secrets that span lines: <private>…</private> and PEM
// private keys, also where s holds only their start or their end. It is cheap
// enough to run on a whole transcript before lines are taken out of it.
func Private(s string) string {
	s = cutOut(s, privateSpans(s))
	if strings.Contains(s, "PRIVATE KEY") {
		s = keyBlock().ReplaceAllLiteralString(s, Mark)
		s = keyEnd().ReplaceAllLiteralString(s, Mark)
	}
	return s
}

// Printed prepares what a program printed. There an unclosed <private> within
// a line stands for something that the program withheld, and hides nothing more.
func Printed(s string) string {
	spans := privateSpans(s)
	if len(spans) == 0 {
		return s
	}
	last := spans[len(spans)-1].start
	if rest := s[last:]; strings.TrimSpace(lineBefore(s, last)) != "" && !strings.Contains(strings.ToLower(rest), "</private>") {
		s = s[:last] + privateTag().ReplaceAllLiteralString(rest, Mark)
	}
	return s
}

// privateSpans returns the outermost <private> elements. One that is never
// closed runs to the end of s, and one that was never opened from its start.
func privateSpans(s string) (spans []span) {
	if !hasPrivateTag(s) {
		return nil
	}
	depth := 0
	for _, tag := range privateTag().FindAllStringIndex(s, -1) {
		switch opens := s[tag[0]+1] != '/'; {
		case depth == 0 && strings.HasSuffix(s[:tag[0]], "`") && prefixIn(s[tag[1]:], "`", ellipsis) != "": // the tag is being talked of
		case opens:
			depth++
			if depth == 1 {
				spans = append(spans, span{tag[0], len(s)})
			}
		case depth == 0:
			spans = []span{{0, tag[1]}}
		default:
			depth--
			if depth == 0 {
				spans[len(spans)-1].end = tag[1]
			}
		}
	}
	return spans
}

func hasPrivateTag(s string) bool {
	const name = "private>"
	for {
		_, rest, found := strings.Cut(s, "<")
		s = strings.TrimPrefix(rest, "/")
		if !found || len(s) < len(name) {
			return false
		}
		if strings.EqualFold(s[:len(name)], name) {
			return true
		}
	}
}

// LearnPrivate remembers what could be repeated from the closed <private>
// elements of s: a lone word, and words that mix letters with digits.
func (r *Redactor) LearnPrivate(s string) {
	for _, at := range privateSpans(s) {
		element := s[at.start:at.end]
		if lower := string(lowerASCII(element)); !strings.HasPrefix(lower, "<private>") || !strings.HasSuffix(lower, "</private>") {
			continue
		}
		words := strings.Fields(privateTag().ReplaceAllString(element, " "))
		for _, word := range words {
			word = strings.Trim(word, "\"'`.,;:()")
			if len(words) == 1 || strings.ContainsAny(word, digits) && strings.ContainsAny(strings.ToUpper(word), capitals) {
				r.remember(word)
			}
		}
	}
}
