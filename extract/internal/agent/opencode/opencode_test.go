package opencode_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

func sample(t *testing.T) string {
	t.Helper()
	script, err := os.ReadFile("testdata/conformance/opencode.sql")
	if err != nil {
		t.Fatal(err)
	}
	return readtest.Database(t, filepath.Join(t.TempDir(), "opencode.db"), string(script))
}

const mainSession = "ses_d530fcba0ffeWLLaEBYqSOyBRD"

func TestSubagentAndFork(t *testing.T) {
	path := sample(t)
	const want = `# ses_d530fcba0
		> Run the tests, set the price to 12 and commit.
		< I will run the tests.
		$ sh tests.sh !2
		$ sh test.sh
		read price.txt
		edit price.txt !0
		edit price.txt
		kb_search
		task
		. < Four files.
		$ git commit -am 'Raise price'
		< Raised the price and committed.
		# ses_d530f4875 ses_d530fcba0
		> No, use make check instead.
		< Forked.`
	readtest.Expect(t, readtest.ReadPaths(t, path), want)
	readtest.Expect(t, readtest.ReadPaths(t, path, "testdata/conformance/export.json"), want)
}

func TestLiveDatabase(t *testing.T) {
	path := sample(t)
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	db.SetMaxOpenConns(1)
	run := func(script string) {
		t.Helper()
		if _, err := db.Exec(script); err != nil {
			t.Fatal(err)
		}
	}
	stamps := map[string]string{}
	changed := func() (parts []string) {
		logs, errs := new(extract.Project).Find([]string{path})
		readtest.Equal(t, errors.Join(errs...), nil)
		for _, log := range logs {
			if stamps[log.Part] != log.Stamp {
				stamps[log.Part], parts = log.Stamp, append(parts, log.Part)
			}
		}
		return parts
	}
	last := func() transcript.Event {
		events := readtest.ReadPaths(t, path)[0].Events
		return events[len(events)-1]
	}
	run("PRAGMA journal_mode=WAL; PRAGMA wal_autocheckpoint=0")
	readtest.Equal(t, len(changed()), 3)

	run(`INSERT INTO message VALUES('msg_z', '` + mainSession + `', 1798197800000, 1798197800000, '{"role":"assistant"}');
		INSERT INTO part VALUES('prt_z', 'msg_z', '` + mainSession + `', 1798197800000, 1798197800000,
		'{"type":"tool","tool":"bash","callID":"z","state":{"status":"running","input":{"command":"make"}}}')`)
	readtest.Equal(t, fmt.Sprint(changed()), "["+mainSession+"]")
	readtest.Equal(t, last().Command, "make")
	readtest.Equal(t, last().Status, transcript.Unknown)

	run(`BEGIN IMMEDIATE; UPDATE part SET time_updated = time_updated + 1,
		data = json_set(data, '$.state.status', 'completed', '$.state.metadata.exit', 2) WHERE id = 'prt_z'`)
	readtest.Equal(t, len(changed()), 0)
	run("COMMIT")
	readtest.Equal(t, fmt.Sprint(changed()), "["+mainSession+"]")
	readtest.Equal(t, last().Exit, 2)

	run(`UPDATE part SET data = '{"type":' WHERE id = 'prt_z'`)
	readtest.Equal(t, readtest.ReadPaths(t, path)[0].Damaged, 1)

	run(`UPDATE part SET data = '{"type":"novel"}'`)
	logs, _ := new(extract.Project).Find([]string{path})
	_, errs := extract.Read(logs[:1])
	readtest.Equal(t, errors.Is(errors.Join(errs...), logfile.ErrNoMessages), true)
}

func TestLeavesOtherDatabases(t *testing.T) {
	_, err := extract.Identify(logfile.File{Path: readtest.Database(t, filepath.Join(t.TempDir(), "app.db"), "CREATE TABLE session (id, directory)")})
	readtest.Equal(t, errors.Is(err, extract.ErrUnknownFormat), true)
}

func TestMessages(t *testing.T) {
	var messages []string
	add := func(info string, parts ...string) {
		n := len(messages) + 1
		messages = append(messages, fmt.Sprintf(`{"info":{"id":"msg_%d","time":{"created":%d},%s},"parts":[%s]}`, n, n, info, strings.Join(parts, ",")))
	}
	text := func(s string) string { return `{"type":"text","text":` + readtest.Quote(s) + `}` }
	call := func(tool, state string) string {
		return `{"id":"prt_` + transcript.Fingerprint(state) + `","type":"tool","callID":"same","tool":"` + tool + `","state":{` + state + `}}`
	}
	const user, assistant = `"role":"user"`, `"role":"assistant"`
	add(user, text(`"Rename \"cost\" to price"`), `{"type":"text","ignored":true,"text":"KB-NOTE"}`)
	add(user, `{"type":"compaction"}`)
	add(assistant+`,"summary":true`, text("KB-NOTE"))
	add(user, text(`"Rename \"cost\" to price"`))
	add(assistant,
		call("apply_patch", `"status":"completed","input":{"patchText":"*** Begin Patch\n*** Update File: a.go\n-cost\n+price\n*** Add File: b.go\n+x\n*** End Patch"}`),
		call("bash", `"status":"completed","input":{"command":"make","workdir":"web"},"output":"<bash_metadata>\nUser aborted the command\n</bash_metadata>","metadata":{"exit":null}`),
		call("bash", `"status":"completed","input":{"command":"ls"},"output":"a.go"`),
		call("bash", `"status":"pending","input":{}`),
		call("invalid", `"status":"completed","input":{}`),
		call("edit", `"status":"error","input":{"filePath":"c.go"},"error":"The user rejected permission to use this specific tool call with the following feedback: never edit c.go"`))
	add(assistant + `,"error":{"name":"MessageAbortedError"}`)
	add(user, text(`"a" or "b"`))
	sessions := readtest.Read(t, `{"info":{"id":"ses_1","directory":"/src/shop"},"messages":[`+strings.Join(messages, ",")+`]}`)
	readtest.Expect(t, sessions, `# ses_1
		> Rename "cost" to price
		edit a.go
		edit b.go
		$ make refused
		$ ls ?
		invalid !0
		edit c.go refused
		> never edit c.go
		^C
		> "a" or "b"`)
	events := sessions[0].Events
	readtest.Equal(t, events[1].Old+events[1].New, "cost\nprice")
	readtest.Equal(t, events[3].Dir, "/src/shop/web")
	readtest.Equal(t, events[3].At != events[4].At, true)
}
