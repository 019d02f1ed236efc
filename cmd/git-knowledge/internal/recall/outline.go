package recall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Outline is a session's table of contents.
type Outline struct {
	archive.Header
	Agent string  `json:"agent"`
	Turns []Entry `json:"turns"`
}

// Entry is the start of a turn's request and of its answer, each on one line.
type Entry struct {
	Turn    int    `json:"turn"`
	Request string `json:"request,omitempty"`
	Answer  string `json:"answer,omitempty"`
}

// Gist returns the request or, for a turn that has none, the answer.
func (e Entry) Gist() string { return cmp.Or(e.Request, e.Answer, "…") }

// OutlineOf returns the outline of a conversation.
func OutlineOf(c *archive.Conversation) Outline {
	const longest = 200
	o := Outline{Header: c.Header, Agent: c.Agent(), Turns: []Entry{}}
	for _, t := range c.Turns {
		o.Turns = append(o.Turns, Entry{t.Number, Start(t.Request(), longest), Start(t.Answer(), longest)})
	}
	return o
}

// Start returns at most limit characters of a message on one line, where the marks of its headings mean nothing.
func Start(message string, limit int) string {
	words := slices.DeleteFunc(strings.Fields(message), func(word string) bool { return strings.Trim(word, "#") == "" })
	return text.Clip(strings.Join(words, " "), limit)
}
