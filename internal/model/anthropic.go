package model

import (
	"context"
	"encoding/json"
	"strings"
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type anthropicRequest struct {
	Model     string    `json:"model"`
	MaxTokens int       `json:"max_tokens"`
	System    string    `json:"system"`
	Messages  []message `json:"messages"`
	Output    struct {
		Format struct {
			Type   string          `json:"type"`
			Schema json.RawMessage `json:"schema"`
		} `json:"format"`
	} `json:"output_config,omitzero"`
}

// anthropicUsage is also what the claude CLI reports.
type anthropicUsage struct {
	Input       int `json:"input_tokens"`
	CacheWrites int `json:"cache_creation_input_tokens"`
	CacheReads  int `json:"cache_read_input_tokens"`
	Output      int `json:"output_tokens"`
}

func (u anthropicUsage) reply(text string) reply {
	return reply{text, u.Input + u.CacheWrites + u.CacheReads, u.Output}
}

// anthropic calls the Messages API.
func (c *Client) anthropic(ctx context.Context, req Request) (reply, error) {
	body := anthropicRequest{Model: c.Name, MaxTokens: req.MaxOutput, System: req.withSchema(), Messages: []message{{"user", req.User}}}
	if c.dialect.format == withSchema {
		body.System = req.System
		body.Output.Format.Type = "json_schema"
		body.Output.Format.Schema = req.Schema
	}
	var response struct {
		Content []struct{ Type, Text string } `json:"content"`
		Stop    string                        `json:"stop_reason"`
		Usage   anthropicUsage                `json:"usage"`
	}
	server := c.endpoint(strings.TrimSuffix(c.URL, "/v1")+"/v1/messages", "ANTHROPIC_API_KEY")
	server.header = map[string]string{"x-api-key": server.key, "anthropic-version": "2023-06-01"}
	err := server.post(ctx, body, &response)
	if c.dialect.format == withSchema && rejects(err, "output_config", "output format", "output_format", "structured output") {
		c.dialect.format = asText
		return c.anthropic(ctx, req)
	}
	got := response.Usage.reply("")
	for _, block := range response.Content {
		if block.Type == "text" {
			got.text += block.Text
		}
	}
	switch response.Stop {
	case "max_tokens", "model_context_window_exceeded":
		return got, ErrTruncated
	case "refusal":
		return got, errRefused
	}
	return got, err
}
