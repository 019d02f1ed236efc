package moment

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// commitType is the label of a conventional commit.
var commitType = text.Pattern(`^[a-z]+(?:\([^)]*\))?!?: +`)

// lessonsInCommit returns the lessons in a commit's message.
func (f *finder) lessonsInCommit(m message) (found []Moment) {
	first, body, _ := strings.Cut(strings.TrimSpace(m.Text), "\n")
	subject := newSentence(commitType().ReplaceAllString(first, ""))
	blocks := blocksOf(body, true)
	if decision, ok := decisionIn(subject, blocks); ok {
		found, blocks = append(found, decision), blocks[min(1, len(blocks)):]
	}
	for _, b := range blocks {
		if moment, ok := f.best(m, b.sentences()); ok {
			found = append(found, moment)
		}
	}
	return found
}

// decisionIn returns the decision of a commit whose subject rules a way out, and that says what harm that way did.
// It is firm if that way would do so again, or if something was turned off, which the next person may take for an oversight.
func decisionIn(subject sentence, blocks []block) (Moment, bool) {
	if !subject.has(cue.Chooses) || subject.has(cue.Passing|cue.Checks) {
		return Moment{}, false
	}
	p := passage{subject}
	m := Moment{Kind: Decision, Claim: subject.text, Quote: subject.raw, Sure: true}
	_, grounds := subject.reasoning()
	reasoned, firm := grounds.Has(cue.Ruins), surprises(grounds) || cue.Of(subject.bare).Has(cue.Undoes) && grounds.Has(cue.Ruins)
	if len(blocks) > 0 && !blocks[0].item {
		for _, s := range blocks[0].sentences() {
			if !s.lasts() || utf8.RuneCountInString(append(slices.Clone(p), s).String()) > format.MaxContent {
				break
			}
			if s.has(cue.Changes) && reasoned {
				break // the rest is a changelog
			}
			p = append(p, s)
			reasoned = reasoned || s.has(cue.Ruins|cue.Behaves) && !s.has(cue.Changes)
			firm = firm || surprises(s.cues) && !s.has(cue.Changes)
		}
	}
	m.Text, m.Slight, m.Weight = p.String(), !firm, weigh(7, firm)
	return m, reasoned
}
