package vouch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
	"github.com/git-knowledge/git-knowledge/mine/internal/moment"
)

// The shares of a note's words that a text must hold to bear on it, for the note to reword it, and to say the same.
const bearsOn, rewords, saysIt = 0.3, 0.5, 0.7

// quoteIn returns a quote as some text of an event has it, or nil.
func (h *hearing) quoteIn(event int, role gate.Role, within, quote string) *gate.Quote {
	within = h.Relative(within)
	start, end, found := gate.Find(within, h.Relative(quote))
	if !found {
		return nil
	}
	// Whole lines, as a secret is told by what stands around it.
	before := within[:start]
	rest, _, _ := strings.Cut(within[end:], "\n")
	lines := within[strings.LastIndexByte(before, '\n')+1:end] + rest
	return &gate.Quote{Text: strings.TrimSpace(lines), Event: event, Role: role, Within: within}
}

// personsWords returns the latest place where the person typed what the note says.
func (h *hearing) personsWords() *gate.Quote {
	for i, e := range slices.Backward(h.Events[:h.end]) {
		if e.Kind != transcript.Prompt || e.Relayed {
			continue
		}
		for _, paragraph := range moment.Typed(e.Text) {
			for sentence := range text.Sentences(h.Clean(paragraph)) {
				theirs := gate.NewStatement("", strings.TrimSpace(sentence))
				_, _, holdsQuote := gate.Find(theirs.Content, h.note.Quote)
				_, _, inQuote := gate.Find(h.note.Quote, theirs.Content)
				share := h.said.Terms.Share(theirs.Terms)
				states := share >= saysIt || (holdsQuote || inQuote) && share >= rewords
				asks := strings.HasSuffix(theirs.Content, "?")
				if states && !asks && !h.said.Opposes(theirs) {
					return &gate.Quote{Text: theirs.Content, Event: i, Role: gate.ByUser, Within: e.Text}
				}
			}
		}
	}
	return nil
}

// work returns the place in the agent's own work that bears the note out: its
// quote, or else the error that it answers, or else its fix being run.
func (h *hearing) work() *gate.Quote {
	if h.note.Kind == format.Convention && h.note.Fix == "" { // only a person lays one down
		return nil
	}
	return cmp.Or(h.inWork(h.note.Quote), h.inWork(h.note.Trigger), h.inWork(h.note.Fix))
}

func (h *hearing) inWork(quote string) *gate.Quote {
	for _, s := range slices.Backward(h.steps()) {
		var q *gate.Quote
		switch {
		case s.Edits():
			q = h.quoteIn(s.Position(), gate.ByAction, s.New, quote)
		case s.Run != nil && !onlyReads(s.Event):
			q = h.quoteIn(s.Position(), gate.ByOutput, s.Output, quote)
			if q == nil && s.Passed() && s.Run.Works() {
				q = h.quoteIn(s.Position(), gate.ByAction, s.Command, quote)
			}
		}
		if q == nil {
			continue
		}
		q.Within = h.Relative(s.Command+"\n") + q.Within
		if h.said.Terms.Share(gate.TermsOf(q.Within+"\n"+h.note.Fix)) >= bearsOn {
			return q
		}
	}
	return nil
}

// steps returns those that came before the note.
func (h *hearing) steps() []*episode.Step {
	if n := slices.IndexFunc(h.Steps, func(s *episode.Step) bool { return s.Position() >= h.end }); n >= 0 {
		return h.Steps[:n]
	}
	return h.Steps
}

// fixWorked reports whether each command of the note's fix ran and passed. With a
// trigger, they must lie between the last time that error was met and the same
// work passing. borrowed is set if the fix may have been read on a page.
func (h *hearing) fixWorked() (worked, borrowed bool) {
	if h.note.Fix == "" {
		return true, false
	}
	if h.note.Trigger == "" {
		return h.ranIn(h.steps(), "")
	}
	met := func(s *episode.Step) bool { return h.quoteIn(0, gate.ByOutput, s.Output, h.note.Trigger) != nil }
	for _, e := range slices.Backward(h.Episodes) {
		if e.Pass == nil || e.Pass.Position() >= h.end || !met(e.Step) {
			continue
		}
		since := h.Steps[:slices.Index(h.Steps, e.Pass)+1]
		for n, s := range slices.Backward(since) {
			if met(s) {
				since = since[n+1:]
				break
			}
		}
		if worked, borrowed = h.ranIn(since, e.Output); worked {
			return e.Harm == "", borrowed || e.Ending == archive.Borrowed
		}
	}
	return false, false
}

// ranIn is [hearing.fixWorked] for some steps that followed a failure's output.
func (h *hearing) ranIn(steps []*episode.Step, failure string) (ran, borrowed bool) {
	for _, cmd := range shell.Parse(h.Relative(h.note.Fix)) {
		at := slices.IndexFunc(steps, func(s *episode.Step) bool {
			return s.Passed() && h.Clean(wordsOf(s.Run.Command)) == wordsOf(cmd)
		})
		if at < 0 {
			return false, false
		}
		event := steps[at].Position()
		offers := func(e transcript.Event) bool { return gate.Fetches(&e) && strings.Contains(e.Output, wordsOf(cmd)) }
		lookedUp := h.witness.AfterFetch(event) || slices.ContainsFunc(h.Events[:event], offers)
		ran, borrowed = true, borrowed || lookedUp && !strings.Contains(failure, wordsOf(cmd))
	}
	return ran, borrowed
}

func wordsOf(cmd shell.Command) string { return strings.Join(slices.Concat(cmd.Env, cmd.Args), " ") }
