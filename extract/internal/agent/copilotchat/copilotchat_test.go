package copilotchat_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

func chat(id string, requests ...string) string {
	return fmt.Sprintf(`{"kind":0,"v":{"sessionId":%q,"responderUsername":"","requests":[%s]}}`+"\n", id, strings.Join(requests, ","))
}

func asks(text, fields string) string {
	return `{"requestId":"r","message":{"text":` + readtest.Quote(text) + `}` + fields + `}`
}

func TestChanges(t *testing.T) {
	sessions := readtest.Read(t, chat("one", asks("Fix it.", `,"shouldBeRemovedOnSend":{}`), asks("Replaced.", ""))+
		`{"kind":3,"k":["requests",0,"shouldBeRemovedOnSend"]}
		{"kind":2,"k":["requests",0,"response"],"v":[{"value":"Fix"}]}
		{"kind":2,"k":["requests",0,"response"],"v":[{"value":"Fixed."}],"i":0}
		{"kind":2,"k":["requests"],"v":[`+asks("Typo.", "")+`,`+asks("Undone.", "")+`],"i":1}
		{"kind":1,"k":["requests",1,"message","text"],"v":"Test it."}
		{"kind":1,"k":["requests",1,"modelState"],"v":{"value":2}}
		{"kind":1,"k":["requests",2,"shouldBeRemovedOnSend"],"v":{"requestId":"r"}}
		{"kind":1,"k":["requests",9,"result"],"v":{}}
		{"kind":2,"k":["requests"],"v":[`+asks("KB-NOTE", `,"confirmation":"Continue","response":[{"value":"Going on."}]`)+`,`+asks("KB-NOTE", `,"isSystemInitiated":true`)+`]}
	`)
	readtest.Expect(t, sessions, "# one\n> Fix it.\n< Fixed.\n> Test it.\n^C\n< Going on.")
	readtest.Equal(t, sessions[0].Damaged, 1)
}

func TestCalls(t *testing.T) {
	var calls, results []string
	call := func(tool, arguments, result string) {
		id := fmt.Sprint("c", len(calls))
		calls = append(calls, fmt.Sprintf(`{"id":"%s__vscode-1","name":%q,"arguments":%s}`, id, tool, readtest.Quote(arguments)))
		results = append(results, fmt.Sprintf(`"%s__vscode-1":{"content":[{"value":%s}]}`, id, readtest.Quote(result)))
	}
	call("run_in_terminal", `{"command":"cd . && make"}`, "Note: The tool simplified the command to `make`, and this is the output of running that command instead:\nNo rule\nCommand exited with code 2")
	call("run_in_terminal", `{"command":"npm i"}`, "ok")
	call("run_in_terminal", `{"command":"ls"}`, "a.go")
	call("run_in_terminal", `{"command":"rm a"}`, "The user chose to skip the tool call")
	call("multi_replace_string_in_file", `{"replacements":[{"filePath":"/src/shop/a.go"},{"filePath":"/src/shop/b.go"}]}`, "")
	call("apply_patch", `{"input":"*** Begin Patch\n*** Update File: /src/shop/c.go\n+x\n*** End Patch"}`, "Applying patch failed with error: no match")
	call("runSubagent", `{"prompt":"Count."}`, "Three.")
	call("vscode_askQuestions", `{"questions":[{"header":"Style","question":"Tabs?"}]}`, `{"answers":{"Style":{"selected":["No"],"freeText":"never","skipped":false}}}`)
	const shown = `{"kind":"toolInvocationSerialized",`
	sessions := readtest.Read(t, chat("one", asks("Fix it.", `,"response":[`+
		shown+`"toolCallId":"older","toolSpecificData":{"commandLine":{"original":"npm i","userEdited":"pnpm i"},"terminalCommandState":{"exitCode":0}}},`+
		shown+`"toolCallId":"c6","toolSpecificData":{"kind":"subagent"}},`+
		shown+`"toolCallId":"s1","subAgentInvocationId":"c6","isConfirmed":{"type":0},"toolSpecificData":{"command":"wc"}},`+
		`{"kind":"textEditGroup","uri":{"path":"/src/shop/d.go"}}],`+
		`"result":{"metadata":{"toolCallRounds":[{"toolCalls":[`+strings.Join(calls, ",")+`]}],"toolCallResults":{`+strings.Join(results, ",")+`}}}`)))
	readtest.Expect(t, sessions, `# one
		> Fix it.
		$ cd . && make !2
		$ pnpm i
		$ ls ?
		$ rm a refused
		edit a.go
		edit b.go
		edit c.go !0
		runSubagent
		. $ wc refused
		. edit d.go
		vscode_askQuestions`)
	readtest.Equal(t, readtest.Archived(sessions, archive.Choice), "Q: Tabs?\nA: No, never")
	readtest.Equal(t, sessions[0].Events[1].Output+" "+readtest.Archived(sessions, archive.Report), "No rule Three.")
}

func TestFork(t *testing.T) {
	shared := asks("Fix it.", `,"result":{"metadata":{"sessionId":"one","responseId":"a"}}`)
	sessions := readtest.Read(t, chat("two", shared, asks("Another way.", `,"timestamp":1772359200000`)), chat("one", shared))
	readtest.Expect(t, sessions, "# one\n> Fix it.\n# two one\n> Another way.")
}

func TestLargeChat(t *testing.T) {
	home := t.TempDir()
	readtest.Write(t, filepath.Join(home, "workspace.json"), `{"folder":"vscode-remote://wsl%2Bdebian/src/my%20shop"}`)
	large := asks("Look.", `,"variableData":"`+strings.Repeat("x", logfile.MaxRecord/2)+`"`)
	sessions := readtest.ReadPaths(t, readtest.Write(t, filepath.Join(home, "chatSessions/one.jsonl"),
		chat("one", large, large)+`{"kind":2,"k":["requests",1,"response"],"v":[{"value":"Looked."}]}`+"\n{\"ki"))
	readtest.Expect(t, sessions, "# one\n> Look.\n> Look.\n< Looked.")
	readtest.Equal(t, sessions[0].Dir, "/src/my shop")
}

func TestNewerFormat(t *testing.T) {
	for log, want := range map[string]error{
		chat("one") + `{"kind":1,"k":["inputState"],"v":{}}`:                                                                 nil,
		`{"kind":0,"v":{"version":4,"sessionId":"one","responderUsername":""}}` + "\n" + `{"kind":2,"k":["turns"],"v":[{}]}`: logfile.ErrNoMessages,
		chat("one", `{"prompt":"Fix it."}`):                                                                                  logfile.ErrNoMessages,
	} {
		logs, _ := new(extract.Project).Find([]string{readtest.Write(t, filepath.Join(t.TempDir(), "one.jsonl"), log)})
		_, errs := extract.Read(logs)
		readtest.Equal(t, len(logs) == 1 && errors.Is(errors.Join(errs...), want), true)
	}
}
