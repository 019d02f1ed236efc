package chat

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
)

// turn is a message in the ShareGPT format, which has calls and results in tags.
type turn struct {
	From  jsonval.Scalar `json:"from"`
	Value jsonval.Scalar `json:"value"`
}

func (t turn) messages() (messages []*Record) {
	elements := func(tag string) (inside [][]byte) {
		for _, rest := range strings.Split(agent.WithoutTags(string(t.Value), "think"), "<"+tag+">")[1:] {
			body, _, _ := strings.Cut(rest, "</"+tag+">")
			inside = append(inside, []byte(body))
		}
		return inside
	}
	m := &Record{Role: t.From}
	text := string(t.Value)
	switch m.role() {
	case "":
		return nil
	case "assistant":
		text = agent.WithoutTags(text, "tool_call")
		for _, body := range elements("tool_call") {
			if call := (Call{}); jsonval.Decode(body, &call) == nil {
				m.Calls = append(m.Calls, call)
			}
		}
	case "tool":
		for _, body := range elements("tool_response") {
			if result := (&Record{}); jsonval.Decode(body, result) == nil {
				result.Role = "tool"
				result.CallID = "" // the calls have no ids to match
				messages = append(messages, result)
			}
		}
	}
	if messages != nil {
		return messages
	}
	m.Content = jsonval.Quote(text)
	return []*Record{m}
}
