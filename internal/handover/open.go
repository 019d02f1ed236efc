package handover

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
)

// A LooseEnd is one thing that a conversation left open.
type LooseEnd struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text"` // words of the conversation, a command with its error, or files
}

// Kind says in what way something is open.
type Kind string

// The kinds.
const (
	Unanswered  Kind = "unanswered"  // the last request was interrupted, or got no answer
	Failed      Kind = "failed"      // the last check
	Next        Kind = "next"        // what the agent said is still to do
	Question    Kind = "question"    // what the agent asked at the end
	Caveat      Kind = "caveat"      // what it said it did not do, or could not verify
	Offer       Kind = "offer"       // what more it offered to do
	Uncommitted Kind = "uncommitted" // edited files that still differ from the last commit
)

func (e LooseEnd) String() string { return string(e.Kind) + ": " + e.Text }

// looseEnds returns what the conversation itself shows to be open, the weightiest first.
func looseEnds(c *archive.Conversation) (ends []LooseEnd) {
	if len(c.Turns) == 0 {
		return nil
	}
	add := func(kind Kind, said string) {
		if said != "" {
			ends = append(ends, LooseEnd{kind, said})
		}
	}
	last := &c.Turns[len(c.Turns)-1]
	answer, request := ending(last)
	// Mining at a commit finds the turn without the answer that follows.
	delivered := commits(last) && chore(request)
	if !delivered {
		add(Unanswered, request)
	}
	add(Failed, failedCheck(c, request != ""))
	closing := closingOf(answer)
	for _, kind := range []Kind{Next, Question, Caveat, Offer} {
		add(kind, closing[kind])
	}
	return ends
}

// ending returns the answer on which a turn ends, or else the request that is left without one.
func ending(turn *archive.Turn) (answer, request string) {
	for _, m := range slices.Backward(turn.Messages) {
		switch {
		case m.Subagent:
		case m.Role == archive.Answer && request == "":
			return m.Text, ""
		case m.Role == archive.Answer:
			return "", request
		case m.Role == archive.Prompt || m.Role == archive.Plan || m.Role == archive.Brief:
			request = Request(m.Text)
		}
	}
	return "", request
}

// closingOf returns, by kind, the sentence of a last answer that leaves something open.
func closingOf(answer string) map[Kind]string {
	const last = 2 // a question further up was rhetorical, or one of a list
	found := map[Kind]string{}
	all := sentencesOf(answer)
	for i, s := range all {
		cues, closes := cue.Of(s.text), i >= len(all)-last
		_, _, defers := cue.Cut(s.text, cue.Defers, cue.Denies) // "Nothing remains to be done."
		var kind Kind
		switch {
		case cues.Has(cue.Offers) && closes && s.asks():
			kind = Offer
		case cues.Has(cue.Offers):
		case s.asks() && closes:
			kind = Question
		case defers, cues.Has(cue.Intends) && i == len(all)-1:
			kind = Next
		case cues.Has(cue.Omits):
			kind = Caveat
		}
		if kind != "" && found[kind] == "" {
			found[kind] = opening(all[i:], 1)
		}
	}
	return found
}
