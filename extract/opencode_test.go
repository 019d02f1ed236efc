package extract

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func opencodeSample(t *testing.T) string {
	t.Helper()
	script, err := os.ReadFile("testdata/conformance/opencode/opencode.sql")
	if err != nil {
		t.Fatal(err)
	}
	return database(t, filepath.Join(t.TempDir(), "opencode.db"), string(script))
}

const opencodeMain = "ses_d530fcba0ffeWLLaEBYqSOyBRD"

func TestOpencodeSubagentAndFork(t *testing.T) {
	path := opencodeSample(t)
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
	expect(t, readPaths(t, path), want)
	expect(t, readPaths(t, path, "testdata/conformance/opencode/export.json"), want)
}

func TestOpencodeLiveDatabase(t *testing.T) {
	path := opencodeSample(t)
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
		logs, errs := new(Project).Find([]string{path})
		equal(t, errors.Join(errs...), nil)
		for _, log := range logs {
			if stamps[log.Part] != log.Stamp {
				stamps[log.Part], parts = log.Stamp, append(parts, log.Part)
			}
		}
		return parts
	}
	last := func() Event {
		events := readPaths(t, path)[0].Events
		return events[len(events)-1]
	}
	run("PRAGMA journal_mode=WAL; PRAGMA wal_autocheckpoint=0")
	equal(t, len(changed()), 3)

	run(`INSERT INTO message VALUES('msg_z', '` + opencodeMain + `', 1798197800000, 1798197800000, '{"role":"assistant"}');
		INSERT INTO part VALUES('prt_z', 'msg_z', '` + opencodeMain + `', 1798197800000, 1798197800000,
		'{"type":"tool","tool":"bash","callID":"z","state":{"status":"running","input":{"command":"make"}}}')`)
	equal(t, fmt.Sprint(changed()), "["+opencodeMain+"]")
	equal(t, last().Command, "make")
	equal(t, last().Status, Unknown)

	run(`BEGIN IMMEDIATE; UPDATE part SET time_updated = time_updated + 1,
		data = json_set(data, '$.state.status', 'completed', '$.state.metadata.exit', 2) WHERE id = 'prt_z'`)
	equal(t, len(changed()), 0)
	run("COMMIT")
	equal(t, fmt.Sprint(changed()), "["+opencodeMain+"]")
	equal(t, last().Exit, 2)

	run(`UPDATE part SET data = '{"type":' WHERE id = 'prt_z'`)
	equal(t, readPaths(t, path)[0].Damaged, 1)

	run(`UPDATE part SET data = '{"type":"novel"}'`)
	logs, _ := new(Project).Find([]string{path})
	_, errs := Read(logs[:1])
	equal(t, errors.Is(errors.Join(errs...), ErrNoMessages), true)
}

func TestOpencodeLeavesOtherDatabases(t *testing.T) {
	_, err := Identify(File{Path: database(t, filepath.Join(t.TempDir(), "app.db"), "CREATE TABLE session (id, directory)")})
	equal(t, errors.Is(err, ErrUnknownFormat), true)
}

func TestOpencodeMessages(t *testing.T) {
	var messages []string
	add := func(info string, parts ...string) {
		n := len(messages) + 1
		messages = append(messages, fmt.Sprintf(`{"info":{"id":"msg_%d","time":{"created":%d},%s},"parts":[%s]}`, n, n, info, strings.Join(parts, ",")))
	}
	text := func(s string) string { return `{"type":"text","text":` + quote(s) + `}` }
	call := func(tool, state string) string {
		return `{"id":"prt_` + fingerprint(state) + `","type":"tool","callID":"same","tool":"` + tool + `","state":{` + state + `}}`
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
	sessions := read(t, `{"info":{"id":"ses_1","directory":"/src/shop"},"messages":[`+strings.Join(messages, ",")+`]}`)
	expect(t, sessions, `# ses_1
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
	equal(t, events[1].Old+events[1].New, "cost\nprice")
	equal(t, events[3].Dir, "/src/shop/web")
	equal(t, events[3].At != events[4].At, true)
}
