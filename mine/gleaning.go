package mine

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/habit"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
	"github.com/git-knowledge/git-knowledge/mine/internal/rules"
)

// A gleaning is what a session gives beside its conversation, whatever the ref holds.
type gleaning struct {
	Record     *format.Session
	Candidates []rules.Candidate
	Memory     []notebook.Write
	Habits     habit.Session
	Outcomes   rules.Outcomes
	Touches    []touch
}

// mineSession mines a session or, after the gleaning of those before, a stretch of one. It
// is given its turns from [transcript.Conversations], and changes nothing of that gleaning.
func (r *run) mineSession(s *transcript.Session, turns []archive.Turn, earlier gleaning) *mined {
	timeline, own := episode.Read(s), s.Own()
	m := &mined{verdicts: judge(timeline, r.notes)}
	m.Record = own.BareRecord(earlier.Record)
	if r.slices {
		own.AddExcerpts(m.Record)
	}
	m.Candidates = rules.Observe(timeline, earlier.Candidates...)
	m.Memory = slices.Concat(earlier.Memory, memoryWrites(s))
	m.Habits = habitsOf(own, earlier.Habits)
	m.Outcomes = earlier.Outcomes.With(timeline)
	m.Touches = slices.Concat(earlier.Touches, touches(own))
	timeline.AddTo(turns)
	m.turns = slices.DeleteFunc(turns, func(t archive.Turn) bool { return t.Number == 0 }) // those are context
	return m
}
