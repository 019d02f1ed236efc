package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// payload is what an agent sends to a hook, in each agent's spelling.
type payload struct {
	Session      string `json:"session_id"`
	CamelSession string `json:"sessionId"`
	Conversation string `json:"conversation_id"`
	Subagent     string `json:"agent_id"`

	Dir   string   `json:"cwd"`
	Roots []string `json:"workspace_roots"`

	Source      string `json:"source"` // why a session starts
	Prompt      string `json:"prompt"`
	Transformed string `json:"transformedPrompt"`

	Tool       string          `json:"tool_name"`
	CamelTool  string          `json:"toolName"`
	Input      json.RawMessage `json:"tool_input"`
	CamelInput json.RawMessage `json:"toolArgs"`
	Response   json.RawMessage `json:"tool_response"`
	Output     json.RawMessage `json:"tool_output"`
	Result     json.RawMessage `json:"toolResult"`

	Error        json.RawMessage `json:"error"`
	ErrorMessage string          `json:"error_message"`
	Interrupted  bool            `json:"is_interrupt"`

	CursorVersion string          `json:"cursor_version"`
	Timestamp     json.RawMessage `json:"timestamp"`
	Transcript    string          `json:"transcript_path"`

	Probe bool `json:"git_knowledge_probe"` // it comes from [Status]

	CamelTranscript string            `json:"transcriptPath"`
	LastReply       string            `json:"last_assistant_message"`
	SentBack        bool              `json:"stop_hook_active"` // a hook has prolonged this turn already
	Background      []json.RawMessage `json:"background_tasks"`
	Mode            string            `json:"permission_mode"`
}

// readPayload does not wait for the input to be closed. PowerShell starts it with a byte order mark.
func readPayload(input io.Reader) (*payload, error) {
	const largest = 32 << 20
	in := new(payload)
	return in, json.NewDecoder(text.Reader(io.LimitReader(input, largest))).Decode(in)
}

// conversation names one context of the model's. A subagent has its own.
func (in *payload) conversation() string {
	if in.id() == "" {
		return ""
	}
	return in.id() + "/" + in.Subagent
}

func (in *payload) id() string { return cmp.Or(in.Conversation, in.Session, in.CamelSession) }

// session returns the name that the session has once it is mined, or "".
func (in *payload) session(a *agent) string {
	if name := a.logs + "/" + in.id(); format.ValidSessionName(name) {
		return name
	}
	return ""
}

func (in *payload) dir() string {
	if in.Dir != "" || len(in.Roots) == 0 {
		return cmp.Or(in.Dir, ".")
	}
	if root := in.Roots[0]; len(root) > 2 && root[0] == '/' && root[2] == ':' {
		return root[1:] // Cursor on Windows: /c:/src
	}
	return in.Roots[0]
}

// borrowed reports whether Cursor or Copilot is running a hook that it found in
// Claude Code's settings. Each has hooks of its own, and would hear everything twice.
func (in *payload) borrowed(a *agent) bool {
	cursor := in.CursorVersion != ""
	copilot := in.Timestamp != nil && in.Transcript == ""
	return a.name == "claude-code" && (cursor || copilot)
}

// request returns the prompt without what Gemini puts before it: the output of other hooks.
func (in *payload) request() string {
	const end = "</hook_context>"
	if at := strings.LastIndex(in.Prompt, end); at >= 0 {
		return strings.TrimSpace(in.Prompt[at+len(end):])
	}
	return strings.TrimSpace(in.Prompt)
}

// calls returns the tool call that the payload reports, as an event for each file of a patch.
func (in *payload) calls(failed bool) []transcript.Event {
	arguments := unquote(in.Input) + unquote(in.CamelInput)
	result := cmp.Or(unquote(in.Response), unquote(in.Output), unquote(in.Result), unquote(in.Error), in.ErrorMessage)
	var wrapped struct {
		Gemini  string `json:"llmContent"`
		Copilot string `json:"textResultForLlm"`
	}
	_ = json.Unmarshal([]byte(result), &wrapped) // most results are not wrapped
	return extract.ReadCall(cmp.Or(in.Tool, in.CamelTool), []byte(arguments), cmp.Or(wrapped.Gemini, wrapped.Copilot, result), failed)
}

// unquote returns the text of a JSON string, and any other value as it is.
func unquote(raw json.RawMessage) (s string) {
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return s
}

// reply is what a hook prints, in each agent's spelling.
type reply struct {
	Specific     *specificReply `json:"hookSpecificOutput,omitempty"`
	Continue     bool           `json:"continue,omitempty"`
	SnakeContext string         `json:"additional_context,omitempty"`
	CamelContext string         `json:"additionalContext,omitempty"`
	Prompt       string         `json:"modifiedTransformedPrompt,omitempty"`
	Context      string         `json:"context,omitempty"`
	Decision     string         `json:"decision,omitempty"`
	Reason       string         `json:"reason,omitempty"`
}

type specificReply struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// claudeReply serves Codex and Gemini too.
func claudeReply(event string, _ *payload, context string) reply {
	return reply{Specific: &specificReply{event, context}}
}

func cursorReply(event string, _ *payload, context string) reply {
	return reply{SnakeContext: context, Continue: event == "beforeSubmitPrompt"}
}

// copilotReply can add to a prompt only by rewriting what the model is sent.
func copilotReply(event string, in *payload, context string) reply {
	if event == "userPromptTransformed" {
		return reply{Prompt: cmp.Or(in.Transformed, in.Prompt) + "\n\n" + context}
	}
	return reply{CamelContext: context}
}

func pluginReply(_ string, _ *payload, context string) reply { return reply{Context: context} }

func (r reply) encode() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r) // strings always encode
	return out.Bytes()
}
