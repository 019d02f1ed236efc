package excerpt

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
	"github.com/git-knowledge/git-knowledge/mine/internal/moment"
)

// A weight is what any of some cues adds to a paragraph's worth.
type weight struct {
	cues  cue.Cue
	worth float64
}

func (p paragraph) weigh(weights []weight) (worth float64) {
	for _, w := range weights {
		if p.cues.Has(w.cues) {
			worth += w.worth
		}
	}
	return worth
}

// key is the same for a paragraph that is said again, as a plan is in the session that carries it out.
func (p paragraph) key() string { return strings.ToLower(p.text) }

var promptWeights = []weight{
	{cue.Lasts | cue.Always | cue.Directs | cue.Habit, 3},
	{cue.Objects | cue.Forbids | cue.Undoes, 1.5},
	{cue.Binds | cue.Everywhere, 1.5},
	{cue.Chooses | cue.Insists, 1},
	{cue.Reasons | cue.Explains, 0.5},
	{cue.Behaves | cue.Limits | cue.Ruins | cue.Denies, 0.5},
}

// addPrompts takes what the person typed. It is short, and in any language the
// likeliest place for a rule, so it needs no cue unless it looks pasted.
func (x *Excerpt) addPrompts(talk []*message) {
	const typed, pasted = 3.5, 0.5
	const longestTyped, fewestWords = 1200, 4
	for i, m := range talk {
		if x.opening == nil && !m.byAgent() && m.Role != archive.Commit {
			x.opening = m.paragraphs[0].line
		}
		if m.Role != archive.Prompt && m.Role != archive.Choice {
			continue
		}
		var reaction float64
		var reply *line
		if i+1 < len(talk) && talk[i+1].byAgent() && talk[i+1].paragraphs[0].cues.Has(cue.Concedes|cue.Retracts) {
			reaction, reply = 2, talk[i+1].paragraphs[0].line
		}
		if x.stops(m.Index) {
			reaction++
		}
		if x.isNoted(m.Index) {
			reaction++
		}
		for n, p := range m.paragraphs {
			worth := pasted + p.weigh(promptWeights)
			if len(m.Said) <= longestTyped || n == 0 && !title().MatchString(p.text) {
				worth += typed - pasted + reaction
			}
			if len(words.Of(p.text)) < fewestWords {
				worth -= 2
			}
			if strings.HasSuffix(p.text, "?") { // a question seldom lays anything down
				worth -= 0.75
			}
			var before *line
			if i > 0 && talk[i-1].byAgent() && p.cues.Has(cue.Objects) {
				before = talk[i-1].paragraphs[0].line
			}
			x.add(p.key(), worth, before, p.line, reply)
		}
	}
}

// stops reports whether a prompt cut the agent short, or turned a call down.
func (x *Excerpt) stops(event int) bool {
	return slices.ContainsFunc(x.session.Events[max(0, event-1):event+1], func(e transcript.Event) bool {
		return e.Kind == transcript.Interrupt || e.Status == transcript.Refused
	})
}

// isNoted reports whether the agent wrote to its memory before the next prompt.
// What it wrote is private, and is not shown.
func (x *Excerpt) isNoted(event int) bool {
	turn := x.session.Events[event+1:]
	if next := slices.IndexFunc(turn, func(e transcript.Event) bool { return e.Kind == transcript.Prompt }); next >= 0 {
		turn = turn[:next]
	}
	return slices.ContainsFunc(turn, func(e transcript.Event) bool {
		return e.Remembers() != "" || e.Kind == transcript.Edit && strings.Contains(e.Path, "/memory/")
	})
}

var proseWeights = []weight{
	{cue.Diagnoses | cue.Retracts, 2},
	{cue.Insists, 2},
	{cue.Behaves, 1.5},
	{cue.Ruins, 1.25},
	{cue.Reasons | cue.Explains, 1},
	{cue.Limits | cue.Refuses, 1},
	{cue.Chooses | cue.Reverses, 0.75},
	{cue.Excuses, 0.75},
	{cue.Outside, 0.5},
	{cue.Fails, 0.5},
	{cue.Hedges, -0.5},
	{cue.Narrates, -0.5},
	{cue.Checks, -0.5},
	{cue.Offers, -1},
}

// addParagraphs takes the causes and reasons in answers, remarks, plans and commit messages.
func (x *Excerpt) addParagraphs(talk []*message) {
	const byRule = 2
	found := moment.Find(x.session)
	named := mentionsIn(talk)
	for _, m := range talk {
		if m.Role == archive.Prompt || m.Role == archive.Choice {
			continue
		}
		var ruled []*line
		for _, f := range found {
			if f.Event == m.Index {
				ruled = append(ruled, m.holding(f.Quote))
			}
		}
		for n, p := range m.paragraphs {
			worth := p.weigh(proseWeights)
			if slices.Contains(ruled, p.line) {
				worth += byRule
			}
			if cue.OfLesson(p.heading).Has(cue.Introduces | cue.Diagnoses) {
				worth++
			}
			var subject, remedy *line
			switch m.Role {
			case archive.Commit: // it was acted on, and its first line says how
				worth++
				subject = m.paragraphs[0].line
			case archive.Remark:
				worth += 0.5
			}
			if n+1 < len(m.paragraphs) && cure().MatchString(m.paragraphs[n+1].heading+" "+m.paragraphs[n+1].text) {
				remedy = m.paragraphs[n+1].line
			}
			x.add(p.key(), worth, subject, p.line, remedy, named.lastWord(p))
		}
	}
}

var cure = text.Pattern(`(?i)^\W*(?:the )?(?:fix|solution|workaround)\b`)
