//go:build agents

package agenttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// A call is a tool call in the agent's own terms. Its input is JSON, or else free text.
// With no tool it is a reply.
type call struct {
	tool, input string
}

func say(words string) call { return call{input: words} }

// words returns the reply as a JSON string.
func (c call) words() string { return quote(cmp.Or(c.input, "Done.")) }

// model answers each request that offers the agent's shell tool with the next
// call of a script, and at its end with text. It speaks four APIs.
type model struct {
	*httptest.Server
	marker string // in each request that offers the shell tool
	script []call

	mu       sync.Mutex
	requests []string // those that the script answered
	replies  int
}

func newModel(t *testing.T, marker string, script []call) *model {
	m := &model{marker: marker, script: script}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

// seen returns the requests that the script has answered so far.
func (m *model) seen() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

// quote returns s as a JSON string.
func quote(s string) string {
	data, _ := json.Marshal(s) // a string always encodes
	return string(data)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	var reply func(events io.Writer, id string, next call)
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/messages"):
		reply = anthropicReply
	case strings.HasSuffix(path, "/responses"):
		reply = responsesReply
	case strings.HasSuffix(path, ":streamGenerateContent"):
		reply = geminiReply
	case strings.HasSuffix(path, "/chat/completions"):
		reply = chatReply
	}
	if err != nil || reply == nil {
		http.NotFound(w, r)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var next call
	request := strings.ReplaceAll(string(body), `": "`, `":"`)
	aside := strings.Contains(request, `"type":"json_schema"`) // Codex asks for the session's title
	if strings.Contains(request, m.marker) && !aside {
		if n := len(m.requests); n < len(m.script) {
			next = m.script[n]
		}
		m.requests = append(m.requests, request)
	}
	if next.tool == "" { // a real model takes longer, and meanwhile the agent writes its log
		time.Sleep(500 * time.Millisecond)
	}
	m.replies++
	w.Header().Set("Content-Type", "text/event-stream")
	reply(w, fmt.Sprintf("%s_%d", r.Host[strings.LastIndexByte(r.Host, ':')+1:], m.replies), next)
}

// send writes an event whose data has a type, and other fields if any.
func send(events io.Writer, kind, fields string, values ...any) {
	_, _ = fmt.Fprintf(events, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fmt.Sprintf(fields, values...))
}

func anthropicReply(events io.Writer, id string, next call) {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+next.words()+`}`, "end_turn"
	if next.tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s","name":%q,"input":{}}`, id, next.tool)
		delta, stop = `{"type":"input_json_delta","partial_json":`+quote(next.input)+`}`, "tool_use"
	}
	send(events, "message_start", `,"message":{"id":"msg_%s","type":"message","role":"assistant","model":"m1","content":[],"usage":{"input_tokens":1,"output_tokens":1}}`, id)
	send(events, "content_block_start", `,"index":0,"content_block":%s`, block)
	send(events, "content_block_delta", `,"index":0,"delta":%s`, delta)
	send(events, "content_block_stop", `,"index":0`)
	send(events, "message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":1}`, stop)
	send(events, "message_stop", "")
}

func responsesReply(events io.Writer, id string, next call) {
	item := fmt.Sprintf(`{"type":"message","role":"assistant","id":"msg_%s","content":[{"type":"output_text","text":%s}]}`, id, next.words())
	if next.tool != "" {
		item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":"call_%s","name":%q,"input":%s}`, id, next.tool, quote(next.input))
	}
	send(events, "response.created", `,"response":{"id":"resp_%s"}`, id)
	send(events, "response.output_item.done", `,"item":%s`, item)
	send(events, "response.completed", `,"response":{"id":"resp_%s","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}`, id)
}

func geminiReply(events io.Writer, _ string, next call) {
	part := `{"text":` + next.words() + `}`
	if next.tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, next.tool, next.input)
	}
	_, _ = fmt.Fprintf(events, `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}]}`+"\n\n", part)
}

func chatReply(events io.Writer, id string, next call) {
	delta, finish := `{"role":"assistant","content":`+next.words()+`}`, "stop"
	if next.tool != "" {
		delta = fmt.Sprintf(`{"role":"assistant","tool_calls":[{"index":0,"id":"call_%s","type":"function","function":{"name":%q,"arguments":%s}}]}`,
			id, next.tool, quote(next.input))
		finish = "tool_calls"
	}
	const chunk = `data: {"id":"c%s","object":"chat.completion.chunk","created":1,"model":"m1","choices":[{"index":0,"delta":%s,"finish_reason":%s}]}` + "\n\n"
	_, _ = fmt.Fprintf(events, chunk+chunk+"data: [DONE]\n\n", id, delta, "null", id, "{}", quote(finish))
}
