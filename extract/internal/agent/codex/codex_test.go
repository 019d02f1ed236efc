package codex_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
)

func line(kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":"2026-03-01T10:00:00Z","type":%q,"payload":{%s}}`+"\n", kind, payload)
}

func meta(id, fields string) string {
	return line("session_meta", fmt.Sprintf(`%s"id":%q,"cwd":"/src/shop"`, fields, id))
}

func turn(id string) string {
	return line("event_msg", `"type":"task_started","turn_id":`+readtest.Quote(id))
}

func asks(text string) string {
	return line("event_msg", `"type":"user_message","message":`+readtest.Quote(text))
}

// call is a tool call and its output. A name of "exec" makes it a script.
func call(id, name, input string, output ...string) string {
	kind, field := "function_call", "arguments"
	if name == "exec" || name == "apply_patch" {
		kind, field = "custom_tool_call", "input"
	}
	for i := range output {
		output[i] = `{"type":"input_text","text":` + readtest.Quote(output[i]) + "}"
	}
	return line("response_item", fmt.Sprintf(`"type":%q,"call_id":%q,"name":%q,%q:%s`, kind, id, name, field, readtest.Quote(input))) +
		line("response_item", fmt.Sprintf(`"type":"%s_output","call_id":%q,"output":[%s]`, kind, id, strings.Join(output, ",")))
}

func TestCalls(t *testing.T) {
	const done = "Script completed\nWall time 1 seconds\nOutput:\n"
	for _, test := range []struct{ name, log, want, output string }{
		{"argument vector", call("a", "shell", `{"command":["bash","-lc","make all"]}`, `{"output":"no rule","metadata":{"exit_code":2}}`), "$ make all !2", "no rule"},
		{"bare argument vector", call("a", "shell", `{"command":["rg","a b"]}`, `{"output":"x","metadata":{"exit_code":0}}`), "$ rg 'a b'", "x"},
		{"shell_command", call("a", "shell_command", `{"command":"make"}`, "Exit code: 1\nWall time: 0 seconds\nOutput:\nExit code: 0"), "$ make !1", "Exit code: 0"},
		{"rejected", call("a", "exec_command", `{"cmd":"make"}`, "exec command rejected by user"), "$ make refused", "exec command rejected by user"},
		{"write_stdin",
			call("a", "exec_command", `{"cmd":"make"}`, "Chunk ID: 1\nProcess running with session ID 7\nOutput:\none\n") +
				call("b", "write_stdin", `{"session_id":7,"chars":""}`, "Chunk ID: 2\nProcess exited with code 3\nOutput:\ntwo"), "$ make !3", "one\ntwo"},
		{"script without a status", call("a", "exec", `text((await tools.exec_command({cmd: 'make'})).output)`, done, "no rule"), "$ make ?", "no rule"},
		{"script that prints a status", call("a", "exec", "const cmd = `make`; await tools.exec_command({cmd})", done, "no rule\nexit_code=2"), "$ make !2", "no rule\n"},
		{"script of two", call("a", "exec", `await tools.exec_command({"cmd":"a"}); await tools.exec_command({cmd:"b \"c\""})`,
			done, `{"output":"x","exit_code":0}`, `{"output":"y","exit_code":1}`), "$ a\n$ b \"c\" !1", "x"},
		{"wait",
			call("a", "exec", `await tools.exec_command({cmd:"make"})`, "Script running with cell ID 4\nOutput:\n") +
				call("b", "wait", `{"cell_id":"4"}`, done, `{"output":"late","exit_code":2}`), "$ make !2", "late"},
		{"write_stdin in a script",
			call("a", "exec", `await tools.exec_command({cmd:"make"})`, done, `{"output":"one ","session_id":7}`) +
				call("b", "exec", `await tools.write_stdin({session_id:7})`, done, `{"output":"two","exit_code":0}`), "$ make", "one two"},
		{"patch", call("a", "apply_patch", "*** Begin Patch\n*** Update File: a.go\n-x\n+y\n*** Add File: /src/shop/b/c.go\n+z\n*** End Patch", "Done"), "edit a.go\nedit b/c.go", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			sessions := readtest.Read(t, meta("s", "")+test.log)
			readtest.Expect(t, sessions, "# s\n"+test.want)
			readtest.Equal(t, sessions[0].Events[0].Output, test.output)
		})
	}
}

func TestWithoutEnvelope(t *testing.T) {
	sessions := readtest.Read(t, `{"id":"s","timestamp":"2025-08-01T10:00:00Z","instructions":null}
{"record_type":"state"}
{"type":"message","role":"user","content":[{"type":"input_text","text":"<environment_context><cwd>/src/shop</cwd></environment_context>"}]}
{"type":"message","role":"user","content":[{"type":"input_text","text":"Build"}]}
{"type":"local_shell_call","call_id":"a","action":{"type":"exec","command":["make"]}}
{"type":"function_call_output","call_id":"a","output":"{\"output\":\"\",\"metadata\":{\"exit_code\":0}}"}
{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Built."}]}`)
	readtest.Expect(t, sessions, "# s\n> Build\n$ make\n< Built.")
	readtest.Equal(t, sessions[0].Dir, "/src/shop")
}

