package cline

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	userInput   = text.Pattern(`(?s)\A\s*(?:<mode_notice>[^<]*</mode_notice>\s*)?<user_input\b[^>]*>(.*)</user_input>`)
	userCommand = text.Pattern(`(?s)<user_command slash="([^"]*)">.*?</user_command>`)
)

// hear reads a session's message of the user's role.
func (c *reader) hear(e transcript.Event, m *message) {
	c.Understood = true
	for i := range m.Content {
		if b := &m.Content[i]; b.Type == "tool_result" {
			c.endBatch(c.take(b.Call), b)
		}
	}
	typed := m.Content.Text()
	e.Aside = m.Metadata.Runs != nil && *m.Metadata.Runs == 0
	if input := userInput().FindStringSubmatch(typed); input != nil {
		typed = input[1]
	} else if e.Aside {
		return // a reminder
	}
	c.AddSaid(e, transcript.Prompt, agent.WithoutTags(userCommand().ReplaceAllString(typed, "/$1"), "mode_notice"))
}

// An outcome is the result of a call, or of one of its commands or files.
type outcome struct {
	Result  jsonval.Texts  `json:"result"`
	Text    jsonval.Scalar `json:"text"` // a subagent's
	Error   jsonval.Scalar `json:"error"`
	Success jsonval.Scalar `json:"success"`
}

// endBatch gives each event of a call its own outcome, or all of them the only one.
func (c *reader) endBatch(called call, b *agent.Block) {
	content := json.RawMessage(jsonval.Unquote(b.Content))
	outcomes := []outcome{{}}
	if jsonval.Decode(content, &outcomes[0]) != nil && (jsonval.Decode(content, &outcomes) != nil || len(outcomes) == 0) {
		outcomes = []outcome{{Result: jsonval.Texts{b.Result()}}}
	}
	for n, i := range called.events {
		o := outcomes[min(n, len(outcomes)-1)]
		out, problem := cmp.Or(strings.Join(o.Result, "\n"), string(o.Text)), string(o.Error)
		exit, exited := agent.NumberAfter(problem, "Command exited with code")
		switch shell, failed := c.Events[i].Kind == transcript.Shell, b.IsError || o.Success.No(); {
		case shell && exited:
			out = strings.TrimPrefix(out, "["+problem+"]")
			c.EndToolCall(i, transcript.Failed, exit, strings.TrimSpace(strings.Replace(out, "\n[stderr]\n", "", 1)))
		case failed && (shell || strings.Contains(problem, "NOT a tool or system failure")):
			c.EndToolCall(i, transcript.Refused, 0, cmp.Or(problem, out))
		case failed:
			c.EndToolCall(i, transcript.Failed, 0, cmp.Or(problem, out))
		case shell && !o.Success.Yes():
			c.EndToolCall(i, transcript.Unknown, 0, out)
		case called.tool == "ask_question":
			c.EndToolCall(i, transcript.OK, 0, "User answered: "+out)
		default:
			c.EndToolCall(i, transcript.OK, 0, strings.Replace(out, "\n[stderr]\n", "", 1))
		}
	}
}
