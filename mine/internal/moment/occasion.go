package moment

import (
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
)

// An occasion is what the person's words answer.
type occasion struct {
	subject  func() string // a stopped command or the agent's question, as it reads after "About "; few rules need it
	command  string        // the one that was stopped, if any
	corrects bool          // they turned a call down, broke in, or began by objecting
}

// occasion returns what the prompt at a position answers, as far as that is plain.
func (f *finder) occasion(position int) occasion {
	const room = 120
	event := f.messages[position].event
	o := occasion{subject: func() string { return f.askedBefore(position) }}
	for i := event; i >= max(0, event-2); i-- {
		e := &f.Events[i]
		o.corrects = o.corrects || e.Kind == transcript.Interrupt || e.Status == transcript.Refused
		if target := e.Command + e.Path; e.Status == transcript.Refused && target != "" {
			o.command = e.Command
			o.subject = func() string { return text.Code(text.Clip(text.FirstLine(condense.Clean(f.Session, target)), room)) }
			return o
		}
	}
	return o
}

// askedBefore returns the question with which the agent ended before the prompt at a position, or "".
func (f *finder) askedBefore(position int) (subject string) {
	if position == 0 || f.messages[position-1].Role != archive.Answer {
		return ""
	}
	if said := strings.TrimSpace(f.messages[position-1].Text); strings.HasSuffix(said, "?") || strings.HasSuffix(said, "？") {
		said = condense.Clean(f.Session, said)
		for _, s := range (block{text: said[strings.LastIndex(said, "\n")+1:]}).sentences() {
			subject = question(s.text) // that of the last stays
		}
	}
	return subject
}

// question returns the agent's question as a subject, or "" if it is too long to be one.
func question(asked string) string {
	const longest = 140
	if utf8.RuneCountInString(asked) > longest {
		return ""
	}
	return "“" + asked + "”"
}

// rulesInAnswers reads what the person typed in answer to the agent's questions.
func (f *finder) rulesInAnswers(m message) (found []Moment) {
	for pair := range strings.SplitSeq("\n\n"+m.Text, "\n\nQ: ") {
		asked, answer, _ := strings.Cut(pair, "\nA: ")
		if strings.HasSuffix(answer, ")") { // the agent's own description of an option
			answer, _, _ = strings.Cut(answer, " (")
		}
		found = append(found, f.rulesIn(m, answer, occasion{subject: func() string { return question(text.OneLine(asked)) }})...)
	}
	return found
}
