package antigravity_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

func step(index int, kind, content string) string {
	source := map[string]string{"USER_INPUT": "USER_EXPLICIT", "SYSTEM_MESSAGE": "SYSTEM", "ERROR_MESSAGE": "SYSTEM"}[kind]
	if source == "" {
		source = "MODEL"
	}
	return fmt.Sprintf(`{"step_index":%d,"source":%q,"type":%q,"status":"DONE","content":%s}`+"\n", index, source, kind, readtest.Quote(content))
}

func calls(index int, list string) string {
	return fmt.Sprintf(`{"step_index":%d,"source":"MODEL","type":"PLANNER_RESPONSE","tool_calls":[%s]}`+"\n", index, list)
}

func asks(request string) string {
	return step(0, "USER_INPUT", "<USER_REQUEST>\n"+request+"\n</USER_REQUEST>")
}

func TestResults(t *testing.T) {
	sessions := readtest.Read(t, asks("Fix it.")+
		calls(1, `{"name":"view_file","args":{"AbsolutePath":"/home/dev/.agents/skills/a.md"}},{"name":"list_dir","args":{"DirectoryPath":"\"/src/shop\""}},`+
			`{"name":"run_command","args":{"CommandLine":"never","Cwd":"/src/other"}},{"name":"run_command","args":{"CommandLine":"make"}}`)+
		step(2, "ERROR_MESSAGE", "No such file")+step(3, "GENERIC", "a.go")+
		step(5, "GENERIC", "Created At: now\nTool is running as a background task with task id: x/task-5\nTask Description: make")+
		step(6, "SYSTEM_MESSAGE", "<SYSTEM_MESSAGE>\n[Message] content=Task id \"x/task-5\" finished with result:\n\nThe command exited with code 2.\nOutput:\nNo rule\n\nLog: file:///x.log\n</SYSTEM_MESSAGE>")+
		calls(7, `{"name":"multi_replace_file_content","args":{"TargetFile":"\"/src/shop/a.go\"","ReplacementChunks":"[{\"TargetContent\":\"x\",\"ReplacementContent\":\"y\"}]"}},`+
			`{"name":"run_command","args":{"CommandLine":"\"echo \\\"long\\\n<truncated 9 bytes>"}},{"name":"ask_question","args":{"questions":"[{\"question\":\"Tabs?\"}]"}}`)+
		step(8, "CODE_ACTION", "Done")+step(9, "RUN_COMMAND", "Created At: now\n\n\t\t\t\tThe command completed successfully.\n\t\t\t\tNo output")+step(10, "GENERIC", "A1: Spaces"))
	sessions[0].ID = "one"
	readtest.Expect(t, sessions, `# one
		> Fix it.
		read /home/dev/.agents/skills/a.md !0
		list_dir
		$ never ?
		$ make !2
		edit a.go
		$ echo "long
		ask_question`)
	s := sessions[0]
	readtest.Equal(t, s.Dir+" "+s.Events[4].Output+s.Events[5].Old+s.Events[5].New, "/src/shop No rule\nx\ny\n")
	readtest.Equal(t, readtest.Archived(sessions, archive.Choice), "Q: Tabs?\nA: Spaces")
}

func TestSubagent(t *testing.T) {
	home := t.TempDir()
	for id, log := range map[string]string{
		"child": asks("Always count.") + step(1, "PLANNER_RESPONSE", "Three."),
		"parent": asks("Fix it.") + calls(1, `{"name":"invoke_subagent"}`) +
			step(2, "INVOKE_SUBAGENT", "Created At: now\nCreated the following subagents:\n"+`{"conversationId": "child", "workspaceUris": ["file:///src/shop"]}`),
	} {
		readtest.Write(t, filepath.Join(home, "brain", id, ".system_generated/logs/transcript.jsonl"), log)
	}
	sessions := readtest.ReadPaths(t, home)
	readtest.Expect(t, sessions, "# parent\n> Fix it.\ninvoke_subagent\n. < Three.")
	readtest.Equal(t, sessions[0].Dir+" "+readtest.Archived(sessions, archive.Brief), "/src/shop Always count.")
}
