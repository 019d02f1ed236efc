// Package model asks a language model for JSON, and a server for embeddings.
// [Configure] reads the settings, [Client.Ask] makes one call through any
// provider, and a [Meter] keeps the calls within a budget and backs off.
package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Request is one question.
type Request struct {
	System    string
	User      string
	Schema    json.RawMessage // of the answer, which is an object
	MaxOutput int             // tokens
}

// Tokens estimates the size of the request.
func (r Request) Tokens() int { return Tokens(r.System) + Tokens(r.User) + Tokens(string(r.Schema)) }

// Tokens estimates how many tokens a text is. Transcripts are full of paths and
// code, which take more tokens than prose.
func Tokens(s string) int {
	tenths := 0
	for _, r := range s {
		switch {
		case r < utf8.RuneSelf:
			tenths += 3
		case unicode.Is(unicode.Cyrillic, r):
			tenths += 4
		default:
			tenths += 10
		}
	}
	return (tenths + 9) / 10
}

// withSchema returns the instructions for a provider that takes no schema.
func (r Request) withSchema() string {
	return r.System + "\n\nAnswer with one JSON object of this schema, and nothing else:\n" + string(r.Schema)
}

// boundedSchema returns the schema with lists no longer than the answer has room
// for. A small model would otherwise repeat an item until it is cut off.
func (r Request) boundedSchema() json.RawMessage {
	const fixed, each = 512, 400 // tokens
	const list = `"type":"array"`
	return bytes.ReplaceAll(r.Schema, []byte(list), fmt.Appendf(nil, `%s,"maxItems":%d`, list, max(1, (r.MaxOutput-fixed)/each)))
}

// Failures that come of what was asked, and say nothing of the next request.
var (
	ErrOverflow  = errors.New("the request does not fit the model's context")
	ErrTruncated = errors.New("the model's answer was cut off")
	errRefused   = errors.New("the model refused to answer")
	ErrInvalid   = errors.New("the model's answer is not the JSON that was asked for")
)

// TooLarge reports whether a smaller request might succeed where one failed with err.
func TooLarge(err error) bool { return errors.Is(err, ErrOverflow) || errors.Is(err, ErrTruncated) }

// Particular reports whether err comes of the request, as opposed to the provider.
func Particular(err error) bool {
	return TooLarge(err) || errors.Is(err, errRefused) || errors.Is(err, ErrInvalid)
}

// reply is what a provider returned.
type reply struct {
	text          string
	input, output int // tokens, if it says
}

type caller func(*Client, context.Context, Request) (reply, error)

// Client calls one model. It is not safe for concurrent use.
type Client struct {
	Config
	Dir string // from which a command that starts with ./ is taken

	dialect dialect
}

// Answer is what a reply is decoded into.
type Answer interface {
	// Complete reports whether the fields that every answer has were there.
	Complete() bool
}

// Ask sends a request and decodes the reply. It returns the tokens used, also
// when it fails.
func (c *Client) Ask(ctx context.Context, req Request, answer Answer) (tokens int, err error) {
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	got, err := providers()[c.Provider].call(c, limited, req)
	tokens = got.input + got.output
	if tokens <= 0 && (got.text != "" || limited.Err() != nil) {
		tokens = req.Tokens() + Tokens(got.text)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return tokens, ctx.Err()
	case err != nil && limited.Err() != nil:
		return tokens, hint.With(fmt.Errorf("%s gave no answer within %s", c.Label(), c.Timeout),
			"check that it is running, or raise knowledge.model.timeout, in seconds")
	case err == nil && shortened(req, got):
		err = fmt.Errorf("%w: the server read only %d of about %d tokens", ErrOverflow, got.input, req.Tokens())
	case err == nil:
		err = decode(got.text, answer)
	}
	switch {
	case errors.Is(err, ErrTruncated):
		err = hint.With(err, "raise knowledge.model.answer, or set knowledge.model.context to the tokens that the model takes")
	case TooLarge(err):
		err = hint.With(err, "set knowledge.model.context to the tokens that the model takes, or use a larger model")
	case Particular(err):
		err = hint.With(err, "try again, or use another model; `git knowledge mine --dry-run` shows the request")
	}
	return max(tokens, 0), err
}

// shortened reports whether a server dropped part of the request without saying
// so, as Ollama does. No context is smaller than the floor, so a lower count
// tells only that the rest was cached.
func shortened(req Request, got reply) bool {
	const floor = 1000
	// Not [Tokens], which is several times too high for some scripts and tokenizers.
	fewest := (utf8.RuneCountInString(req.System) + utf8.RuneCountInString(req.User)) * 15 / 100
	return got.input >= floor && got.input < fewest
}

// decode takes the first complete answer in a reply, which may have reasoning,
// a code fence or other words around it.
func decode(text string, answer Answer) error {
	if _, after, thought := strings.Cut(text, "</think>"); thought && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		text = after
	}
	const mostStarts = 20
	cause := errors.New("it holds no such object")
	for range mostStarts {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		var object json.RawMessage
		if err := json.NewDecoder(strings.NewReader(text[start:])).Decode(&object); err != nil {
			text = text[start+1:]
			continue
		}
		if err := json.Unmarshal(object, answer); err != nil {
			cause = err
			break
		}
		if answer.Complete() {
			return nil
		}
		text = text[start+len(object):]
	}
	return fmt.Errorf("%w: %w", ErrInvalid, cause)
}
