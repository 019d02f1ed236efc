package droid_test

import (
	"fmt"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
)

func TestRecorded(t *testing.T) {
	readtest.Expect(t, readtest.ReadPaths(t, "testdata/recorded/tools.jsonl", "testdata/recorded/hook.jsonl"), `# 6f48bbc2-4867
		> Now have a helper count
		read nope.txt !0
		edit price.txt !0
		edit new.txt
		$ echo out; echo err >&2; exit 3 !3
		$ true
		$ sleep 5 refused
		Task !0
		< There are three files.
		# 403a5402-e085
		< Nothing to do.
		< Nothing to do.`)
	fork := readtest.ReadPaths(t, "testdata/recorded/fork.jsonl", "testdata/conformance")[1:]
	readtest.Expect(t, fork, "# 09160eed-81c0 45b40fa8-1130\n> Try another way\n$ echo forked\n< Forked.")
	denied := readtest.ReadPaths(t, "testdata/recorded/denied.jsonl")
	denied[0].Events = denied[0].Events[:2]
	readtest.Expect(t, denied, "# 5ddbf117-4ac2\n> Delete it all\n$ rm -rf new.txt refused")
}

func TestWhoSpeaks(t *testing.T) {
	n := 0
	says := func(fields, text string) string {
		n++
		return fmt.Sprintf(`{"type":"message","id":"m%d","timestamp":"2026-03-01T10:00:%02[1]dZ","message":{%s,"content":%s}}`+"\n", n, fields, readtest.Quote(text))
	}
	const user, assistant = `"role":"user"`, `"role":"assistant"`
	sessions := readtest.Read(t, `{"type":"session_start","id":"one"}`+"\n"+
		says(user, "<system-reminder>\n% pwd\n/src/shop\n</system-reminder>Fix it.")+
		says(user+`,"visibility":"llm_only"`, "KB-NOTE")+
		says(assistant+`,"visibility":"user_only"`, "KB-NOTE")+
		says(assistant, "Fixed.")+
		says(user+`,"hookEventName":"Stop","hookResults":[{"exitCode":2,"stderr":"Always lint.\n"}]`, "")+
		says(user, "Always lint.")+
		says(user, "Request interrupted by user"),
		`{"type":"session_start","id":"two","callingSessionId":"one"}`+"\n"+says(user, "Look around.")+says(assistant, "Looked."))
	readtest.Expect(t, sessions, "# one\n> Fix it.\n< Fixed.\n^C\n. < Looked.")
	readtest.Equal(t, sessions[0].Dir, "/src/shop")
}
