package extract_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

var shop = testlog.Session{ID: "one", Dir: "/src/shop", Start: time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)}

func TestAwkwardFiles(t *testing.T) {
	const story = "> Build\n$ make\n< Built."
	for agent, data := range map[string][]byte{"claude-code": shop.Claude(story), "codex": shop.Codex(story)} {
		log := string(data)
		cut := strings.LastIndex(log[:len(log)-1], "\n") + 1
		head, last := log[:cut], log[cut:]
		var zipped bytes.Buffer
		zip := gzip.NewWriter(&zipped)
		_, _ = zip.Write(data)
		_ = zip.Close()
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log)
		for _, test := range []struct {
			name, log string
			damaged   int
		}{
			{"no last newline", log[:len(log)-1], 0},
			{"half-written last line", log + last[:len(last)/2], 0},
			{"CRLF and blank lines", strings.ReplaceAll(log, "\n", "\r\n\r\n"), 0},
			{"byte order mark", "\ufeff" + log, 0},
			{"byte order mark from joining files", log + "\ufeff" + last, 1},
			{"UTF-16", wide, 0},
			{"gzip", zipped.String(), 0},
			{"zeros from a crash", head + "\x00\x00" + last + "\x00", 0},
			{"two records on a line", head[:cut-1] + last, 0},
			{"unknown record", head + `{"type":"new","message":7,"payload":[]}` + "\n" + last, 0},
			{"long line", head + `{"type":"new","blob":"` + strings.Repeat("x", 5<<20) + "\"}\n" + last, 0},
			{"damaged lines", "oops\n" + head + "{\"type\":\n\xff\x00[\n" + last, 3},
			{"record after a torn one", head + last[:17] + last, 1},
			{"misshapen message", head + strings.Replace(last, `"timestamp":"`, `"timestamp":1,"x":"`, 1) + last, 1},
		} {
			t.Run(agent+"/"+test.name, func(t *testing.T) {
				sessions := readtest.Read(t, test.log)
				readtest.Expect(t, sessions, "# one\n> Build\n$ make\n< Built.")
				readtest.Equal(t, sessions[0].Agent, agent)
				readtest.Equal(t, sessions[0].Damaged, test.damaged)
			})
		}
	}
}

func TestIdentifyRefuses(t *testing.T) {
	for data, want := range map[string]error{
		"":                                     extract.ErrEmpty,
		`{"type":"user","sessi`:                extract.ErrEmpty,
		`{"type":"summary","summary":"Hello"}`: extract.ErrEmpty,
		"[]\n":                                 extract.ErrEmpty,
		"some notes":                           extract.ErrUnknownFormat,
		`{"type":"user","text":"hi"}`:          extract.ErrUnknownFormat,
		"{\n \"a\": 1\n}\n":                    extract.ErrUnknownFormat,
	} {
		if _, err := extract.Identify(logfile.File{Path: readtest.Write(t, filepath.Join(t.TempDir(), "log"), data)}); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", data, err, want)
		}
	}
}

const sampleTurn = `> Fix the failing token test and commit.
$ go test ./... | tail
| --- FAIL: TestToken (0.00s)
! 1
read auth/token.go
edit auth/token.go|key := 1|key := 2
$ go test ./... && git commit -am "Fix the key"
| [main 1a2b3c4] Fix the key
< The key was wrong; the token test passes now.
`

// FuzzRead checks that no file causes a panic or reads differently twice.
func FuzzRead(f *testing.F) {
	f.Add(shop.Claude(sampleTurn))
	f.Add(shop.Codex(sampleTurn))
	f.Add([]byte(`{"type":"session_meta","payload":{"id":"s","parent_thread_id":"p","cwd":"/src/shop"}}
{"type":"event_msg","payload":{"type":"task_started","turn_id":"1"}}
{"type":"response_item","payload":{"type":"custom_tool_call","call_id":"a","name":"exec","input":"const c = 'make'; await tools.exec_command({cmd: c})"}}
{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"a","output":"Script running with cell ID 4\nOutput:\n"}}
{"type":"response_item","payload":{"type":"function_call","call_id":"b","name":"wait","arguments":"{\"cell_id\":\"4\"}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":[{"text":"Script failed\nOutput:\n"},{"text":"{\"output\":\"x\",\"session_id\":2}"}]}}
`))
	path := filepath.Join(f.TempDir(), "log.jsonl")
	f.Fuzz(func(t *testing.T, data []byte) {
		logs, err := extract.Identify(logfile.File{Path: readtest.Write(t, path, string(data))})
		if err != nil {
			return
		}
		describe := func() (all []transcript.Description) {
			sessions, _ := extract.Read(logs)
			for _, s := range sessions {
				new(extract.Project).Locate(s)
				all = append(all, s.Describe())
			}
			return all
		}
		if first, second := describe(), describe(); !reflect.DeepEqual(first, second) {
			t.Errorf("read %v, then %v", first, second)
		}
	})
}

func BenchmarkReadAndRecord(b *testing.B) {
	var story strings.Builder
	for n := range 200 {
		fmt.Fprintf(&story, "%s$ cat file%d.go\n| %s\n", sampleTurn, n, strings.Repeat(`\tkey, err := lookup("name")\n`, 300))
	}
	for agent, data := range map[string][]byte{"claude-code": shop.Claude(story.String()), "codex": shop.Codex(story.String())} {
		b.Run(agent, func(b *testing.B) {
			path := readtest.Write(b, filepath.Join(b.TempDir(), "log.jsonl"), string(data))
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				readtest.ReadPaths(b, path)[0].Record()
			}
		})
	}
}

func TestDamageInPrettyJSONCostsOneRecord(t *testing.T) {
	message := func(text string) string {
		return "{\n  \"role\": \"user\",\n  \"session_id\": \"s\",\n  \"content\": " + text + "\n}"
	}
	records := []string{message(`"A"`), message(`"torn`), message(`"B"`), message(`oops, "more": "` + strings.Repeat("x", 9000) + `"`), message(`"C"`)}
	for _, log := range []string{strings.Join(records, "\n"), "[" + strings.ReplaceAll("\n"+strings.Join(records, ",\n"), "\n", "\n  ") + "\n]"} {
		sessions := readtest.Read(t, log)
		readtest.Expect(t, sessions, "# s\n> A\n> B\n> C")
		readtest.Equal(t, sessions[0].Damaged, 2)
	}
}
