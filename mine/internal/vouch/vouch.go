// Package vouch holds what an agent asked to have remembered against a session.
// [Judge] finds the evidence, which is never the agent's own say-so, and
// puts it through the gate.
package vouch

import (
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// A Note is an agent's finding, with what it gave as evidence.
type Note struct {
	*format.Finding
	Quote string
	Made  time.Time
}

// A Verdict has evidence for a note, or a reason to withhold it, or neither if the session does not tell.
type Verdict struct {
	Evidence *format.Evidence
	Typed    bool // the evidence is the person's words
	Doubt    gate.Doubt
}

// A hearing is that of one note.
type hearing struct {
	*episode.Timeline
	note    Note
	said    *gate.Statement
	witness *gate.Witness
	call    int // the event that made the note; -1 if the log does not show it
	end     int // what comes from this event on may only echo the note
}

// Judge returns what a session says of a note.
func Judge(t *episode.Timeline, note Note) Verdict {
	h := newHearing(t, note)
	q := h.personsWords()
	if q == nil {
		if doubt := h.provenance(); doubt != "" {
			return Verdict{Doubt: doubt}
		}
		q = h.work()
	}
	if q == nil {
		return Verdict{}
	}
	kind := note.Kind
	if note.Fix != "" { // it stands on having worked, whatever it is called
		kind = format.Pitfall
	}
	if doubt := h.witness.Examine(h.said, kind, q); doubt != "" {
		return Verdict{Doubt: damning(doubt)}
	}
	switch worked, borrowed := h.fixWorked(); {
	case borrowed && q.Role != gate.ByUser:
		return Verdict{Doubt: gate.Hearsay}
	case !worked:
		return Verdict{}
	}
	const longestQuote = 200
	return Verdict{Typed: q.Role == gate.ByUser, Evidence: &format.Evidence{Session: t.Name(), At: t.Clean(t.Events[q.Event].At), Quote: text.Clip(t.Clean(q.Text), longestQuote)}}
}

func newHearing(t *episode.Timeline, note Note) *hearing {
	const nearlyAll, clockSkew = 0.8, time.Minute
	h := &hearing{Timeline: t, note: note, said: gate.NewStatement(note.ID, note.Content), call: -1, end: len(t.Events)}
	// The note is no evidence for itself, so the witness does not see it being made.
	seen := *t.Session
	seen.Events = slices.Clone(t.Events)
	for i := range seen.Events {
		e := &seen.Events[i]
		if e.Time.After(note.Made.Add(clockSkew)) {
			h.end = min(h.end, i)
		}
		asked := e.Remembers()
		if asked == "" {
			continue
		}
		e.Command = ""
		if i < h.end && h.said.Terms.Share(gate.TermsOf(t.Clean(asked))) >= nearlyAll {
			h.call = i
		}
	}
	if h.call >= 0 {
		h.end = h.call
	}
	h.witness = gate.NewWitness(&seen)
	return h
}

// damning returns a doubt if it speaks against the claim, and "" if only against its evidence.
func damning(doubt gate.Doubt) gate.Doubt {
	if doubt == gate.Invented || doubt == gate.Unrelated {
		return ""
	}
	return doubt
}
