package extract

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/goccy/go-json"
)

// chatRecord is a message in the style of OpenAI's chat API, or a document that
// lists a session's messages. Many programs write these, each in its own way,
// so a field of an unexpected type counts as absent.
type chatRecord struct {
	ID        scalar `json:"id"`
	Session   scalar `json:"session_id"`
	Cwd       scalar `json:"cwd"`
	Model     scalar `json:"model"`
	Branch    scalar `json:"git_branch"`
	Timestamp scalar `json:"timestamp"`

	Role    scalar             `json:"role"`
	Content json.RawMessage    `json:"content"`
	Calls   chatList[chatCall] `json:"tool_calls"`
	OneCall json.RawMessage    `json:"function_call"`
	CallID  scalar             `json:"tool_call_id"`
	Name    scalar             `json:"name"`
	IsError scalar             `json:"is_error"`
	Exit    scalar             `json:"exit_code"`

	Messages chatList[json.RawMessage] `json:"messages"`
	Turns    chatList[chatTurn]        `json:"conversations"`

	// What some programs mark a message with.
	Active    scalar `json:"active"`
	Compacted scalar `json:"compacted"`
	Summary   scalar `json:"_compressed_summary"`
	Display   scalar `json:"display_kind"`

	SystemPrompt scalar `json:"system_prompt"`
	Header
}

// Header is what some programs' documents say of their session.
type Header struct {
	Source       scalar          `json:"source"`
	Platform     scalar          `json:"platform"`
	Config       json.RawMessage `json:"model_config"`
	Parent       scalar          `json:"parent_session_id"`
	Started      scalar          `json:"started_at"`
	SessionStart scalar          `json:"session_start"`
	Ended        scalar          `json:"ended_at"`
	EndReason    scalar          `json:"end_reason"`
	RepoRoot     scalar          `json:"git_repo_root"`
	Completed    scalar          `json:"completed"`
}

// PromptDir returns the working directory that a system prompt names, as it may
// if the tools run on the same machine.
func PromptDir(prompt string) string {
	_, dir, _ := strings.Cut(prompt, "\nCurrent working directory: ")
	dir, _, _ = strings.Cut(dir, "\n")
	return strings.Clone(strings.TrimSpace(dir))
}

// chatCall is a tool call, with its name and arguments below "function" or beside its id.
type chatCall struct {
	ID        scalar          `json:"id"`
	Name      scalar          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Args      json.RawMessage `json:"args"`
	Input     json.RawMessage `json:"input"`
	Function  json.RawMessage `json:"function"`
}

func (c chatCall) parts() (name string, arguments []byte) {
	if len(c.Function) > 0 && decode(bytes.Clone(c.Function), &c) != nil {
		_ = c.Name.UnmarshalJSON(c.Function) // some give just the name there
	}
	for _, raw := range []json.RawMessage{c.Arguments, c.Args, c.Input} {
		if len(raw) > 0 {
			return string(c.Name), chatUnquote(raw)
		}
	}
	return string(c.Name), nil
}

// chatBlock is a part of a message's content. Anthropic's API has calls and results there.
type chatBlock struct {
	chatCall
	Type    scalar          `json:"type"`
	Text    scalar          `json:"text"`
	CallID  scalar          `json:"tool_use_id"`
	Content json.RawMessage `json:"content"`
	IsError scalar          `json:"is_error"`
}

// chatContent returns the text of a message's content, and its blocks if it has
// any. Content of another shape, such as a tool's result, is its own text.
func chatContent(raw json.RawMessage) (text string, blocks []chatBlock) {
	if string(raw) == "null" {
		return "", nil
	}
	if !bytes.HasPrefix(raw, []byte("[")) || decode(raw, &blocks) != nil {
		return string(chatUnquote(raw)), nil
	}
	var texts []string
	for i := range blocks {
		if b := &blocks[i]; b.Text != "" && b.Type != "thinking" && b.Type != "reasoning" {
			texts = append(texts, string(b.Text))
		}
	}
	return strings.Join(texts, "\n"), blocks
}

var chatRoles = map[scalar]string{
	"user": "user", "human": "user", "assistant": "assistant", "ai": "assistant", "gpt": "assistant", "model": "assistant",
	"tool": "tool", "function": "tool", "system": "system", "developer": "system",
}

func (r *chatRecord) role() string { return chatRoles[scalar(strings.ToLower(string(r.Role)))] }

func (r *chatRecord) isMessage() bool {
	return r.role() != "" && len(r.Content)+len(r.Calls)+len(r.OneCall) > 0
}

func (r *chatRecord) isDocument() bool { return r.Role == "" && len(r.Messages)+len(r.Turns) > 0 }

// messages calls visit with the record if it is a message, or with each that it
// lists. It returns how many of those could not be decoded.
func (r *chatRecord) messages(visit func(*chatRecord)) (damaged int) {
	if !r.isDocument() {
		if r.role() != "" {
			visit(r)
		}
		return 0
	}
	for _, raw := range r.Messages {
		var m chatRecord
		if decode(raw, &m) != nil {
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

// hasMessage reports whether the record is a message of a conversation, or lists one.
func (r *chatRecord) hasMessage() (found bool) {
	r.messages(func(m *chatRecord) { found = found || m.isMessage() })
	return found
}
