// Package excerpt picks the moments of a session that a model is to read first:
// what the person said, each distinct error with what followed, and the
// paragraphs that give a cause or a reason. Unlike package moment it would rather
// show too much than miss a lesson, as the model does the judging.
// [New] finds a session's moments, and [Choose] keeps the best of several sessions.
package excerpt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
)

// An Excerpt holds the moments of some of a session's events, redacted.
type Excerpt struct {
	session *transcript.Session
	open    func(event int) bool
	opening *line // the first request, which says what the work was
	moments []*candidate
	chosen  []*line
}

// A candidate is a moment, with enough around it to be understood.
type candidate struct {
	key   string // two with one key say the same
	worth float64
	lines []*line
}

// A line is shown once, however many moments have it.
type line struct {
	entry *condense.Entry // that it was taken from
	place int             // among the lines of its event
	label string
	text  string
}

func (l *line) tokens() int { return model.Tokens(l.label + l.text + " \n") }

// History says how many sessions have met a failure that goes by one of some
// claims, and in how many of those a model has read of it.
type History func(claims []format.ID) (met, read int)

// New returns the excerpt of the events that are open to the model. Nothing is chosen yet.
func New(s *transcript.Session, open func(event int) bool, history History) *Excerpt {
	x := &Excerpt{session: s, open: open}
	talk := x.messages()
	x.addPrompts(talk)
	x.addParagraphs(talk)
	x.addFailures(talk, history)
	return x
}

// leastWorth is that of a moment which is not left to the reading of the whole session.
const leastWorth = 2.5

func (x *Excerpt) add(key string, worth float64, lines ...*line) {
	lines = slices.DeleteFunc(lines, func(l *line) bool { return l == nil || !x.open(l.entry.Index) })
	if worth >= leastWorth && len(lines) > 0 {
		x.moments = append(x.moments, &candidate{key, worth, lines})
	}
}

// Choose keeps, in at most so many tokens, the best moments of the excerpts
// together. Of two that are as good, or say the same, the earlier excerpt's is taken.
func Choose(excerpts []*Excerpt, tokens int) {
	type owned struct {
		*candidate
		of *Excerpt
	}
	var all []owned
	for _, x := range excerpts {
		x.chosen = nil
		for _, m := range slices.Backward(x.moments) { // the last word on a matter is the likeliest to hold
			all = append(all, owned{m, x})
		}
	}
	slices.SortStableFunc(all, func(a, b owned) int { return cmp.Compare(b.worth, a.worth) })
	const heading = 40 // tokens around each excerpt
	said := map[string]bool{}
	taken := map[*line]bool{}
	for _, m := range all {
		if said[m.key] {
			continue
		}
		var more []*line
		cost := 0
		if len(m.of.chosen) == 0 {
			cost = heading
		}
		for _, l := range append([]*line{m.of.opening}, m.lines...) {
			if l != nil && !taken[l] && !slices.Contains(more, l) {
				more = append(more, l)
				cost += l.tokens()
			}
		}
		if cost > tokens {
			continue
		}
		tokens -= cost
		said[m.key] = true
		for _, l := range more {
			taken[l] = true
		}
		m.of.chosen = append(m.of.chosen, more...)
	}
	for _, x := range excerpts {
		slices.SortStableFunc(x.chosen, func(a, b *line) int { return cmp.Or(a.entry.Index-b.entry.Index, a.place-b.place) })
	}
}

// Entries returns the whole texts from which the chosen lines were taken.
func (x *Excerpt) Entries() (entries []condense.Entry) {
	for i, l := range x.chosen {
		if i == 0 || x.chosen[i-1].entry != l.entry {
			entries = append(entries, *l.entry)
		}
	}
	return entries
}

// String returns the chosen lines in their order. Each starts with a label or an
// indent of ours, so nothing in an output can pass for the user's words.
func (x *Excerpt) String() string {
	var rows []string
	for i, l := range x.chosen {
		label := l.label
		if i > 0 && x.chosen[i-1].entry == l.entry && x.chosen[i-1].label == label && !strings.HasPrefix(label, " ") {
			label = " "
		}
		rows = append(rows, label+" "+l.text)
	}
	return condense.Escape(strings.Join(rows, "\n"))
}
