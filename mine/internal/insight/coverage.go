package insight

import (
	"iter"
	"slices"
	"strconv"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Coverage says of each event of a session whether a model has read it.
type Coverage []bool

// marks returns the name of each event in a [format.Span].
func marks(s *transcript.Session) []string {
	names := make([]string, len(s.Events))
	counts := map[string]int{}
	for i := range s.Events {
		// An id is the log's own text, so it may be anything.
		id := s.Events[i].At
		counts[id]++
		if counts[id] > 1 {
			id += "#" + strconv.Itoa(counts[id])
		}
		names[i] = id
	}
	return names
}

// stored returns the form in which a mark is kept: itself, or else its hash.
func stored(s *transcript.Session, mark string) string {
	if tidy(s, mark, maxQuote) != mark {
		return string(format.KeyID(mark))
	}
	return mark
}

// Covered reads a record's spans. One whose start is no longer in the log is
// taken from the log's start.
func Covered(s *transcript.Session, spans []format.Span) Coverage {
	read := make(Coverage, len(s.Events))
	names := marks(s)
	find := func(mark string) int {
		if i := slices.Index(names, mark); i >= 0 {
			return i
		}
		return slices.IndexFunc(names, func(name string) bool { return string(format.KeyID(name)) == mark })
	}
	for _, span := range spans {
		read.add(max(0, find(span.From)), find(span.To)+1)
	}
	return read
}

func (c Coverage) add(from, to int) {
	for i := from; i < to; i++ {
		c[i] = true
	}
}

// Spans returns the coverage as a record keeps it.
func (c Coverage) Spans(s *transcript.Session) (spans []format.Span) {
	names := marks(s)
	for from, to := range runs(len(c), func(i int) bool { return c[i] }) {
		spans = append(spans, format.Span{From: stored(s, names[from]), To: stored(s, names[to-1])})
	}
	return spans
}

// gaps yields the bounds of each run of events that are wanted and unread.
func (c Coverage) gaps(s *transcript.Session, wanted func(*transcript.Event) bool) iter.Seq2[int, int] {
	return runs(len(c), func(i int) bool { return !c[i] && wanted(&s.Events[i]) })
}

func runs(n int, in func(i int) bool) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < n; from++ {
			to := from
			for to < n && in(to) {
				to++
			}
			if to > from && !yield(from, to) {
				return
			}
			from = to
		}
	}
}
