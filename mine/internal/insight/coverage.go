package insight

import (
	"iter"
	"slices"
	"strconv"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Depth says how closely a model has read an event.
type Depth uint8

// The depths.
const (
	Unread  Depth = iota
	Skimmed       // it was read if it was one of the session's moments
	Whole
)

// Coverage gives the depth of each event of a session.
type Coverage []Depth

// Reaches reports whether every event has been read to a depth.
func (c Coverage) Reaches(depth Depth) bool {
	return !slices.ContainsFunc(c, func(d Depth) bool { return d < depth })
}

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
		depth := Whole
		if span.Moments {
			depth = Skimmed
		}
		read.add(max(0, find(span.From)), find(span.To)+1, depth)
	}
	return read
}

func (c Coverage) add(from, to int, depth Depth) {
	for i := from; i < to; i++ {
		c[i] = max(c[i], depth)
	}
}

// Spans returns the coverage as a record keeps it.
func (c Coverage) Spans(s *transcript.Session) (spans []format.Span) {
	names := marks(s)
	for from := 0; from < len(c); {
		to := from + 1
		for to < len(c) && c[to] == c[from] {
			to++
		}
		if c[from] != Unread {
			spans = append(spans, format.Span{From: stored(s, names[from]), To: stored(s, names[to-1]), Moments: c[from] == Skimmed})
		}
		from = to
	}
	return spans
}

// runs yields the bounds of each run of positions that pass a test.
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
