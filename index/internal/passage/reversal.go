package passage

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// Subject is what an earlier exchange was about.
type Subject struct {
	Least float64         // the share of the question that names it
	Terms map[string]bool // of the words by which it may be named
}

// Reversal returns a passage around the last sentence which says that a subject was
// taken out, put back or got wrong. If the turn acted, an order to take it out counts too.
func (r *Reading) Reversal(limit int, subject Subject, acted bool) Passage {
	anchor, unnamed, other := -1, -1, false
	for i := range r.sentences {
		switch r.undoes(&r.sentences[i], subject, acted) {
		case theSubject:
			anchor = i
		case somethingUnnamed:
			unnamed = i
		case somethingElse:
			other = true
		}
	}
	// "The banner confuses people. Delete it."
	refersBack := !other && acted && r.Request >= subject.Least
	if anchor < 0 && refersBack {
		anchor = unnamed
	}
	if anchor < 0 {
		return Passage{}
	}
	return r.newChoice(limit, func(message int) bool { return message == r.sentences[anchor].message }).around(anchor)
}

// An object is what a sentence undoes.
type object int

const (
	nothing object = iota
	somethingUnnamed
	somethingElse
	theSubject
)

var (
	clauseEnd = text.Pattern(`[,;:—(，；。]| - |\b(?:and|but|because|since|so|as|that|which|where|with|und|weil|aber)\b`)
	nameEnd   = text.Pattern(`(?:^| )(?:from|in|on|at|to|for|by|after|again|any ?more|altogether|completely|entirely|out|off|von|vom|aus|wieder|из|с|со)(?:$|[ .])`)
)

// undoes goes by what was said at first hand, and not only planned or reported.
func (r *Reading) undoes(s *sentence, subject Subject, acted bool) (undone object) {
	m := r.messages[s.message]
	orders := m.Role == archive.Prompt || m.Role == archive.Commit
	firstHand := (orders || ownWords(m)) && !s.code
	if !firstHand || s.near < subject.Least/2 {
		return nothing
	}
	const plainly = 0.75
	cues := cue.Of(s.text)
	if cues.Has(cue.Retracts) && s.near >= max(subject.Least, plainly) {
		return theSubject
	}
	if !cues.Has(cue.Reverses | cue.Undoes) {
		return nothing
	}
	for _, clause := range clauseEnd().Split(s.text, -1) {
		before, after, found := cue.Cut(clause, cue.Reverses, cue.Denies|cue.Supposes)
		if !found && orders && acted {
			before, after, found = cue.Cut(clause, cue.Undoes, cue.Denies)
		}
		if found {
			undone = max(undone, r.objectOf(clause, before, after, subject))
		}
	}
	return undone
}

// objectOf tells what stands after a verb, or else before it. It is the subject
// only if it has no other word: to remove a banner's border is not to remove the banner.
func (r *Reading) objectOf(clause, before, after string, subject Subject) object {
	name := words.Of(nameEnd().Split(after, 2)[0])
	if len(name) == 0 {
		name = words.Of(nameEnd().Split(before, 2)[0])
	}
	foreign := func(w words.Word) bool {
		return !subject.Terms[w.Key()] && slices.ContainsFunc(w.Parts, func(part string) bool { return !subject.Terms[part] })
	}
	switch {
	case len(name) == 0:
		return somethingUnnamed
	case slices.ContainsFunc(name, foreign) || r.share(r.question.Credits(clause)) < subject.Least:
		return somethingElse
	case len(name) == 1 && len(r.weights) > 1 && name[0].Plain(): // one word of several may well be another thing's name
		return somethingUnnamed
	}
	return theSubject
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

// Corrects reports whether an exchange puts the one before it right: the agent
// takes its words back; or the person objects, and the agent undoes its work or explains anew.
func Corrects(messages []archive.Message) bool {
	objects := len(messages) > 0 && opening(messages[0]).Has(cue.Objects)
	return slices.ContainsFunc(messages, func(m archive.Message) bool {
		if !ownWords(m) {
			return false
		}
		cues := opening(m)
		explainsAnew := cues.Has(cue.Concedes) && cues.Has(cue.Explains)
		givesWay := cues.Has(cue.Reverses) || explainsAnew
		return cues.Has(cue.Retracts) || objects && givesWay
	})
}
