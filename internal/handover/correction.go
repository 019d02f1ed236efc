package handover

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// A Prompt is something that the person typed, with what lay around it.
type Prompt struct {
	Position int
	Text     string
	Before   string // the agent's last words
	Stopped  string // the call that the person turned down or interrupted to say it, if any
	After    string // the agent's next words
}

// Correction returns the prompt's words that correct the agent or lay down how it is to work, if any do.
func (p Prompt) Correction() (Lesson, bool) {
	const brief, pasted = 280, 4000 // bytes
	own := ownWords(p.Text)
	all := slices.DeleteFunc(sentencesOf(text.Clip(own, pasted)), func(s sentence) bool { return s.heading })
	var chosen []string
	objects := false
	for i, s := range all {
		cues := cue.Of(s.text)
		// "Still broken" is about one attempt, and is untrue after the next.
		objection := cues.Has(cue.Objects) && !cues.Has(cue.Persists) && i < 2
		lasts := cues.Has(cue.Directs) || cues.Has(cue.Forbids) && !delivers(wordsOf(s.text))
		if s.asks() || !objection && !lasts {
			continue
		}
		objects = objects || i == 0 && !cues.Has(cue.Directs)
		chosen = appendNew(chosen, s.text)
		if objection && i+1 < len(all) { // what is right follows what is wrong
			chosen = appendNew(chosen, all[i+1].text)
		}
	}
	conceded := p.concession() != "" && !cue.Of(own).Has(cue.Persists)
	// A call may also be stopped only to ask something.
	redirects := p.Stopped != "" && slices.ContainsFunc(all, func(s sentence) bool { return !s.asks() && !strings.HasPrefix(s.text, "http") })
	objects = objects || conceded || redirects
	// A brief correction is given whole, as its parts lean on each other.
	if objects && len(own) <= brief {
		chosen = nil
		for _, s := range all {
			chosen = append(chosen, s.text)
		}
	}
	said := ""
	for _, s := range chosen {
		said = join(said, s)
	}
	if said == "" && redirects {
		said = opening(all, longest)
	}
	const shortest = 12 // bytes; less is no rule without what it answered
	if chore(said) || !objects && len(said) < shortest {
		return Lesson{}, false
	}
	line := "The person said: “" + text.Clip(said, brief) + "”"
	if objects {
		line += p.occasion(said)
	}
	return Lesson{p.Position, strings.ToLower(said), line}, true
}

// concession returns the words with which the agent admitted that the prompt corrected it, or "".
func (p Prompt) concession() string {
	all := sentencesOf(text.FirstLine(p.After))
	if p.Before == "" || len(all) == 0 || !cue.Of(all[0].text).Has(cue.Retracts|cue.Concedes) {
		return ""
	}
	return opening(all, longest/3)
}

// occasion returns what a correction answered: the call that was stopped, or
// the agent's sentence that shares most words with it. A question needs its answer instead.
func (p Prompt) occasion(said string) string {
	const room = 140
	if p.Stopped != "" {
		return " (stopping " + text.Code(text.Clip(text.FirstLine(p.Stopped), room)) + ")"
	}
	if conceded := p.concession(); conceded != "" && (sentence{text: said}).asks() {
		return " (you answered “" + text.Clip(conceded, room) + "”)"
	}
	all, terms := sentencesOf(p.Before), words.Set(said)
	best, most := Gist(p.Before), 1
	if len(all) > 0 && all[len(all)-1].asks() {
		best = all[len(all)-1].text
	}
	for _, s := range all {
		shared := 0
		for term := range words.Set(s.text) {
			if terms[term] {
				shared++
			}
		}
		if shared > most && !s.leadsIn() {
			best = s.text
			most = shared
		}
	}
	if hollow(best) {
		return ""
	}
	return " (to your “" + text.Clip(best, room) + "”)"
}

// Corrections returns those of an archived conversation.
func Corrections(c *archive.Conversation) (lessons []Lesson) {
	var said []archive.Message
	for _, turn := range c.Turns {
		said = append(said, turn.Messages...)
	}
	said = slices.DeleteFunc(said, func(m archive.Message) bool {
		return m.Subagent || !slices.Contains([]archive.Role{archive.Prompt, archive.Remark, archive.Answer}, m.Role)
	})
	agentAt := func(i int) string {
		if i < 0 || i == len(said) || said[i].Role == archive.Prompt {
			return ""
		}
		return said[i].Text
	}
	for i, m := range said {
		if m.Role != archive.Prompt {
			continue
		}
		if lesson, ok := (Prompt{Position: i, Text: m.Text, Before: agentAt(i - 1), After: agentAt(i + 1)}).Correction(); ok {
			lessons = append(lessons, lesson)
		}
	}
	return lessons
}
