package extract

import (
	"hash/fnv"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// How much of each text a Session keeps, in bytes. Once it holds sessionBudget
// in all it keeps briefLimit of each, and from twice that leastLimit, so memory
// grows only slowly with the log.
const (
	messageLimit  = 16 << 10
	commandLimit  = 64 << 10
	outputLimit   = 24 << 10
	editLimit     = 2 << 10
	briefLimit    = 1 << 10
	leastLimit    = 400
	sessionBudget = 32 << 20
)

// keep returns the part of a text that the session holds on to. Secrets that
// span lines go first, as they could not be recognised once cut.
func (s *Session) keep(raw string, limit int) string {
	if s.kept > 2*sessionBudget {
		limit = leastLimit
	} else if s.kept > sessionBudget {
		limit = briefLimit
	}
	kept := text.Ends(redact.Private(text.Plain(raw)), limit)
	s.kept += len(kept)
	return kept
}

// add appends an event and returns its index.
func (s *Session) add(e Event) int {
	s.understood = true
	if e.Kind == Prompt && !e.Relayed {
		s.secrets.Learn(redact.Start(e.Text, messageLimit)) // while it still has its <private> elements
	}
	e.Text = s.keep(e.Text, messageLimit)
	e.Command = s.keep(e.Command, commandLimit)
	e.Old, e.New = s.keep(e.Old, editLimit), s.keep(e.New, editLimit)
	for _, field := range []*string{&e.At, &e.Thread, &e.Tool, &e.Path, &e.Dir} {
		*field = strings.Clone(*field) // a decoded string may pin its whole line
	}
	if e.key != "" {
		e.key += " " + e.At + " " + fingerprint(e.Text, e.Command, e.Path)
	}
	s.Events = append(s.Events, e)
	return len(s.Events) - 1
}

func fingerprint(parts ...string) string {
	hash := fnv.New64a()
	for _, part := range parts {
		_, _ = io.WriteString(hash, part) // a hash accepts every write
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

// output adds to the result of call i. Only commands and failures need theirs.
func (s *Session) output(i int, more string) {
	switch e := &s.Events[i]; {
	case e.Kind == Shell:
		s.kept -= len(e.Output)
		e.Output = s.keep(e.Output+more, outputLimit)
	case e.Status == Failed || e.Status == Refused:
		e.Output = s.keep(more, briefLimit)
	}
}

func (e *Event) exited(code int) {
	e.Status, e.Exit = OK, code
	if code != 0 {
		e.Status = Failed
	}
}

// setOnce fills a field with the first non-empty value offered.
func setOnce(field *string, value string) {
	if *field == "" {
		*field = strings.Clone(value)
	}
}

func parseTime(stamp string) time.Time {
	t, _ := time.Parse(time.RFC3339, stamp) // the zero time stands for none
	return t.UTC()
}

// between returns the text inside the first <tag>…</tag>.
func between(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inside)
}

// withoutTags removes the elements that a harness splices into text.
func withoutTags(s string, tags ...string) string {
	for _, tag := range tags {
		var kept strings.Builder
		for {
			before, rest, found := strings.Cut(s, "<"+tag+">")
			_, after, closed := strings.Cut(rest, "</"+tag+">")
			if !found || !closed && strings.TrimSpace(before) != "" { // a person is talking about the tag
				break
			}
			kept.WriteString(before)
			s = after
		}
		s = kept.String() + s
	}
	return s
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// numberAfter returns the integer that follows label at the start of line.
func numberAfter(line, label string) (int, bool) {
	rest, ok := strings.CutPrefix(line, label)
	n, err := strconv.Atoi(strings.TrimSpace(rest))
	return n, ok && err == nil
}
