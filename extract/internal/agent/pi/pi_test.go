package pi_test

import (
	"fmt"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
)

const testHeader = `{"type":"session","version":3,"id":"one","timestamp":"2026-03-01T10:00:00Z","cwd":"/src/shop"}` + "\n"

func testSaid(id, parent, role, text string) string {
	if parent != "null" {
		parent = readtest.Quote(parent)
	}
	return fmt.Sprintf(`{"type":"message","id":%q,"parentId":%s,"timestamp":"2026-03-01T10:00:01Z","message":{"role":%q,"content":%s}}`+"\n", id, parent, role, readtest.Quote(text))
}

func TestFollowsTheLastBranch(t *testing.T) {
	readtest.Expect(t, readtest.Read(t, testHeader+testSaid("z", "null", "user", "Typo.")+
		testSaid("a", "null", "user", "Fix it.")+testSaid("b", "a", "assistant", "How?")+
		testSaid("c", "b", "user", "Rewrite it.")+testSaid("d", "c", "assistant", "Rewritten.")+
		`{"type":"branch_summary","id":"e","parentId":"b","summary":"Tried a rewrite."}`+"\n"+
		testSaid("f", "e", "user", "<skill name=\"patch\" location=\"x\">\nBe brief.\n</skill>\n\nthe cart")+
		testSaid("h", "lost", "assistant", "Patched.")),
		"# one\n> Fix it.\n< How?\n> /skill:patch the cart\n< Patched.")
}

func TestFork(t *testing.T) {
	const fork = `{"type":"session","id":"fork","timestamp":"2026-03-01T11:00:00Z","cwd":"/src/shop","parentSession":"C:\\my_logs\\2026-03-01T10-00-00-000Z_one.jsonl"}` + "\n"
	shared := testSaid("a", "null", "user", "Fix it.")
	readtest.Expect(t, readtest.Read(t, fork+shared+testSaid("c", "a", "assistant", "Another way."), testHeader+shared+testSaid("b", "a", "assistant", "One way.")),
		"# one\n> Fix it.\n< One way.\n# fork one\n< Another way.")
}

func TestCallsInTheFirstVersion(t *testing.T) {
	sessions := readtest.Read(t, testHeader+`
		{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"a|fc","name":"bash","arguments":{"command":"serve"}},{"type":"toolCall","id":"b","name":"edit","arguments":{"path":"a.go","oldText":"x","newText":"y"}}]}}
		{"type":"message","message":{"role":"toolResult","toolCallId":"a|fc","isError":true,"content":[{"type":"text","text":"Command timed out after 5 seconds"}]}}
		{"type":"message","message":{"role":"toolResult","toolCallId":"b","isError":true,"content":[{"type":"text","text":"Could not find the exact text"}]}}
		{"type":"message","message":{"role":"bashExecution","command":"ls","exitCode":0}}
		{"type":"message","message":{"role":"assistant","stopReason":"aborted","content":[{"type":"toolCall","id":"c","name":"bash","arguments":{"command":"rm"}}]}}`)
	readtest.Expect(t, sessions, "# one\n$ serve refused\nedit a.go !0\n^C")
	readtest.Equal(t, sessions[0].Events[0].At+sessions[0].Events[1].New, "ay")
}
