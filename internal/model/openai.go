package model

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A dialect is what a server has turned out to accept.
type dialect struct {
	format    int
	unbounded bool // it takes no maxItems
	reasoning bool // it takes max_completion_tokens in place of max_tokens
}

// The ways to ask for JSON, best first.
const (
	withSchema = iota
	asObject
	asText
)

// rejects reports whether err is a server's objection that uses one of the words.
func rejects(err error, words ...string) bool {
	failure, ok := errors.AsType[*serverError](err)
	objects := ok && (failure.status == http.StatusBadRequest || failure.status == http.StatusUnprocessableEntity)
	return objects && text.ContainsAny(strings.ToLower(failure.message), words...)
}

type openAIRequest struct {
	Model         string    `json:"model"`
	Messages      []message `json:"messages"`
	MaxTokens     int       `json:"max_tokens,omitempty"`
	MaxCompletion int       `json:"max_completion_tokens,omitempty"`
	Format        struct {
		Type   string       `json:"type"`
		Schema openAISchema `json:"json_schema,omitzero"`
	} `json:"response_format,omitzero"`
}

type openAISchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

func (c *Client) openAIRequest(req Request) openAIRequest {
	body := openAIRequest{Model: c.Name, MaxTokens: req.MaxOutput, Messages: []message{{"system", req.withSchema()}, {"user", req.User}}}
	if c.dialect.reasoning {
		body.MaxTokens, body.MaxCompletion = 0, req.MaxOutput
	}
	switch c.dialect.format {
	case withSchema:
		if !c.dialect.unbounded {
			req.Schema = req.boundedSchema()
		}
		body.Messages[0].Content = req.System
		body.Format.Type = "json_schema"
		body.Format.Schema = openAISchema{Name: "answer", Strict: true, Schema: req.Schema}
	case asObject:
		body.Format.Type = "json_object"
	}
	return body
}

// openAI calls Chat Completions, as OpenAI and many other servers offer it.
func (c *Client) openAI(ctx context.Context, req Request) (reply, error) {
	var response struct {
		Choices []struct {
			Message struct{ Content, Refusal string } `json:"message"`
			Finish  string                            `json:"finish_reason"`
		} `json:"choices"`
		Usage struct {
			Input  int `json:"prompt_tokens"`
			Output int `json:"completion_tokens"`
		} `json:"usage"`
	}
	err := c.endpoint(c.URL+"/chat/completions", "OPENAI_API_KEY").post(ctx, c.openAIRequest(req), &response)
	switch {
	case !c.dialect.reasoning && rejects(err, "max_completion_tokens"):
		c.dialect.reasoning = true
		return c.openAI(ctx, req)
	case !c.dialect.unbounded && rejects(err, "maxitems", "max_items", "features not supported"):
		c.dialect.unbounded = true
		return c.openAI(ctx, req)
	case c.dialect.format < asText && rejects(err, "response_format", "response format", "schema", "json_object", "structured output"):
		c.dialect.format++
		return c.openAI(ctx, req)
	case err != nil || len(response.Choices) == 0:
		return reply{}, err
	}
	choice := response.Choices[0]
	got := reply{choice.Message.Content, response.Usage.Input, response.Usage.Output}
	switch {
	case choice.Message.Refusal != "" || choice.Finish == "content_filter":
		return got, errRefused
	case choice.Finish == "length":
		return got, ErrTruncated
	}
	return got, nil
}
