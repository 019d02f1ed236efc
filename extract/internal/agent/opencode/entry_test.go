package opencode_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// readAfter reads the database that some samples and then a script make.
func readAfter(t *testing.T, script string, samples ...string) []*transcript.Session {
	t.Helper()
	for _, name := range samples {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		script = string(data) + script
	}
	return readtest.ReadPaths(t, readtest.Database(t, filepath.Join(t.TempDir(), "opencode.db"), script))
}

func TestVersion2(t *testing.T) {
	sessions := readAfter(t, "", "recorded/opencode2.sql")
	readtest.Expect(t, sessions, `# ses_d35428e2e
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
		$ sleep 5 refused
		subagent
		. $ ls
		. < Three files.
		< There are three files.
		# ses_d35423eb4 ses_d35428e2e
		> Try another way
		$ echo forked
		< Forked.
		# ses_d353c931d
		> Build it in the background
		$ sleep 1; echo broke; exit 4 !4
		$ sleep 3
		execute
		< It broke.`)
	readtest.Equal(t, strings.TrimSpace(sessions[0].Events[12].Output), "out\nerr")
	readtest.Equal(t, strings.TrimSpace(sessions[2].Events[1].Output), "broke")
}

func TestVersion2Changes(t *testing.T) {
	const start = `DELETE FROM session_v2; DELETE FROM session_message;
		INSERT INTO session_v2 VALUES ('ses_1', 'p', NULL, '/src/shop', '{"messageID":"msg_6"}', 1, 1);
		INSERT INTO session_message VALUES
		('msg_1', 'ses_1', 'user', 1, 1, 1, '{"text":"Tidy up."}'),
		('msg_2', 'ses_1', 'system', 2, 1, 1, '{"text":"KB-NOTE"}'),
		('msg_3', 'ses_1', 'shell', 3, 1, 1, '{"command":"ls"}'),
		('msg_4', 'ses_1', 'assistant', 4, 1, 1, '{"content":[],"error":{"type":"aborted"}}'),
		('msg_5', 'ses_1', 'assistant', 5, 1, 1, '{"content":'),
		('msg_6', 'ses_1', 'user', 6, 1, 1, '{"text":"Taken back."}');
		INSERT INTO session_part VALUES
		('msg_4', 'ses_1', 0, '{"type":"tool","id":"a","name":"edit","state":{"status":"error","input":{"path":"a.go"},"error":{"type":"permission.rejected"}}}'),
		('msg_4', 'ses_1', 1, '{"type":"tool","id":"b","name":"shell","state":{"status":"running","input":{"command":"make"}}}'),
		('msg_4', 'ses_1', 2, '{"type":"tool","id":"c","name":"shell","state":{"status":"streaming","input":"{"}}');`
	sessions := readAfter(t, start, "recorded/opencode2.sql")
	readtest.Expect(t, sessions, "# ses_1\n> Tidy up.\nedit a.go refused\n$ make ?\n^C")
	readtest.Equal(t, sessions[0].Damaged, 1)
}

func TestTheLaterCopyOfASessionCounts(t *testing.T) {
	for updated, want := range map[string]string{"time_updated": "Copied.", "time_updated - 1": "Run the tests, set the price to 12 and commit."} {
		sessions := readAfter(t, `DELETE FROM session_v2;
			INSERT INTO session_v2 SELECT id, project_id, NULL, directory, NULL, time_created, `+updated+` FROM session WHERE id = '`+mainSession+`';
			INSERT INTO session_message SELECT 'msg_1', session_id, 'user', 0, min(time_created), 1, '{"text":"Copied."}' FROM message WHERE session_id = '`+mainSession+`';`,
			"conformance/opencode.sql", "recorded/opencode2.sql")
		readtest.Equal(t, len(sessions), 2) // with its fork
		readtest.Equal(t, sessions[0].ID+" "+sessions[0].Events[0].Text, mainSession+" "+want)
	}
}
