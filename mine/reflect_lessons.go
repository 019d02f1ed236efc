package mine

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
	"github.com/git-knowledge/git-knowledge/mine/internal/moment"
)

// An Occasion is a sort of telling moment.
type Occasion uint8

// The occasions, the most telling first.
const (
	Corrected Occasion = iota + 1 // the person said how things are done
	Recovered                     // a command that failed was made to work, and not by finishing the work in hand
	Explained                     // the agent gave a cause, or the reason for a choice
)

// A lesson is a telling moment, with the id of the finding that a rule would make of it.
type lesson struct {
	occasion Occasion
	claim    format.ID
}

// lastPrompt returns the index of the event that opens a session's last turn, or -1.
func lastPrompt(s *transcript.Session) int {
	for i := range slices.Backward(s.Events) {
		if e := &s.Events[i]; e.Kind == transcript.Prompt && e.Thread == "" && !e.Aside {
			return i
		}
	}
	return -1
}

// lastLessons returns those of a session's last turn, or none if the agent has remembered something in it.
func lastLessons(s *transcript.Session) (lessons []lesson) {
	const lead = 2 // events before a prompt, which show what it answers
	start := lastPrompt(s)
	turn, withLead := *s, *s
	turn.Events, withLead.Events = s.Events[start:], s.Events[max(0, start-lead):]
	if slices.ContainsFunc(turn.Events, func(e transcript.Event) bool { return e.Afterword || e.Remembers() != "" }) {
		return nil
	}
	start = min(start, lead)
	for _, m := range moment.Find(&withLead) {
		switch {
		case m.Event < start || m.Chore || m.Slight:
		case m.Kind == moment.Rule: // the agent can tell better than we whether it lasts
			lessons = append(lessons, lesson{Corrected, format.ContentID(m.Text)})
		case m.Sure:
			lessons = append(lessons, lesson{Explained, format.ContentID(m.Text)})
		}
	}
	if !slices.ContainsFunc(lessons, func(l lesson) bool { return l.occasion == Corrected }) {
		lessons = append(lessons, rebukes(&withLead, start)...)
	}
	for _, e := range episode.Read(&turn).Episodes {
		if e.Run != nil && (e.Ending == archive.Cured || e.Ending == archive.Permitted || e.Ending == archive.Answered) {
			lessons = append(lessons, lesson{Recovered, e.Key().ID()})
		}
	}
	return lessons
}

// rebukes returns the corrections, from an event on, that rule a way out and
// either object or stopped a command. Other corrections are mostly about one task.
func rebukes(s *transcript.Session, from int) (lessons []lesson) {
	isStopped := func(e transcript.Event) bool { return e.Kind == transcript.Shell && e.Status == transcript.Refused }
	for _, c := range (recollection{Timeline: &episode.Timeline{Session: s}}).corrections() {
		cues := cue.Of(c.Subject)
		stopped := slices.ContainsFunc(s.Events[max(0, c.Position-2):c.Position], isStopped)
		if c.Position >= from && cues.Has(cue.Forbids|cue.Directs) && (cues.Has(cue.Objects) || stopped) {
			lessons = append(lessons, lesson{Corrected, format.ContentID(c.Subject)})
		}
	}
	return lessons
}
