package transcript_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
)

func TestMemoryTools(t *testing.T) {
	gemini := func(arguments, status string) string {
		return `{"sessionId":"one","projectHash":"ab","startTime":"2026-03-01T10:00:00Z","kind":"main"}
			{"id":"1","type":"user","content":"Note it."}
			{"id":"2","type":"gemini","content":"","toolCalls":[{"id":"c","name":"save_memory","args":` + arguments + `,"status":"` + status + `"}]}` + "\n"
	}
	hermes := func(arguments string) string {
		return `{"id":"one","source":"cli","started_at":1,"messages":[` + readtest.ChatSays("user", "Note it.") + "," +
			readtest.ChatCalls("c", "memory", arguments, `{"success":true}`) + "]}\n"
	}
	copilot := func(result string) string {
		return `{"type":"session.start","data":{"sessionId":"one","context":{"cwd":"/src/shop"}}}
			{"type":"tool.execution_start","data":{"toolCallId":"c","toolName":"store_memory","arguments":` +
			`{"subject":"money","fact":"Use cents.","citations":"tax.go:3","reason":"Floats drift.","category":"general"}}}
			{"type":"tool.execution_complete","data":{"toolCallId":"c",` + result + `}}` + "\n"
	}
	cursor := func(arguments string) string {
		return `{"role":"user","message":{"content":[{"type":"text","text":"<user_query>Note it.</user_query>"}]}}
			{"role":"assistant","message":{"content":[{"type":"text","text":"Noting."},{"type":"tool_use","name":"update_memory","input":` + arguments + `}]}}` + "\n"
	}
	for _, c := range []struct{ log, want string }{
		{gemini(`{"fact":"Use cents."}`, "success"), "gemini-cli: >Use cents."},
		{gemini(`{"fact":"Use cents."}`, "cancelled"), ""},
		{hermes(`{"action":"add","target":"memory","content":"Use cents."}`), "hermes: >Use cents."},
		{hermes(`{"action":"replace","target":"memory","old_text":"floats","new_text":"Use cents."}`), "hermes: floats>Use cents."},
		{hermes(`{"target":"memory","operations":[{"action":"remove","old_text":"floats"},{"action":"add","content":"Use cents."}]}`), "hermes: floats>hermes: >Use cents."},
		{hermes(`{"action":"add","target":"user","content":"Lives in Lisbon."}`), ""},
		{copilot(`"success":true,"result":{"content":"Stored."}`), "copilot-cli: >Use cents."},
		{copilot(`"success":false,"error":{"message":"Resource not found","code":"failure"}`), ""},
		{cursor(`{"action":"create","title":"Money","knowledge_to_store":"Use cents."}`), "cursor: >Use cents."},
		{cursor(`{"action":"delete","existing_knowledge_id":"7"}`), ""},
	} {
		var got strings.Builder
		for _, w := range readtest.Read(t, c.log)[0].MemoryWrites() {
			fmt.Fprintf(&got, "%s: %s>%s", w.Page.Agent, w.Old, w.New)
		}
		if got.String() != c.want {
			t.Errorf("got %q, want %q, from\n%s", got.String(), c.want, c.log)
		}
	}
}

func TestRemembers(t *testing.T) {
	codex := `{"type":"session_meta","payload":{"id":"one","cwd":"/src/shop","source":"cli"}}
		{"type":"response_item","payload":{"type":"function_call","name":"mcp__git_knowledge__remember","call_id":"c","arguments":"{\"content\":\"Use cents.\"}"}}` + "\n"
	readtest.Equal(t, readtest.Read(t, codex)[0].Events[0].Remembers(), "Use cents.")
}
