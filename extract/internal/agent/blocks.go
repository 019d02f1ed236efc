package agent

import (
	"bytes"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
)

// A Block is a part of a message in the style of Anthropic's API.
type Block struct {
	Type string `json:"type"`
	Text string `json:"text"`

	// Of a tool_use.
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`

	// Of a tool_result.
	Call    string          `json:"tool_use_id"`
	Content json.RawMessage `json:"content"`
	IsError bool            `json:"is_error"`
}

// Result returns the text of a tool_result.
func (b *Block) Result() string { return strings.Join(jsonval.TextsOf(b.Content), "\n") }

// Blocks is a message's content. A plain string is one block of text.
type Blocks []Block

// UnmarshalJSON fails on content of any other shape.
func (b *Blocks) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*b = Blocks{{Type: "text", Text: string(jsonval.Unquote(data))}}
		return nil
	}
	return jsonval.Decode(data, (*[]Block)(b))
}

// Text returns what the blocks of text say.
func (b Blocks) Text() string {
	var texts []string
	for i := range b {
		if b[i].Type == "text" {
			texts = append(texts, b[i].Text)
		}
	}
	return strings.Join(texts, "\n")
}
