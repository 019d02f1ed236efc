package transcript_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

func turnsOf(t *testing.T, logs ...string) []archive.Turn {
	t.Helper()
	return transcript.Conversations(readtest.Read(t, logs...))[0]
}

// expectSaid compares the messages, each as "TURN ROLE TEXT" with a dot before a subagent's role.
func expectSaid(t *testing.T, turns []archive.Turn, want ...string) {
	t.Helper()
	var got []string
	for _, turn := range turns {
		for _, m := range turn.Messages {
			got = append(got, fmt.Sprintf("%d %s%s %s", turn.Number, map[bool]string{true: "."}[m.Subagent], m.Role, m.Text))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%q\nwant\n%q", got, want)
	}
}

// claudeLog writes a log of Claude Code, a second for each record.
type claudeLog struct {
	strings.Builder
	second int
	agent  string // if it is a subagent's
}

func (l *claudeLog) record(kind, fields string) {
	l.second++
	fmt.Fprintf(&l.Builder, `{"type":%q,"uuid":"u%s%d","sessionId":"one","isSidechain":%t,"agentId":%q,"cwd":"/src/shop","timestamp":"2026-03-01T10:00:%02dZ",%s}`+"\n",
		kind, l.agent, l.second, l.agent != "", l.agent, l.second, fields)
}

func (l *claudeLog) say(role, text string) {
	l.record(role, `"message":{"content":[{"type":"text","text":`+readtest.Quote(text)+`}]}`)
}

func (l *claudeLog) call(tool, input, result string) {
	id := fmt.Sprint("call", l.agent, l.second)
	l.record("assistant", fmt.Sprintf(`"message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}`, id, tool, input))
	l.record("user", fmt.Sprintf(`"message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":%s,"is_error":%t}]}`,
		id, readtest.Quote(result), strings.HasPrefix(result, "The user doesn't")))
}

func TestWorkOfATurn(t *testing.T) {
	turns := turnsOf(t, string(shop.Claude(`
		> Fix /src/shop/cart.go
		< Looking.
		read cart.go
		read docs/tax.md
		$ sed -n 1,9p tax.go | head
		$ rg nothing
		! 1
		$ go test ./...
		| --- FAIL: TestTotal (0.01s)
		|     cart_test.go:9: got 99, want 100
		| FAIL
		! 1
		$ go test ./...
		| --- FAIL: TestTotal (0.02s)
		|     cart_test.go:9: got 99, want 100
		| FAIL
		! 1
		edit cart.go|total := sum(items)|total := sum(items)\n  total = round(total)\n}
		$ git commit -m Rejected
		| fatal: unable to write
		! 128
		$ git commit -m 'Round last' -m 'Co-Authored-By: Bot <bot@example.com>'
		| [main 1a2b3c4] Round last
		< It is rounded last.
		> yes
		< Done.
		> Now the tax.`)))
	expectSaid(t, turns, "1 prompt Fix cart.go", "1 remark Looking.",
		"1 failure $ go test ./...\n--- FAIL: TestTotal (0.01s)\ncart_test.go:9: got 99, want 100",
		"1 failure $ git commit -m Rejected\nfatal: unable to write", "1 commit Round last",
		"1 answer It is rounded last.", "1 prompt yes", "1 answer Done.", "2 prompt Now the tax.")
	got := []any{turns[0].Edits, turns[0].Read, turns[0].Commits, turns[0].Ended.Sub(turns[0].Started).Seconds()}
	want := []any{[]archive.Edit{{Path: "cart.go", Lines: []uint32{archive.LineHash("total = round(total)")}}}, []string{"docs/tax.md", "tax.go"}, []string{"1a2b3c4"}, 13.0}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestThePersonsWords(t *testing.T) {
	const rejected = "The user doesn't want to proceed with this tool use. "
	var l claudeLog
	l.say("user", "Add a cache.<system-reminder>Be brief.</system-reminder>")
	l.call("AskUserQuestion", `{"questions":[{"question":"Which \"store\"?","options":[{"label":"Redis","description":"shared"}]},{"question":"How long?"}]}`,
		`User has answered your questions: "Which "store"?"="Redis", "How long?"="A day" user notes: at most. You can now continue with the user's answers in mind.`)
	l.call("ExitPlanMode", `{"plan":"# Cache all"}`, rejected+"To tell you how to proceed, the user said:\nOnly prices.")
	l.call("ExitPlanMode", `{"plan":"# Cache prices"}`, "User has approved your plan.\n\n## Approved Plan (edited by user):\n# Cache net prices")
	l.record("queue-operation", `"operation":"enqueue","content":"Mind the tax."`)
	l.record("queue-operation", `"operation":"enqueue","content":"And the docs."`)
	l.record("queue-operation", `"operation":"remove"`)
	l.record("attachment", `"attachment":{"type":"queued_command","prompt":"And the docs."}`)
	l.call("ExitPlanMode", `{"plan":"# Warm it"}`, "User has approved your plan.")
	l.say("user", "This session is being continued from a previous conversation.")
	l.say("user", transcript.PlanPrefix+"\n\n# Warm it")
	l.call("Write", `{"file_path":"/src/shop/warm.go","content":"package cache\n"}`, "File created")
	turns := turnsOf(t, l.String())
	expectSaid(t, turns, "1 prompt Add a cache.", "1 choice Q: Which \"store\"?\nA: Redis (shared)\n\nQ: How long?\nA: A day, at most",
		"1 prompt Only prices.", "1 plan # Cache net prices", "1 prompt Mind the tax.", "1 prompt And the docs.", "2 plan # Warm it")
	readtest.Equal(t, turns[1].Edits[0].Lines[0], archive.LineHash("package cache"))
}

func TestAReportIsKeptOnce(t *testing.T) {
	var l claudeLog
	l.say("user", "Find the leak.")
	l.call("Agent", `{"prompt":"Search the cart."}`, "It is in Add.\nagentId: a1 (for resuming)\n<usage>total_tokens: 5</usage>")
	l.second += 10
	l.call("Agent", `{"prompt":"Search the tax."}`, "Async agent launched successfully.\nagentId: a2")
	l.say("assistant", "I wait for the other.")
	l.say("user", "<task-notification>\n<result>The tax is clean.</result>\n</task-notification>")
	l.call("TaskOutput", `{}`, "<task_type>local_agent</task_type><status>completed</status><output>The tax is clean.</output>")
	l.say("assistant", "Add leaks.")
	sub := claudeLog{second: 3, agent: "a1"}
	sub.say("user", "Search the cart.")
	sub.say("assistant", "Reading.")
	sub.call("Grep", `{}`, "")
	sub.say("assistant", "It is in Add.")
	expectSaid(t, turnsOf(t, l.String(), sub.String()), "1 prompt Find the leak.", "1 brief Search the cart.", "1 report It is in Add.", "1 .remark Reading.",
		"1 brief Search the tax.", "1 answer I wait for the other.", "1 report The tax is clean.", "1 answer Add leaks.")
}

func TestOtherAgentsTalk(t *testing.T) {
	const asked = "1 choice Q: Which?\nA: Redis"
	for _, c := range []struct {
		tool, arguments, result string
		want                    []string
	}{
		{"request_user_input", `{"questions":[{"id":"s","question":"Which?"}]}`, `{"answers":{"s":{"answers":["Redis"]}}}`, []string{asked}},
		{"ask_user", `{"questions":[{"question":"Which?"}]}`, `{"answers":{"0":"Redis"}}`, []string{asked}},
		{"ask_user", `{"question":"Which?","choices":["Redis"]}`, "User selected: Redis", []string{asked}},
		{"clarify", `{"question":"Which?"}`, `{"question":"Which?","user_response":"Redis"}`, []string{asked}},
		{"question", `{"questions":[{"question":"Which?"}]}`, "The user dismissed this question", nil},
		{"exit_plan_mode", `{"summary":"# Plan"}`, "Plan not approved.", nil},
		{"task", `{"prompt":"Look."}`, "task_id: ses_1\n\n<task_result>\nFound.\n</task_result>", []string{"1 brief Look.", "1 report Found."}},
		{"delegate_task", `{"tasks":[{"goal":"Look."}]}`, `{"results":[{"status":"completed","summary":"Found."}]}`, []string{"1 brief Look.", "1 report Found."}},
		{"spawn_agent", `{"message":"Look."}`, `{"agent_id":"a"}`, []string{"1 brief Look."}},
		{"wait_agent", `{}`, `{"status":{"a":{"completed":"Found."}}}`, []string{"1 report Found."}},
	} {
		log := "[" + readtest.ChatSays("user", "Go.") + "," + readtest.ChatCalls("c1", c.tool, c.arguments, c.result) + "]"
		expectSaid(t, turnsOf(t, log), append([]string{"1 prompt Go."}, c.want...)...)
	}
}

func TestCodexPlanIsKeptOnceApproved(t *testing.T) {
	plan := func(text string) string {
		return `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"Plan","text":"` + text + `"}}}` + "\n"
	}
	log := string(shop.Codex("> Plan a cache.")) + plan("# First") + plan("# Second") +
		`{"type":"event_msg","payload":{"type":"user_message","message":"Implement the plan."}}` + "\n"
	expectSaid(t, turnsOf(t, log), "1 prompt Plan a cache.", "2 prompt Implement the plan.", "2 plan # Second")
}

func TestProseIsWhole(t *testing.T) {
	long := strings.TrimSpace(strings.Repeat("A long explanation.\n", 5000))
	var l claudeLog
	l.say("user", "See "+strings.Repeat("QUJD", 750_000)+" and\n"+strings.Repeat(strings.Repeat("QUJD", 19)+"\n", 20)+"tell me why.")
	for range 1500 { // more output than a session holds on to
		fmt.Fprintf(&l.Builder, `{"type":"assistant","sessionId":"one","message":{"content":[{"type":"tool_use","id":"c","name":"Bash","input":{"command":"cat log"}}]}}`+"\n"+
			`{"type":"user","sessionId":"one","message":{"content":[{"type":"tool_result","tool_use_id":"c","content":"%s"}]}}`+"\n", strings.Repeat(`a line of the log\n`, 1400))
	}
	l.say("assistant", long)
	l.say("user", "Start. "+strings.Repeat(long, 4)+" End.")
	turns := turnsOf(t, l.String())
	readtest.Equal(t, turns[0].Request(), "See [DATA] and\n[DATA]\ntell me why.")
	readtest.Equal(t, turns[0].Answer() == long, true)
	cut := turns[1].Request()
	readtest.Equal(t, strings.HasPrefix(cut, "Start.") && strings.HasSuffix(cut, "End.") && strings.Contains(cut, " bytes cut …]"), true)
}

func TestASecretGoesFromEveryRole(t *testing.T) {
	const secret = "hunterZq7x91"
	told := "The password is " + secret
	for role, tell := range map[string]func(l *claudeLog){
		"remark": func(l *claudeLog) {
			l.say("assistant", strings.Repeat("word ", 9000)+told+strings.Repeat(" word", 9000))
		},
		"private": func(l *claudeLog) { l.say("assistant", "It is <private>"+secret+"</private>") },
		"choice": func(l *claudeLog) {
			l.call("AskUserQuestion", `{"questions":[{"question":"Login?"}]}`, `"Login?"="`+told+`"`)
		},
		"plan":   func(l *claudeLog) { l.call("ExitPlanMode", `{"plan":"`+told+`"}`, "User has approved your plan.") },
		"brief":  func(l *claudeLog) { l.call("Agent", `{"prompt":"`+told+`"}`, "Done") },
		"report": func(l *claudeLog) { l.call("Agent", `{"prompt":"Look"}`, told) },
		"commit": func(l *claudeLog) {
			l.call("Bash", `{"command":"git commit -m '`+strings.Repeat("word ", 400)+told+`'"}`, "")
		},
		"failure": func(l *claudeLog) { l.call("Bash", `{"command":"deploy | tail"}`, "error: "+told) },
	} {
		var l claudeLog
		l.say("user", "Why does "+secret+" fail?")
		l.call("Read", `{"file_path":"/src/shop/`+secret+`.txt"}`, "")
		tell(&l)
		l.call("Grep", `{}`, "")
		sessions := readtest.Read(t, l.String())
		if stored := fmt.Sprint(transcript.Conversations(sessions), sessions[0].Record()); strings.Contains(stored, "Zq7") {
			t.Errorf("told in a %s, it is stored: %.200s", role, stored)
		}
	}
}
