package why

import (
	"context"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/recall"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// In characters.
const longestRequest, longestReason = 240, 500

// topic returns the words by which a reason for a commit is known: the file's
// name, the commit's subject, and the code itself if lines were asked about.
func (h *history) topic(c *commit) string {
	const mostLines = 20
	parts := []string{path.Base(h.target.Path), c.subject()}
	for _, line := range c.blamed[:min(len(c.blamed), mostLines)] {
		parts = append(parts, text.Clip(line.text, longestRequest))
	}
	return strings.Join(parts, "\n")
}

// sourcesOf gives each tie its words. Turns that share them are one source.
func sourcesOf(ctx context.Context, ix *index.Index, ties []tie, topic string) ([]Source, error) {
	sources := []Source{}
	for _, t := range ties {
		s, err := t.source(ctx, ix, topic)
		if err != nil {
			return nil, err
		}
		same := func(other Source) bool { return other.Session == s.Session && other.RequestTurn == s.RequestTurn }
		if !slices.ContainsFunc(sources, same) {
			sources = append(sources, s)
		}
	}
	return sources, nil
}

func (t tie) source(ctx context.Context, ix *index.Index, topic string) (Source, error) {
	c := t.conversation
	s := Source{Session: c.Session, Agent: c.Agent(), Author: c.Author, Date: format.DateOf(t.started), Link: t.link, Sure: t.sure, Excerpt: t.turn == wholeSession}
	if len(c.Turns) == 0 {
		return s, nil
	}
	at := t.turn
	if at == wholeSession {
		var err error
		if at, err = likeliestTurn(ctx, ix, c, topic); err != nil {
			return s, err
		}
	}
	asking := askingTurn(c, at)
	s.Turn = c.Turns[at].Number
	s.Date = format.DateOf(recall.Started(c, &c.Turns[at]))
	s.RequestTurn = c.Turns[asking].Number
	s.Request = recall.Start(c.Turns[asking].Request(), longestRequest)

	// What was agreed to gives the reason, unless it is about something else.
	var best index.Reason
	for _, turn := range c.Turns[asking : at+1] {
		reason, err := ix.Reason(ctx, explaining(&turn), topic, longestReason)
		if err != nil {
			return s, err
		}
		const headStart = 2
		if reason.Text != "" && (best.Text == "" || reason.Match > headStart*best.Match) {
			best = reason
			s.ReasonTurn = turn.Number
		}
	}
	s.Reason = best.Text
	s.Role = best.Role
	return s, nil
}

// explaining returns the messages of a turn that may give a reason. A request that is shown
// whole is not one, and what is said while a plan is carried out is about the work's own slips.
func explaining(t *archive.Turn) []archive.Message {
	plan := slices.IndexFunc(t.Messages, func(m archive.Message) bool { return m.Role == archive.Plan })
	var messages []archive.Message
	for i, m := range t.Messages {
		shown := m.Text == t.Request() && utf8.RuneCountInString(m.Text) <= longestRequest
		aside := m.Role == archive.Failure || m.Role == archive.Brief
		narration := m.Role == archive.Remark && 0 <= plan && plan < i
		useless := shown || aside || narration
		if !useless && !onlyAgrees(m.Text) {
			messages = append(messages, m)
		}
	}
	return messages
}

// likeliestTurn returns the turn of an excerpt that has most of the topic, as a record does not say which edited what.
func likeliestTurn(ctx context.Context, ix *index.Index, c *archive.Conversation, topic string) (likeliest int, err error) {
	most := 0.0
	for i, t := range c.Turns {
		said := append(slices.Clone(t.Messages), archive.Message{Role: archive.Remark, Text: t.Steps})
		reason, err := ix.Reason(ctx, said, topic, 2*longestReason)
		if err != nil {
			return 0, err
		}
		if reason.Match > most {
			likeliest, most = i, reason.Match
		}
	}
	return likeliest, nil
}

// askingTurn returns the turn that says what is wanted: this one, or else the one that it agrees to.
func askingTurn(c *archive.Conversation, at int) int {
	const furthest = 3
	for i := at; i >= max(0, at-furthest); i-- {
		if !onlyAgrees(c.Turns[i].Request()) {
			return i
		}
	}
	return at
}

var assent = text.Words(`yes yeah yep y ok okay sure fine good great perfect nice cool lgtm right agreed approved done thanks thank you please
	sounds looks go ahead on for do it that this these those them so all both the a and then now with let lets s us i we can again
	proceed continue resume retry try implement apply make fix change changes plan option first second last one
	commit push amend open create pr ja mach das bitte weiter да давай сделай продолжай 好 好的 可以 继续 提交 はい お願いします 続けて`)

// onlyAgrees reports whether a request has no subject of its own, as "yes, do it", "2" and "commit" have none.
func onlyAgrees(request string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(request), func(r rune) bool { return !words.IsLetter(r) }) {
		if !assent[word] && len(word) > 1 {
			return false
		}
	}
	return true
}
