package qwencode_test

import (
	"fmt"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

func TestRecorded(t *testing.T) {
	sessions := readtest.ReadPaths(t, "testdata/recorded")
	readtest.Expect(t, sessions, `# 4226723e-2110
		> /tidy the cart
		< Nothing to do.
		< Nothing to do.
		# 2f4e0a8c-928b
		> Delete it all
		$ rm -rf new.txt refused
		< Could not.
		# a864dad4-3209
		> Run the tests, set the price to 12 and commit.
		< I will run the tests.
		$ sh tests.sh !2
		$ sh test.sh
		read price.txt
		edit price.txt
		$ git commit -am 'Raise price'
		< Raised the price and committed.
		> Now have a helper count, see @price.txt
		read nope.txt !0
		edit price.txt !0
		edit new.txt
		$ echo out; echo err >&2; exit 3 !3
		$ true
		$ tail -f /dev/null refused
		agent
		. $ ls
		. < Three files.
		< There are three files.
		# 2a7011d7-9db9 a864dad4-3209
		> Try another way
		$ echo forked
		< Forked.`)
	readtest.Equal(t, sessions[2].Events[12].Output, "out\nerr")
	readtest.Equal(t, readtest.Archived(sessions, archive.Brief), "Count the files in the shop.")
}

func TestWhoSpeaks(t *testing.T) {
	record := func(id, parent, fields string) string {
		return fmt.Sprintf(`{"uuid":%q,"parentUuid":%q,"sessionId":"one","cwd":"/src/shop",%s}`+"\n", id, parent, fields)
	}
	says := func(kind, text string) string {
		return kind + `,"message":{"parts":[{"text":` + readtest.Quote(text) + `}]}`
	}
	const user, system = `"type":"user"`, `"type":"system","subtype":`
	sessions := readtest.Read(t, record("a", "", system+`"slash_command","systemPayload":{"rawCommand":"/model"}`)+
		record("b", "a", system+`"slash_command","systemPayload":{"rawCommand":"/tidy cart","sentToModel":true}`)+
		record("c", "b", says(user, "KB-NOTE"))+
		record("d", "c", `"type":"assistant","message":{"parts":[{"text":"KB-NOTE","thought":true},{"text":"Tidied."}]}`)+
		record("e", "d", says(user, "Taken back."))+
		record("f", "d", system+`"rewind"`)+
		record("g", "f", says(user+`,"subtype":"cron"`, "KB-NOTE"))+
		record("h", "g", says(user+`,"provenance":"system"`, "KB-NOTE"))+
		record("i", "h", says(user+`,"subtype":"mid_turn_user_message"`, "Use tabs.")))
	readtest.Expect(t, sessions, "# one\n> /tidy cart\n< Tidied.\n> Use tabs.")
	readtest.Equal(t, sessions[0].Agent, "qwen-code")
	readtest.Equal(t, len(sessions[0].Turns()), 1)
}

func TestAnswers(t *testing.T) {
	const head = `{"uuid":"a","sessionId":"one","type":`
	sessions := readtest.Read(t, head+`"assistant","message":{"parts":[{"functionCall":{"id":"c","name":"ask_user_question",`+
		`"args":{"questions":[{"header":"Style","question":"Tabs?"},{"header":"Tool","question":"npm?"}]}}}]}}`+"\n"+
		head+`"tool_result","message":{"parts":[{"functionResponse":{"id":"c",`+
		`"response":{"output":"User has provided the following answers:\n\n**Style**: Spaces\n**Tool**: pnpm"}}}]}}`)
	readtest.Equal(t, readtest.Archived(sessions, archive.Choice), "Q: Tabs?\nA: Spaces\n\nQ: npm?\nA: pnpm")
}
