package mine

import (
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// conversationOf returns all that was said in a session, redacted. Its record gives the header.
func conversationOf(s *extract.Session, record *format.Session) *archive.Conversation {
	c := &archive.Conversation{Header: archive.Header{
		Session: record.Name, Branch: record.Branch, Started: record.Started, Ended: record.Ended, Outcome: record.Outcome,
	}}
	var texts []*string
	for i, turn := range s.Turns() {
		t := archive.Turn{Number: i + 1, Messages: messagesOf(&turn), Steps: turn.ToolPattern()}
		t.Started = turn.Events[0].Time.Truncate(time.Second)
		t.Ended = turn.Events[len(turn.Events)-1].Time.Truncate(time.Second)
		for _, path := range s.Edited(turn.Events) {
			t.Edits = append(t.Edits, archive.Edit{Path: path})
		}
		part := *s
		part.Events = turn.Events
		t.Commits = part.Commits()
		for j := range t.Messages {
			texts = append(texts, &t.Messages[j].Text)
		}
		c.Turns = append(c.Turns, t)
	}
	for _, text := range texts {
		*text = s.Redact(s.Relative(*text))
	}
	new(redact.Redactor).All(texts)
	return c
}

func messagesOf(turn *extract.Turn) []archive.Message {
	messages := []archive.Message{}
	for i := range turn.Events {
		e := &turn.Events[i]
		m := archive.Message{Role: archive.Remark, Text: e.Text, Subagent: e.Thread != ""}
		next := slices.IndexFunc(turn.Events[i+1:], func(later extract.Event) bool { return later.Thread == "" })
		handsBack := next < 0 || turn.Events[i+1+next].Kind == extract.Prompt
		switch {
		case e.Text == "":
			continue
		case e.Kind == extract.Prompt && e.Relayed:
			m.Role = archive.Brief
		case e.Kind == extract.Prompt:
			m.Role = archive.Prompt
		case handsBack && !m.Subagent:
			m.Role = archive.Answer
		}
		messages = append(messages, m)
	}
	return messages
}
