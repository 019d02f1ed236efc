// Package modeltest serves, on loopback, the APIs of Anthropic, OpenAI and
// Ollama as they are documented, with answers and faults that a test chooses.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Key is the only one that the server accepts, where it asks for one.
const Key = "test-key-5f2a"

// Call is a request for an answer, whatever its API.
type Call struct {
	System, User string
	Schema       bool // the answer was held to one
}

// Behaviour is what the server does.
type Behaviour struct {
	Answer func(Call) string
	// Faults are used one for each call, and then Fault for all others: an HTTP
	// status with any "Header:value" after it, refuse, length, hang, drop, error-in-200,
	// quota, html, or else the text of an answer.
	Faults []string
	Fault  string

	Context   int  // in tokens of four bytes; 0 is no limit
	Silent    bool // what is over it is dropped, and not refused
	Reasoning bool // max_tokens is refused
	Unbounded bool // maxItems is refused, as it always is by Anthropic
	Formats   int  // how many of json_schema and json_object are refused

	Calls    []Call
	Embedded []string
}

// Server is a running server.
type Server struct {
	*httptest.Server
	mu sync.Mutex
	b  Behaviour
}

// New starts a server.
func New() *Server {
	s := new(Server)
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Do reads or changes the server's behaviour.
func (s *Server) Do(use func(*Behaviour)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	use(&s.b)
}

// request has the fields of all the APIs. Any other, such as temperature, is refused.
type request struct {
	Model    string
	System   string
	Messages []struct{ Role, Content string }
	Input    []string

	MaxTokens     int `json:"max_tokens"`
	MaxCompletion int `json:"max_completion_tokens"`
	OutputConfig  struct {
		Format struct {
			Type   string
			Schema *schema
		}
	} `json:"output_config"`
	ResponseFormat struct {
		Type       string
		JSONSchema struct {
			Name   string
			Strict bool
			Schema *schema
		} `json:"json_schema"`
	} `json:"response_format"`

	Format                  *schema
	Stream, Truncate, Shift *bool
	Options                 struct {
		Context int `json:"num_ctx"`
		Predict int `json:"num_predict"`
	}
}

type schema struct {
	Type                 string
	Enum, Required       []string
	Items                *schema
	MaxItems             int
	Properties           map[string]*schema
	AdditionalProperties *bool
}

// strict reports whether every property is required and no other allowed, and lists have bounds only if they may.
func (s *schema) strict(bounds bool) bool {
	for name, property := range s.Properties {
		if !slices.Contains(s.Required, name) || !property.strict(bounds) {
			return false
		}
	}
	boundsAllowed := bounds || s.MaxItems == 0
	strictItems := s.Items == nil || s.Items.strict(bounds)
	closed := s.Type != "object" || s.AdditionalProperties != nil && !*s.AdditionalProperties
	return boundsAllowed && strictItems && closed
}

const anthropic, openAI, ollama, embeddings = "/v1/messages", "/v1/chat/completions", "/api/chat", "/v1/embeddings"

func quote(s string) []byte {
	data, _ := json.Marshal(s) // a string always encodes
	return data
}

type exchange struct {
	http.ResponseWriter
	api string
}

func (x exchange) print(layout string, args ...any) { _, _ = fmt.Fprintf(x, layout, args...) }

func (x exchange) fail(status int, code, message string) {
	x.WriteHeader(status)
	switch x.api {
	case anthropic:
		x.print(`{"type":"error","error":{"type":%s,"message":%s}}`, quote(code), quote(message))
	case ollama:
		x.print(`{"error":%s}`, quote(message))
	default:
		x.print(`{"error":{"message":%s,"type":"error","param":null,"code":%s}}`, quote(message), quote(code))
	}
}

// answer sends a text, with the reason for stopping under OpenAI's name.
func (x exchange) answer(text, stop string, input int) {
	switch x.api {
	case anthropic:
		stop = map[string]string{"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}[stop]
		half := strings.LastIndexByte(text[:len(text)/2], ' ') + 1
		x.print(`{"type":"message","content":[{"type":"thinking","thinking":"{hm}"},{"type":"text","text":%s},{"type":"text","text":%s}],`+
			`"stop_reason":%q,"usage":{"input_tokens":%d,"output_tokens":%d}}`, quote(text[:half]), quote(text[half:]), stop, input, len(text)/4)
	case ollama:
		x.print(`{"message":{"role":"assistant","content":%s},"done":true,"done_reason":%q,"prompt_eval_count":%d,"eval_count":%d}`, quote(text), stop, input, len(text)/4)
	default:
		x.print(`{"choices":[{"message":{"role":"assistant","content":%s,"refusal":null},"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`,
			quote(text), stop, input, len(text)/4)
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	x := exchange{w, r.URL.Path}
	var req request
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&req)
	_, _ = io.Copy(io.Discard, r.Body) // only then is a closed connection noticed
	lacksRequired := x.api == anthropic && (r.Header.Get("Anthropic-Version") != "2023-06-01" || req.MaxTokens == 0)
	switch {
	case r.Method != http.MethodPost || !slices.Contains([]string{anthropic, openAI, ollama, embeddings}, x.api):
		x.fail(http.StatusNotFound, "not_found_error", "no such route")
	case x.api == anthropic && r.Header.Get("X-Api-Key") != Key, x.api == openAI && r.Header.Get("Authorization") != "Bearer "+Key:
		x.fail(http.StatusUnauthorized, "authentication_error", "invalid key "+r.Header.Get("X-Api-Key")+r.Header.Get("Authorization"))
	case err != nil || req.Model == "" || lacksRequired:
		x.fail(http.StatusBadRequest, "invalid_request_error", fmt.Sprint("bad request: ", err))
	default:
		hang := false
		s.Do(func(b *Behaviour) { hang = b.respond(x, &req) })
		if hang {
			<-r.Context().Done()
		}
	}
}

func (b *Behaviour) respond(x exchange, req *request) (hang bool) {
	call := Call{System: req.System}
	for _, m := range req.Messages {
		if m.Role == "system" {
			call.System += m.Content
		} else {
			call.User += m.Content
		}
	}
	for _, s := range []*schema{req.OutputConfig.Format.Schema, req.ResponseFormat.JSONSchema.Schema, req.Format} {
		call.Schema = call.Schema || s != nil
		if s != nil && !s.strict(x.api != anthropic && !b.Unbounded) {
			x.fail(http.StatusBadRequest, "invalid_request_error", "the schema is not strict, or has maxItems")
			return false
		}
	}
	fault := b.Fault
	b.Calls = append(b.Calls, call)
	if len(b.Faults) > 0 {
		fault, b.Faults = b.Faults[0], b.Faults[1:]
	}
	if fault != "" {
		return x.fault(fault)
	}
	on := func(flag *bool) bool { return flag == nil || *flag }
	tokens := len(call.System+call.User) / 4
	limit := b.Context
	silent := b.Silent
	if x.api == ollama && !silent {
		const usualContext = 4096
		limit = max(req.Options.Context, usualContext)
		silent = on(req.Truncate)
		if b.Context > 0 {
			limit = min(limit, b.Context)
		}
	}
	switch over := limit > 0 && tokens > limit; {
	case x.api == embeddings:
		b.embed(x, req.Input)
	case x.api == ollama && on(req.Stream):
		x.print("{\"message\":{\"content\":\"{\"},\"done\":false}\n{\"message\":{\"content\":\"}\"},\"done\":true}\n")
	case b.Reasoning && req.MaxTokens > 0:
		x.fail(http.StatusBadRequest, "unsupported_parameter", "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
	case b.Formats > 0 && call.Schema, b.Formats > 1 && req.ResponseFormat.Type != "":
		x.fail(http.StatusBadRequest, "invalid_request_error", map[string]string{anthropic: "output_config.format", openAI: "response_format"}[x.api]+" is not supported by this model")
	case over && !silent:
		x.fail(http.StatusBadRequest, map[string]string{openAI: "context_length_exceeded"}[x.api],
			map[string]string{anthropic: "prompt is too long", openAI: "Too many tokens.", ollama: "the input is longer than the context length"}[x.api])
	case over:
		x.answer(b.Answer(Call{User: call.User[max(0, len(call.User)-4*limit):]}), "stop", limit)
	default:
		x.answer(b.Answer(call), "stop", tokens)
	}
	return false
}

func (x exchange) fault(fault string) (hang bool) {
	var status int
	switch _, err := fmt.Sscanf(fault, "%3d", &status); {
	case err == nil:
		_, header, _ := strings.Cut(fault, " ")
		if name, value, ok := strings.Cut(header, ":"); ok {
			x.Header().Set(name, value)
		}
		x.fail(status, "api_error", "it went wrong")
	case fault == "quota":
		x.fail(http.StatusTooManyRequests, "insufficient_quota", "You exceeded your current quota")
	case fault == "error-in-200":
		x.print(`{"error":{"code":502,"message":"the provider went away"}}`)
	case fault == "html":
		x.print("<html>Sign in</html>")
	case fault == "drop":
		panic(http.ErrAbortHandler)
	case fault == "refuse":
		x.answer("", "content_filter", 10)
	case fault == "length":
		x.answer(`{"knowledge":[{"fact":"cut`, "length", 10)
	case fault != "hang":
		x.answer(fault, "stop", 10)
	}
	return fault == "hang"
}