func TestHumanWords(t *testing.T) {
	readtest.Expect(t, readtest.Read(t, meta("s", "")+line("response_item", `"type":"message","role":"user","content":[{"text":"injected"},{"text":"Build"}],`+
		`"internal_chat_message_metadata_passthrough":{"content_item_kinds":["other","user.text"]}`)), "# s\n> Build")

	sessions := readtest.Read(t, meta("s", "")+turn("1")+asks("# Files mentioned by the user:\na.go\n## My request for Codex:\nFix it")+asks("Add a test too")+
		turn("2")+asks("<heartbeat>poll</heartbeat>")+turn("3")+asks("Ship it"))
	readtest.Expect(t, sessions, "# s\n> Fix it\n> Add a test too\n> Ship it")
	readtest.Equal(t, len(sessions[0].Turns()), 3)
}

func TestForkThatCopiesHistory(t *testing.T) {
	for name, turn := range map[string]func(string) string{"with turn ids": turn, "without": func(string) string { return "" }} {
		t.Run(name, func(t *testing.T) {
			build := func(id string) string {
				return call(id, "shell_command", `{"command":"make"}`, "Exit code: 0\nOutput:\n")
			}
			origin := meta("s", "") + turn("1") + asks("Build") + build("a")
			fork := meta("fork", `"forked_from_id":"s",`) + origin + turn("2") + asks("Build") + build("b")
			readtest.Expect(t, readtest.Read(t, fork, origin), "# s\n> Build\n$ make\n# fork s\n> Build\n$ make")
		})
	}
}

func TestPatchInsidePrivateElement(t *testing.T) {
	patch := "*** Begin Patch\n*** Update File: a.md\n <private>\n-old salary\n+new salary\n </private>\n+public\n*** End Patch"
	e := readtest.Read(t, meta("s", "")+call("a", "apply_patch", patch, "Done"))[0].Events[0]
	readtest.Equal(t, e.Old+e.New, "public")
}

func TestRecorded(t *testing.T) {
	readtest.Expect(t, readtest.ReadPaths(t, "testdata/recorded"), `
		# 01a2acf0-23ae
		> Run the tests, set the price to 12 and commit.
		< I will run the tests.
		$ sh tests.sh !2
		$ sh test.sh
		edit price.txt !0
		edit price.txt
		mcp__kb__search
		$ git commit -am "Raise price"
		< Raised the price and committed.
		> Have a helper list the files.
		spawn_agent
		. wait_agent refused
		< Four files.
		# 01a2acf0-6490 01a2acf0-23ae
		> No, use make check instead.
		< Forked.
		# 01a2acf0-7619
		> Run the tests, set the price to 14 and commit.
		< I will run the tests.
		$ sh tests.sh !2
		$ sh test.sh
		edit price.txt !0
		edit price.txt
		$ git commit -am "Raise price again"
		< Raised the price and committed.
		# 01a2acf4-8720
		> Run the tests.
		$ sh test.sh
		$ sleep 2; exit 3 !3
		$ sleep 3
		< Done.`)
}

func TestSubagentAloneTakesItsDelegation(t *testing.T) {
	paths, _ := filepath.Glob("testdata/recorded/*T11-22-40-*")
	s := readtest.ReadPaths(t, paths[0])[0]
	readtest.Equal(t, s.Record().Task, "lister")
	readtest.Equal(t, s.Events[0].Relayed, true)
}

func TestWordsThatAreNotThePersons(t *testing.T) {
	prompt := func(text string) string {
		return turn(text) + line("response_item", `"type":"message","role":"user","content":[{"type":"input_text","text":"`+text+`"}]`) + asks(text)
	}
	says := func(text string) string {
		return line("event_msg", `"type":"agent_message","message":`+readtest.Quote(text))
	}
	back := func(n int) string {
		return line("event_msg", fmt.Sprint(`"type":"thread_rolled_back","num_turns":`, n))
	}
	readtest.Expect(t, readtest.Read(t,
		meta("one", "")+prompt("A")+says("Rounded.\n\n::git-push{cwd=\"/src\"}")+prompt("B")+prompt("C")+says("c")+back(1)+prompt("D")+back(2)+
			prompt("E")+says(`::code-comment{title="Tax" body="It is \"net\"." file="a.go"}`),
		meta("review", `"source":{"subagent":{"other":"guardian"}},`)+prompt("Assess this")), `
		# one
		> A
		< Rounded.
		> E
		< It is "net".`)
}
