package recall

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Exchange is one turn of a session, whole.
type Exchange struct {
	Session  string            `json:"session"`
	Turn     int               `json:"turn"`
	LastTurn int               `json:"last_turn"`
	Agent    string            `json:"agent"`
	Author   string            `json:"author,omitempty"` // who shared it, if it is from another clone
	Date     format.Date       `json:"date"`
	Branch   string            `json:"branch,omitempty"`
	Excerpt  bool              `json:"excerpt"` // it is from a record's slices, and its files and commits are the whole session's
	Messages []archive.Message `json:"messages"`
	Steps    string            `json:"steps,omitempty"`
	Edited   []string          `json:"edited"`
	Read     []string          `json:"read"`
	Commits  []string          `json:"commits"`
}

// ExcerptNotice tells the reader of an excerpt what is missing.
const ExcerptNotice = "Only an excerpt: the start of the prompt and of the answer, from the session's shared record. " +
	"The rest is in the clone where it ran. Files and commits are those of the whole session."

// ReadExchange returns a turn of the session that id names, as for [Resolve].
func ReadExchange(ctx context.Context, store *gitstore.Store, ix *index.Index, id string, number int) (*Exchange, error) {
	name, err := Resolve(ctx, store, id)
	if err != nil {
		return nil, err
	}
	if name == "" {
		return nil, noSession(ctx, store, id)
	}
	c, err := ix.Conversation(ctx, name)
	if err != nil {
		return nil, err
	}
	if c == nil || len(c.Turns) == 0 {
		return nil, hint.With(fmt.Errorf("this clone has none of the words of session %s", name),
			"they are in the clone where it ran; if that is this one, `git knowledge mine` reads its log again; if they were shared, `git knowledge pull` brings them")
	}
	last := c.Turns[len(c.Turns)-1].Number
	at := slices.IndexFunc(c.Turns, func(t archive.Turn) bool { return t.Number == number })
	if at < 0 {
		return nil, hint.With(fmt.Errorf("session %s has no turn %d here; its last is turn %d", name, number, last),
			"`git knowledge show %s` lists its turns", Short(name))
	}
	t := &c.Turns[at]
	return &Exchange{
		Session: name, Turn: number, LastTurn: last, Agent: c.Agent(), Author: c.Author, Date: format.DateOf(Started(c, t)), Branch: c.Branch, Excerpt: c.Excerpt,
		Messages: append([]archive.Message{}, t.Messages...), Steps: t.Steps,
		Edited: append([]string{}, t.Edited()...), Read: append([]string{}, t.Read...), Commits: append([]string{}, t.Commits...),
	}, nil
}

func noSession(ctx context.Context, store *gitstore.Store, id string) error {
	if f, err := index.Show(ctx, store, id); err == nil {
		return hint.With(fmt.Errorf("%.8s is a finding, and only a session has turns", f.ID), "leave out the turn to see its evidence, which names its sessions")
	}
	return hint.With(fmt.Errorf("no such session: %q", id), "a search gives the session and turn of each passage, and `git knowledge list --sessions` lists them all")
}

// Started returns the time of a turn, or that of its session if the log gave none.
func Started(c *archive.Conversation, t *archive.Turn) time.Time { return cmp.Or(t.Started, c.Started) }

// Speaker says in a word who spoke, or in what form. The empty role is that of a turn's steps.
func Speaker(role archive.Role) string {
	switch role {
	case archive.Prompt:
		return "person"
	case archive.Remark, archive.Answer:
		return "agent"
	case archive.Report:
		return "subagent"
	case "":
		return "steps"
	}
	return string(role)
}

// Heading says who spoke a message, and in what capacity.
func Heading(m archive.Message) string {
	agent := "Agent"
	if m.Subagent {
		agent = "Subagent"
	}
	return cmp.Or(map[archive.Role]string{
		archive.Prompt:  "Person",
		archive.Choice:  "Person, answering the agent's questions",
		archive.Plan:    "Plan that the person approved",
		archive.Brief:   "Agent, to another agent",
		archive.Remark:  agent,
		archive.Answer:  agent + ", answering",
		archive.Report:  "Subagent, reporting",
		archive.Commit:  "Commit message",
		archive.Failure: "Failed command",
	}[m.Role], "Other")
}
