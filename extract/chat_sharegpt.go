package extract

import (
	"strings"
)

// chatTurn is a message in the ShareGPT format, which has calls and results in tags.
type chatTurn struct {
	From  scalar `json:"from"`
	Value scalar `json:"value"`
}

func (t chatTurn) messages() (messages []*chatRecord) {
	elements := func(tag string) (inside [][]byte) {
		for _, rest := range strings.Split(withoutTags(string(t.Value), "think"), "<"+tag+">")[1:] {
			body, _, _ := strings.Cut(rest, "</"+tag+">")
			inside = append(inside, []byte(body))
		}
		return inside
	}
	m := &chatRecord{Role: t.From}
	text := string(t.Value)
	switch m.role() {
	case "":
		return nil
	case "assistant":
		text = withoutTags(text, "tool_call")
		for _, body := range elements("tool_call") {
			if call := (chatCall{}); decode(body, &call) == nil {
				m.Calls = append(m.Calls, call)
			}
		}
	case "tool":
		for _, body := range elements("tool_response") {
			if result := (&chatRecord{}); decode(body, result) == nil {
				result.Role, result.CallID = "tool", "" // the calls have no ids to match
				messages = append(messages, result)
			}
		}
	}
	if messages != nil {
		return messages
	}
	m.Content = chatQuote(text)
	return []*chatRecord{m}
}
