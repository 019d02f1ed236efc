package model

import (
	"context"
	"encoding/json"
	"strings"
)

type ollamaRequest struct {
	Model    string          `json:"model"`
	Messages []message       `json:"messages"`
	Format   json.RawMessage `json:"format"`
	Options  struct {
		Context int `json:"num_ctx"`
		Output  int `json:"num_predict"`
	} `json:"options"`
	// All three are true unless they are sent.
	Stream   bool `json:"stream"`
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`
}

// ollama calls Ollama's own API. Through its OpenAI-compatible one the context
// cannot be set, and what does not fit is dropped without a word.
func (c *Client) ollama(ctx context.Context, req Request) (reply, error) {
	body := ollamaRequest{Model: c.Name, Messages: []message{{"system", req.System}, {"user", req.User}}, Format: req.boundedSchema()}
	body.Options.Context = c.Context
	body.Options.Output = req.MaxOutput
	var response struct {
		Message message `json:"message"`
		Reason  string  `json:"done_reason"`
		Input   int     `json:"prompt_eval_count"`
		Output  int     `json:"eval_count"`
	}
	err := c.endpoint(strings.TrimSuffix(c.URL, "/v1")+"/api/chat", "").post(ctx, body, &response)
	if response.Reason == "length" {
		err = ErrTruncated
	}
	return reply{response.Message.Content, response.Input, response.Output}, err
}
