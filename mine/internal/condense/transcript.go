// Package condense writes a session out for a model to read, redacted.
// [New] gives the [Transcript] of some of its events, which can be cut into
// [Transcript.Pieces] or [Transcript.Condensed] to its most telling lines.
package condense

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/model"
)

// Transcript is the text of a run of events: all that was said, and the start of
// each command, edit and output, with the errors in it.
type Transcript struct {
	Session *transcript.Session
	// From and To bound the events that are finished with once this has been
	// read. An event that is cut in two belongs to the later piece.
	From, To int

	entries []Entry // for the events from From on
	lines   []line
}

// Entry holds the whole texts of an event, redacted, for checking quotes.
type Entry struct {
	Index  int          // among the session's events
	Role   archive.Role // of a message, where the event's kind does not tell it
	Said   string       // a message, a command, or the two sides of an edit
	Output string
}

// A line is a line, or one sentence of one.
type line struct {
	event int
	seq   int // among the lines of the transcript before it was condensed
	label string
	text  string
	joins bool // it continues the line before
	heads bool // the event's other lines make no sense without it
	worth float64
}

func (l *line) tokens() int {
	const framing = 2
	return model.Tokens(l.text) + framing
}

// New returns the transcript of s.Events[from:to].
func New(s *transcript.Session, from, to int) *Transcript {
	w := &writer{Transcript: &Transcript{Session: s, From: from, To: to}, seen: map[string]bool{}}
	for i := from; i < to; i++ {
		w.write(i)
	}
	return w.Transcript
}

// Entries returns the events that the transcript shows some of, and those between them.
func (t *Transcript) Entries() []Entry {
	if t.Empty() {
		return nil
	}
	return t.entries[:t.lines[len(t.lines)-1].event-t.From+1]
}

// Empty reports whether there is nothing to read.
func (t *Transcript) Empty() bool { return len(t.lines) == 0 }

// Tokens estimates the size of the text.
func (t *Transcript) Tokens() int { return model.Tokens(t.String()) }

// String returns the text. Each line starts with a label or an indent of ours,
// so nothing in an output can pass for the user's words.
func (t *Transcript) String() string {
	var b strings.Builder
	for i, l := range t.lines {
		var before line
		if i > 0 {
			before = t.lines[i-1]
		}
		switch same := i > 0 && before.event == l.event && before.label == l.label; {
		case same && before.seq+1 != l.seq && l.joins:
			b.WriteString(" … ")
		case same && l.joins:
			b.WriteByte(' ')
		case same && !strings.HasPrefix(l.label, " "):
			b.WriteString("\n  ")
		default:
			b.WriteString("\n" + l.label + " ")
		}
		b.WriteString(l.text)
	}
	return Escape(strings.TrimPrefix(b.String(), "\n"))
}

// Escape keeps a text from opening or closing the tag that a request puts around a transcript.
func Escape(s string) string { return tagEscaper.Replace(s) }

var tagEscaper = strings.NewReplacer("</transcript", "&lt;/transcript", "<transcript", "&lt;transcript")

// Pieces cuts the transcript into pieces of at most so many tokens, before a
// request if one is near. Together they hold every line. A line is never cut, so a
// piece of one line may be larger.
func (t *Transcript) Pieces(tokens int) (pieces []*Transcript) {
	rest := *t
	for {
		var fit, size, request int
		for ; fit < len(rest.lines); fit++ {
			l := &rest.lines[fit]
			size += l.tokens() + model.Tokens(l.label)
			if size > tokens && fit > 0 {
				break
			}
			if l.label == userLabel && l.heads && 3*size > 2*tokens {
				request = fit
			}
		}
		if fit == len(rest.lines) {
			return append(pieces, &rest)
		}
		fit = cmp.Or(request, fit)
		next := rest.lines[fit].event
		piece := rest
		piece.lines = rest.lines[:fit]
		piece.To = next
		pieces = append(pieces, &piece)
		rest.lines = rest.lines[fit:]
		rest.entries = rest.entries[next-rest.From:]
		rest.From = next
	}
}

// Condensed returns the transcript with only the lines worth most, in their
// order, in at most so many tokens.
func (t *Transcript) Condensed(tokens int) *Transcript {
	order := make([]int, len(t.lines))
	heads := map[int]int{}
	for i, l := range t.lines {
		order[i] = i
		if l.heads {
			heads[l.event] = i
		}
	}
	// Among equals, a fixed shuffle spreads the choice over the whole session.
	const golden = 0x9e3779b1
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(t.lines[b].worth, t.lines[a].worth), cmp.Compare(uint32(t.lines[a].event)*golden, uint32(t.lines[b].event)*golden))
	})
	kept := make([]bool, len(t.lines))
	for _, i := range order {
		head, ok := heads[t.lines[i].event]
		if !ok {
			head = i
		}
		cost := 0
		for _, n := range slices.Compact([]int{i, head}) {
			if !kept[n] {
				cost += t.lines[n].tokens()
			}
		}
		if !kept[head] {
			cost += model.Tokens(t.lines[head].label)
		}
		if cost <= tokens {
			kept[i], kept[head] = true, true
			tokens -= cost
		}
	}
	condensed := *t
	condensed.lines = nil
	for i, l := range t.lines {
		if kept[i] {
			condensed.lines = append(condensed.lines, l)
		}
	}
	return &condensed
}
