// Package chat reads messages in the style of OpenAI's chat API, on which several
// agents' formats build. [Index] finds the sessions in a file, and a [Reader]
// turns their messages into events.
package chat

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
)

// Record is a message in the style of OpenAI's chat API, or a document that
// lists a session's messages. Many programs write these, each in its own way,
// so a field of an unexpected type counts as absent.
type Record struct {
	ID        jsonval.Scalar `json:"id"`
	Session   jsonval.Scalar `json:"session_id"`
	Cwd       jsonval.Scalar `json:"cwd"`
	Model     jsonval.Scalar `json:"model"`
	Branch    jsonval.Scalar `json:"git_branch"`
	Timestamp jsonval.Scalar `json:"timestamp"`

	Role    jsonval.Scalar     `json:"role"`
	Content json.RawMessage    `json:"content"`
	Calls   jsonval.List[Call] `json:"tool_calls"`
	OneCall json.RawMessage    `json:"function_call"`
	CallID  jsonval.Scalar     `json:"tool_call_id"`
	Name    jsonval.Scalar     `json:"name"`
	IsError jsonval.Scalar     `json:"is_error"`
	Exit    jsonval.Scalar     `json:"exit_code"`

	Messages jsonval.List[json.RawMessage] `json:"messages"`
	Turns    jsonval.List[turn]            `json:"conversations"`

	// What some programs mark a message with.
	Active    jsonval.Scalar `json:"active"`
	Compacted jsonval.Scalar `json:"compacted"`
	Summary   jsonval.Scalar `json:"_compressed_summary"`
	Display   jsonval.Scalar `json:"display_kind"`

	SystemPrompt jsonval.Scalar `json:"system_prompt"`
	Header
}

// Header is what some programs' documents say of their session.
type Header struct {
	Source       jsonval.Scalar  `json:"source"`
	Platform     jsonval.Scalar  `json:"platform"`
	Config       json.RawMessage `json:"model_config"`
	Parent       jsonval.Scalar  `json:"parent_session_id"`
	Started      jsonval.Scalar  `json:"started_at"`
	SessionStart jsonval.Scalar  `json:"session_start"`
	Ended        jsonval.Scalar  `json:"ended_at"`
	EndReason    jsonval.Scalar  `json:"end_reason"`
	RepoRoot     jsonval.Scalar  `json:"git_repo_root"`
	Completed    jsonval.Scalar  `json:"completed"`
}

// PromptDir returns the working directory that a system prompt names, as it may
// if the tools run on the same machine.
func PromptDir(prompt string) string {
	_, dir, _ := strings.Cut(prompt, "\nCurrent working directory: ")
	dir, _, _ = strings.Cut(dir, "\n")
	return strings.Clone(strings.TrimSpace(dir))
}

// Call is a tool call, with its name and arguments below "function" or beside its id.
type Call struct {
	ID        jsonval.Scalar  `json:"id"`
	Name      jsonval.Scalar  `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Args      json.RawMessage `json:"args"`
	Input     json.RawMessage `json:"input"`
	Function  json.RawMessage `json:"function"`
}

// Parts returns the tool's name and its arguments, wherever the call has them.
func (c Call) Parts() (name string, arguments []byte) {
	if len(c.Function) > 0 && jsonval.Decode(bytes.Clone(c.Function), &c) != nil {
		_ = c.Name.UnmarshalJSON(c.Function) // some give just the name there
	}
	for _, raw := range []json.RawMessage{c.Arguments, c.Args, c.Input} {
		if len(raw) > 0 {
			return string(c.Name), jsonval.Unquote(raw)
		}
	}
	return string(c.Name), nil
}

// block is a part of a message's content. Anthropic's API has calls and results there.
type block struct {
	Call
	Type    jsonval.Scalar  `json:"type"`
	Text    jsonval.Scalar  `json:"text"`
	CallID  jsonval.Scalar  `json:"tool_use_id"`
	Content json.RawMessage `json:"content"`
	IsError jsonval.Scalar  `json:"is_error"`
}

// content returns the text of a message's content, and its blocks if it has
// any. Content of another shape, such as a tool's result, is its own text.
func content(raw json.RawMessage) (text string, blocks []block) {
	if string(raw) == "null" {
		return "", nil
	}
	if !bytes.HasPrefix(raw, []byte("[")) || jsonval.Decode(raw, &blocks) != nil {
		return string(jsonval.Unquote(raw)), nil
	}
	var texts []string
	for i := range blocks {
		if b := &blocks[i]; b.Text != "" && b.Type != "thinking" && b.Type != "reasoning" {
			texts = append(texts, string(b.Text))
		}
	}
	return strings.Join(texts, "\n"), blocks
}

var roles = map[jsonval.Scalar]string{
	"user": "user", "human": "user", "assistant": "assistant", "ai": "assistant", "gpt": "assistant", "model": "assistant",
	"tool": "tool", "function": "tool", "system": "system", "developer": "system",
}

func (r *Record) role() string { return roles[jsonval.Scalar(strings.ToLower(string(r.Role)))] }

func (r *Record) isMessage() bool {
	return r.role() != "" && len(r.Content)+len(r.Calls)+len(r.OneCall) > 0
}

func (r *Record) isDocument() bool { return r.Role == "" && len(r.Messages)+len(r.Turns) > 0 }

// messages calls visit with the record if it is a message, or with each that it
// lists. It returns how many of those could not be decoded.
func (r *Record) messages(visit func(*Record)) (damaged int) {
	if !r.isDocument() {
		if r.role() != "" {
			visit(r)
		}
		return 0
	}
	for _, raw := range r.Messages {
		var m Record
		if jsonval.Decode(raw, &m) != nil {
			damaged++
		} else if m.role() != "" {
			m.Timestamp = cmp.Or(m.Timestamp, r.SessionStart, r.Timestamp)
			visit(&m)
		}
	}
	for _, turn := range r.Turns {
		for _, m := range turn.messages() {
			m.Timestamp = r.Timestamp
			visit(m)
		}
	}
	return damaged
}

// HasMessage reports whether the record is a message of a conversation, or lists one.
func (r *Record) HasMessage() (found bool) {
	r.messages(func(m *Record) { found = found || m.isMessage() })
	return found
}
