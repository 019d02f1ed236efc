package extract

import (
	"fmt"
	"testing"
)

const piTestHeader = `{"type":"session","version":3,"id":"one","timestamp":"2026-03-01T10:00:00Z","cwd":"/src/shop"}` + "\n"

func piTestSaid(id, parent, role, text string) string {
	if parent != "null" {
		parent = quote(parent)
	}
	return fmt.Sprintf(`{"type":"message","id":%q,"parentId":%s,"timestamp":"2026-03-01T10:00:01Z","message":{"role":%q,"content":%s}}`+"\n", id, parent, role, quote(text))
}

func TestPiFollowsTheLastBranch(t *testing.T) {
	expect(t, read(t, piTestHeader+piTestSaid("z", "null", "user", "Typo.")+
		piTestSaid("a", "null", "user", "Fix it.")+piTestSaid("b", "a", "assistant", "How?")+
		piTestSaid("c", "b", "user", "Rewrite it.")+piTestSaid("d", "c", "assistant", "Rewritten.")+
		`{"type":"branch_summary","id":"e","parentId":"b","summary":"Tried a rewrite."}`+"\n"+
		piTestSaid("f", "e", "user", "<skill name=\"patch\" location=\"x\">\nBe brief.\n</skill>\n\nthe cart")+
		piTestSaid("h", "lost", "assistant", "Patched.")),
		"# one\n> Fix it.\n< How?\n> /skill:patch the cart\n< Patched.")
}

func TestPiFork(t *testing.T) {
	const fork = `{"type":"session","id":"fork","timestamp":"2026-03-01T11:00:00Z","cwd":"/src/shop","parentSession":"C:\\my_logs\\2026-03-01T10-00-00-000Z_one.jsonl"}` + "\n"
	shared := piTestSaid("a", "null", "user", "Fix it.")
	expect(t, read(t, fork+shared+piTestSaid("c", "a", "assistant", "Another way."), piTestHeader+shared+piTestSaid("b", "a", "assistant", "One way.")),
		"# one\n> Fix it.\n< One way.\n# fork one\n< Another way.")
}

func TestPiCallsInTheFirstVersion(t *testing.T) {
	sessions := read(t, piTestHeader+`
		{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"a|fc","name":"bash","arguments":{"command":"serve"}},{"type":"toolCall","id":"b","name":"edit","arguments":{"path":"a.go","oldText":"x","newText":"y"}}]}}
		{"type":"message","message":{"role":"toolResult","toolCallId":"a|fc","isError":true,"content":[{"type":"text","text":"Command timed out after 5 seconds"}]}}
		{"type":"message","message":{"role":"toolResult","toolCallId":"b","isError":true,"content":[{"type":"text","text":"Could not find the exact text"}]}}
		{"type":"message","message":{"role":"bashExecution","command":"ls","exitCode":0}}
		{"type":"message","message":{"role":"assistant","stopReason":"aborted","content":[{"type":"toolCall","id":"c","name":"bash","arguments":{"command":"rm"}}]}}`)
	expect(t, sessions, "# one\n$ serve refused\nedit a.go !0\n^C")
	equal(t, sessions[0].Events[0].At+sessions[0].Events[1].New, "ay")
}
