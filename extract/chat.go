package extract

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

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

	hermesRow
}

// scalar is a JSON string, number or boolean as text. Anything else is empty.
type scalar string

func (v *scalar) UnmarshalJSON(data []byte) error {
	switch *v = ""; {
	case bytes.HasPrefix(data, []byte(`"`)):
		return decode(data, (*string)(v))
	case len(data) > 0 && !strings.ContainsRune("{[n", rune(data[0])):
		*v = scalar(data)
	}
	return nil
}

func (v scalar) yes() bool { return v == "true" || v == "1" }
func (v scalar) no() bool  { return v == "false" || v == "0" }

// time reads seconds or milliseconds since 1970, or ISO 8601. A time without a
// zone is taken as UTC, so that every machine files the session under one day.
func (v scalar) time() time.Time {
	if v == "" {
		return time.Time{}
	}
	if n, err := strconv.ParseFloat(string(v), 64); err == nil {
		const latest = 1e11 // seconds: the year 5138
		if n > latest {
			n /= 1e3
		}
		if n > 0 && n <= latest {
			return time.UnixMicro(int64(math.Round(n * 1e6))).UTC()
		}
		return time.Time{}
	}
	stamp := strings.Replace(string(v), " ", "T", 1)
	return cmp.Or(parseTime(stamp), parseTime(stamp+"Z"))
}

// chatList is a JSON list, or a string that holds one.
type chatList[T any] []T

func (l *chatList[T]) UnmarshalJSON(data []byte) error {
	if data = chatUnquote(data); !bytes.HasPrefix(data, []byte("[")) {
		return nil
	}
	return decode(data, (*[]T)(l))
}

// chatUnquote returns the content of a JSON string, and any other value as it is.
func chatUnquote(data []byte) []byte {
	var inner string
	if bytes.HasPrefix(data, []byte(`"`)) && decode(data, &inner) == nil {
		return []byte(inner)
	}
	return data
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

func chatQuote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}
