package copilotcli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
)

const testStart = `{"type":"session.start","data":{"sessionId":"one","context":{"cwd":"/src/shop"}}}` + "\n"

func testCall(tool, arguments, result string) string {
	return fmt.Sprintf(`{"type":"tool.execution_start","data":{"toolCallId":"c","toolName":%q,"arguments":%s}}
		{"type":"tool.execution_complete","data":{"toolCallId":"c",%s}}`+"\n", tool, arguments, result)
}

func testOutput(out string) string {
	return `"success":true,"result":{"content":` + readtest.Quote(out) + `}`
}

func TestCommandsThatOutliveTheirCall(t *testing.T) {
	start := func(command, shell string) string {
		return testCall("bash", `{"command":"`+command+`"}`, testOutput("begun\n<command with shellId: "+shell+" is still running after 30 seconds.>"))
	}
	notice := func(shell string) string {
		return `{"type":"system.notification","data":{"kind":{"type":"shell_completed","shellId":"` + shell + `","exitCode":0}}}` + "\n"
	}
	sessions := readtest.Read(t, testStart+start("make", "1")+start("find /", "2")+start("sleep 40", "3")+start("serve", "4")+
		testCall("read_bash", `{"shellId":"1"}`, testOutput("broke\n<shellId: 1 completed with exit code 2>"))+
		testCall("stop_bash", `{"shellId":"2"}`, testOutput("<command with id: 2 stopped>"))+notice("2")+notice("3"))
	readtest.Expect(t, sessions, "# one\n$ make !2\n$ find / refused\n$ sleep 40\n$ serve ?\nread_bash\nstop_bash")
	readtest.Equal(t, strings.TrimSpace(sessions[0].Events[0].Output), "begun\nbroke")
}

func TestPatchesRefusalsAndSubagents(t *testing.T) {
	const prompt = `{"type":"user.message","id":"p","data":{"content":"Fix it."}}` + "\n"
	sessions := readtest.Read(t, testStart+prompt+prompt+
		testCall("apply_patch", readtest.Quote("*** Begin Patch\n*** Update File: a.go\n-a\n+b\n*** Add File: b.go\n+c\n*** End Patch"), testOutput("Done."))+
		testCall("str_replace_editor", `{"command":"view","path":"c.go"}`, `"success":false,"error":{"message":"No such file","code":"failure"}`)+
		testCall("edit", `{"path":"go.mod"}`, `"success":false,"error":{"message":"The user rejected this tool call. User feedback: Use go get.","code":"rejected"}`)+`
		{"type":"user.message","agentId":"sub","data":{"content":"List."}}
		{"type":"assistant.message","agentId":"sub","data":{"content":"Four files.","model":"small"}}
		{"type":"assistant.message","data":{"content":"Fine.","model":"large"}}
		{"type":"abort","data":{"reason":"user initiated"}}`)
	readtest.Expect(t, sessions, `
		# one
		> Fix it.
		edit a.go
		edit b.go
		read c.go !0
		edit go.mod refused
		> Use go get.
		. < Four files.
		< Fine.
		^C`)
	readtest.Equal(t, sessions[0].Model, "large")
}

func TestUnusedSessionIsNoError(t *testing.T) {
	readtest.Equal(t, len(readtest.Read(t, testStart+`{"type":"session.shutdown","data":{}}`)), 0)
}

func TestStopHookIsNotThePerson(t *testing.T) {
	readtest.Expect(t, readtest.Read(t, testStart+`{"type":"user.message","data":{"content":"Fix it"}}
		{"type":"hook.end","data":{"output":"ok"}}
		{"type":"hook.end","data":{"output":{"decision":"block","reason":"Run the tests"}}}
		{"type":"user.message","data":{"content":"Run the tests"}}
		{"type":"assistant.message","data":{"content":"Done."}}
		{"type":"user.message","data":{"content":"Run the tests again"}}
		`), "# one\n> Fix it\n< Done.\n> Run the tests again")
}
