package extract

import (
	"fmt"
	"strings"
	"testing"
)

const copilotTestStart = `{"type":"session.start","data":{"sessionId":"one","context":{"cwd":"/src/shop"}}}` + "\n"

func copilotTestCall(tool, arguments, result string) string {
	return fmt.Sprintf(`{"type":"tool.execution_start","data":{"toolCallId":"c","toolName":%q,"arguments":%s}}
		{"type":"tool.execution_complete","data":{"toolCallId":"c",%s}}`+"\n", tool, arguments, result)
}

func copilotTestOutput(out string) string {
	return `"success":true,"result":{"content":` + quote(out) + `}`
}

func TestCopilotCommandsThatOutliveTheirCall(t *testing.T) {
	start := func(command, shell string) string {
		return copilotTestCall("bash", `{"command":"`+command+`"}`, copilotTestOutput("begun\n<command with shellId: "+shell+" is still running after 30 seconds.>"))
	}
	notice := func(shell string) string {
		return `{"type":"system.notification","data":{"kind":{"type":"shell_completed","shellId":"` + shell + `","exitCode":0}}}` + "\n"
	}
	sessions := read(t, copilotTestStart+start("make", "1")+start("find /", "2")+start("sleep 40", "3")+start("serve", "4")+
		copilotTestCall("read_bash", `{"shellId":"1"}`, copilotTestOutput("broke\n<shellId: 1 completed with exit code 2>"))+
		copilotTestCall("stop_bash", `{"shellId":"2"}`, copilotTestOutput("<command with id: 2 stopped>"))+notice("2")+notice("3"))
	expect(t, sessions, "# one\n$ make !2\n$ find / refused\n$ sleep 40\n$ serve ?\nread_bash\nstop_bash")
	equal(t, strings.TrimSpace(sessions[0].Events[0].Output), "begun\nbroke")
}

func TestCopilotPatchesRefusalsAndSubagents(t *testing.T) {
	const prompt = `{"type":"user.message","id":"p","data":{"content":"Fix it."}}` + "\n"
	sessions := read(t, copilotTestStart+prompt+prompt+
		copilotTestCall("apply_patch", quote("*** Begin Patch\n*** Update File: a.go\n-a\n+b\n*** Add File: b.go\n+c\n*** End Patch"), copilotTestOutput("Done."))+
		copilotTestCall("str_replace_editor", `{"command":"view","path":"c.go"}`, `"success":false,"error":{"message":"No such file","code":"failure"}`)+
		copilotTestCall("edit", `{"path":"go.mod"}`, `"success":false,"error":{"message":"The user rejected this tool call. User feedback: Use go get.","code":"rejected"}`)+`
		{"type":"user.message","agentId":"sub","data":{"content":"List."}}
		{"type":"assistant.message","agentId":"sub","data":{"content":"Four files.","model":"small"}}
		{"type":"assistant.message","data":{"content":"Fine.","model":"large"}}
		{"type":"abort","data":{"reason":"user initiated"}}`)
	expect(t, sessions, `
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
	equal(t, sessions[0].Model, "large")
}

func TestCopilotUnusedSessionIsNoError(t *testing.T) {
	equal(t, len(read(t, copilotTestStart+`{"type":"session.shutdown","data":{}}`)), 0)
}
