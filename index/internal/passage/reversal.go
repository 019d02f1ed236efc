package passage

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// Reversal returns a passage around the last sentence which says that the subject
// of the question was taken out, put back or got wrong, in a clause that holds at
// least so much of the question. If acted is set, an order to take it out counts too.
func (r *Reading) Reversal(limit int, least float64, acted bool) Passage {
	for i, s := range slices.Backward(r.sentences) {
		if s.match >= least && r.reverses(&s, least, acted) {
			return r.newChoice(limit, func(message int) bool { return message == s.message }).around(i)
		}
	}
	return Passage{}
}

// reverses goes by what was said at first hand, and not only planned or reported.
func (r *Reading) reverses(s *sentence, least float64, acted bool) bool {
	m := r.messages[s.message]
	orders := m.Role == archive.Prompt || m.Role == archive.Commit
	firstHand := orders || ownWords(m)
	if !firstHand || s.code || strings.HasSuffix(s.text, "?") && !acted {
		return false
	}
	wanted := cue.Reverses
	if orders && acted {
		wanted |= cue.Undoes
	}
	if cue.Of(s.text).Has(cue.Retracts) {
		return s.match >= max(least, 0.75)
	}
	return slices.ContainsFunc(clauseEnd().Split(s.text, -1), func(clause string) bool {
		return cue.Affirms(clause, wanted) && r.namesSubject(clause, least)
	})
}

var clauseEnd = text.Pattern(`[,;:—(，；]| - |\b(?:and|but|because|since|so|as|that|which|where|in favou?r of|with|und|weil|aber)\b`)

// namesSubject reports whether a clause holds so much of the question, and little
// else: to remove one thing from a feature is not to remove the feature.
func (r *Reading) namesSubject(clause string, least float64) bool {
	credits := r.question.Credits(clause)
	named := 0
	for _, credit := range credits {
		if credit > 0.8 {
			named++
		}
	}
	others := len(words.Of(clause)) - named - 1 // one is the cue
	return r.share(credits) >= least && named >= min(2, len(credits)) && others <= named
}

// ownWords reports whether the main agent said a message to the person.
func ownWords(m archive.Message) bool {
	return !m.Subagent && (m.Role == archive.Answer || m.Role == archive.Remark)
}

// opening returns the cues of a message's start, where a change of mind is announced.
func opening(m archive.Message) cue.Cue {
	const length = 200
	return cue.Of(text.Clip(m.Text, length))
}

// Corrects reports whether an exchange puts the one before it right: the person
// objects, and the agent takes something back.
func Corrects(messages []archive.Message) bool {
	if len(messages) == 0 || !opening(messages[0]).Has(cue.Objects) {
		return false
	}
	return slices.ContainsFunc(messages[1:], func(m archive.Message) bool { return ownWords(m) && opening(m).Has(cue.Retracts|cue.Reverses) })
}
