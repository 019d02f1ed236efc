package extract_test

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/block"
)

// Each log has a turn, our request with what the agent did about it, and then a further reply.
var reflected = map[string]string{
	"claude-code": `{"type":"user","sessionId":"s","uuid":"1","message":{"content":"Why?"}}
{"type":"assistant","sessionId":"s","uuid":"2","message":{"content":"Because."}}
{"type":"attachment","uuid":"3","attachment":{"type":"hook_additional_context","content":["REQUEST"],"hookEvent":"Stop"}}
{"type":"system","subtype":"stop_hook_summary","uuid":"4"}
{"type":"assistant","sessionId":"s","uuid":"5","message":{"content":[{"type":"tool_use","id":"c","name":"Bash","input":{"command":"git knowledge add --from-agent x"}}]}}
{"type":"assistant","sessionId":"s","uuid":"6","message":{"content":"Recorded."}}
{"type":"system","subtype":"stop_hook_summary","uuid":"7"}
{"type":"user","sessionId":"s","uuid":"8","message":{"content":"What else?"}}
{"type":"assistant","sessionId":"s","uuid":"9","message":{"content":"Nothing."}}`,
	"codex": `{"type":"session_meta","payload":{"id":"s","source":"cli"}}
{"type":"event_msg","payload":{"type":"user_message","message":"Why?"}}
{"type":"event_msg","payload":{"type":"agent_message","message":"Because."}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"<hook_prompt hook_run_id=\"stop:4\">ESCAPED</hook_prompt>"}]}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"c","arguments":"{\"cmd\":\"git knowledge add --from-agent x\"}"}}
{"type":"event_msg","payload":{"type":"agent_message","message":"Recorded."}}
{"type":"event_msg","payload":{"type":"user_message","message":"What else?"}}
{"type":"event_msg","payload":{"type":"agent_message","message":"Nothing."}}`,
	"gemini-cli":              geminiReflected(`{"id":"3","type":"warning","content":"Agent execution blocked: REQUEST"}`),
	"gemini-cli, unannounced": geminiReflected(""),
	"copilot-cli": `{"type":"session.start","id":"0","data":{"sessionId":"s"}}
{"type":"user.message","id":"1","data":{"content":"Why?"}}
{"type":"assistant.message","id":"2","data":{"content":"Because."}}
{"type":"hook.end","id":"3","data":{"output":{"decision":"block","reason":"REQUEST"}}}
{"type":"user.message","id":"4","data":{"content":"REQUEST"}}
{"type":"tool.execution_start","id":"5","data":{"toolCallId":"c","toolName":"bash","arguments":{"command":"git knowledge add --from-agent x"}}}
{"type":"assistant.message","id":"6","data":{"content":"Recorded."}}
{"type":"user.message","id":"7","data":{"content":"What else?"}}
{"type":"assistant.message","id":"8","data":{"content":"Nothing."}}`,
}

func geminiReflected(warning string) string {
	return `{"sessionId":"s","projectHash":"h","startTime":"2026-03-01T10:00:00Z"}
{"id":"1","type":"user","content":[{"text":"Why?"}]}
{"id":"2","type":"gemini","content":"Because."}
` + warning + `
{"id":"4","type":"user","content":[{"text":"REQUEST"}]}
{"id":"5","type":"gemini","content":"","toolCalls":[{"id":"c","name":"run_shell_command","args":{"command":"git knowledge add --from-agent x"}}]}
{"id":"6","type":"gemini","content":"Recorded."}
{"id":"7","type":"user","content":[{"text":"What else?"}]}
{"id":"8","type":"gemini","content":"Nothing."}`
}

func TestReflectionLeavesTheConversationAsItWas(t *testing.T) {
	quoted, _ := json.Marshal(block.Request("Always record lessons.")) // a string always encodes
	request := strings.Trim(string(quoted), `"`)
	escaped := strings.NewReplacer(`\u003c`, "&lt;", `\u003e`, "&gt;").Replace(request)
	for name, log := range reflected {
		t.Run(name, func(t *testing.T) {
			log = strings.NewReplacer("REQUEST", request, "ESCAPED", escaped).Replace(log)
			logs, err := extract.Identify(logfile.Snapshot("log.jsonl", func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(log)), nil }))
			sessions, errs := extract.Read(logs)
			if len(sessions) != 1 {
				t.Fatal(len(sessions), err, errs)
			}
			s := sessions[0]
			var said []string
			for _, m := range s.Said() {
				said = append(said, string(m.Role)+": "+m.Text)
			}
			if want := []string{"prompt: Why?", "answer: Because.", "prompt: What else?", "answer: Nothing."}; !slices.Equal(said, want) {
				t.Errorf("got %q, want %q", said, want)
			}
			if answer := s.Turns()[0].Answer; answer != "Because." {
				t.Errorf("the first answer is %q", answer)
			}
			if !slices.ContainsFunc(s.Events, func(e transcript.Event) bool { return e.Remembers() != "" }) {
				t.Error("the call that recorded the lesson is gone")
			}
		})
	}
}
