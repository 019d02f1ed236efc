package transcript

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// planPrefixes open a prompt that hands on an approved plan.
var planPrefixes = []string{PlanPrefix, "PLEASE IMPLEMENT THIS PLAN:"}

// messages returns what was said in the turn, in order. A note that only repeats
// one of the session's prompts is left out; other repeats are not.
func (t *Turn) messages(prompts map[string]bool) (all []archive.Message) {
	for i := range t.Events {
		e := &t.Events[i]
		said := t.saidIn(i)
		for n := range said {
			said[n].Subagent = e.Thread != "" && (e.Kind != Reply || said[n].Role != archive.Report)
		}
		if e.words != nil {
			notes := slices.DeleteFunc(slices.Clone(e.words.notes), func(m archive.Message) bool { return prompts[m.Text] })
			said = slices.Concat(e.words.briefs, said, notes)
		}
		all = append(all, said...)
	}
	for i := range all {
		all[i].Text = strings.TrimSpace(all[i].Text)
	}
	return slices.DeleteFunc(all, func(m archive.Message) bool { return m.Text == "" || m.Text == dataMark && m.Role != archive.Prompt })
}

// prompts returns the texts of the session's prompts.
func (s *Session) prompts() map[string]bool {
	texts := map[string]bool{}
	for i := range s.Events {
		if e := &s.Events[i]; e.Kind == Prompt {
			texts[e.whole()] = true
		}
	}
	return texts
}

func (t *Turn) saidIn(i int) []archive.Message {
	switch e := &t.Events[i]; {
	case e.Kind == Prompt:
		return []archive.Message{e.request()}
	case e.Kind == Reply:
		return []archive.Message{{Role: t.replyRole(i), Text: e.whole()}}
	case e.Talks():
		return e.words.talk.messages()
	case e.Kind == Shell:
		said := []archive.Message{}
		for _, message := range e.commitMessages() {
			said = append(said, archive.Message{Role: archive.Commit, Text: withoutData(message)})
		}
		return append(said, archive.Message{Role: archive.Failure, Text: withoutData(e.failure())})
	}
	return nil
}

func (e *Event) request() archive.Message {
	for _, prefix := range planPrefixes {
		if plan, ok := strings.CutPrefix(e.whole(), prefix); ok {
			return archive.Message{Role: archive.Plan, Text: plan}
		}
	}
	if e.Relayed {
		return archive.Message{Role: archive.Brief, Text: e.whole()}
	}
	return archive.Message{Role: archive.Prompt, Text: e.whole()}
}

// replyRole tells the last that an agent said before it stopped from what it said as it worked.
func (t *Turn) replyRole(i int) archive.Role {
	e := &t.Events[i]
	later := t.Events[i+1:]
	next := slices.IndexFunc(later, func(other Event) bool { return other.Thread == e.Thread && !other.keepsBooks() && !other.Afterword })
	stops := next < 0 || later[next].Kind == Prompt
	switch {
	case !stops && (e.words == nil || !e.words.handsBack):
		return archive.Remark
	case e.Thread != "":
		return archive.Report
	}
	return archive.Answer
}

// keepsBooks reports whether the call only updates the agent's own list of tasks.
func (e *Event) keepsBooks() bool { return bookkeeping[e.Tool] && !e.Talks() }

// dropRepeatedMessages leaves one of each plan, brief and report, which reach a log
// in several ways, and one of each failure and commit in a turn.
func dropRepeatedMessages(turns []archive.Turn) {
	seen := map[archive.Message]bool{}
	for i := range turns {
		if len(turns[i].Messages) > 0 { // a turn keeps its request
			seen[gistOf(turns[i].Messages[0])] = true
		}
	}
	for i := range turns {
		inTurn := map[archive.Message]bool{}
		var kept []archive.Message
		for n, m := range turns[i].Messages {
			var among map[archive.Message]bool
			switch m.Role {
			case archive.Plan, archive.Brief, archive.Report:
				among = seen
			case archive.Failure, archive.Commit:
				among = inTurn
			default:
				kept = append(kept, m)
				continue
			}
			gist := gistOf(m)
			if n == 0 || !among[gist] {
				kept = append(kept, m)
			}
			among[gist] = true
		}
		turns[i].Messages = append([]archive.Message{}, kept...)
	}
}

// gistOf is the same for a message and its repeats.
func gistOf(m archive.Message) archive.Message {
	const telling = 400
	switch m.Role {
	case archive.Failure: // times and counts differ from run to run
		m.Text = strings.Map(withoutDigits, m.Text)
	case archive.Report: // one copy may have had words put before it
		m.Text = m.Text[max(0, len(m.Text)-telling):]
	}
	return archive.Message{Role: m.Role, Text: m.Text}
}

func withoutDigits(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}
