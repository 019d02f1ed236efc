package extract_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// testdata returns a path in the testdata of an agent's package.
func testdata(a *agent.Agent, name string) string {
	return filepath.Join("internal/agent", strings.ReplaceAll(a.Name, "-", ""), "testdata", name)
}

// Each file in an agent's testdata/conformance tells one story in one of that
// agent's formats. Asked to "Run the tests, set the price to 12 and commit.",
// the agent runs `sh tests.sh`, which fails, then `sh test.sh`, edits price.txt,
// runs `git commit -am …` and answers "Raised the price and committed.". Text
// that a harness injects holds KB-NOTE. A .sql file stands for its database.
// A file testdata/no-exit-status excuses a format that does not log one.
func conformanceFiles(t testing.TB, a *agent.Agent) []string {
	files, _ := filepath.Glob(testdata(a, "conformance/*"))
	if len(files) == 0 {
		t.Errorf("%s has no sample in %s", a.Name, testdata(a, "conformance"))
	}
	return files
}

func TestConformance(t *testing.T) {
	for _, a := range extract.Agents {
		for _, file := range conformanceFiles(t, a) {
			t.Run(a.Name+"/"+filepath.Base(file), func(t *testing.T) {
				data, err := os.ReadFile(file)
				if err != nil {
					t.Fatal(err)
				}
				place := func() string { return filepath.Join(t.TempDir(), "café #1 logs", filepath.Base(file)) }
				if strings.HasSuffix(file, ".sql") {
					checkStory(t, a, readtest.ReadPaths(t, readtest.Database(t, place()+".db", string(data))))
					return
				}
				clean := readtest.ReadPaths(t, readtest.Write(t, place(), string(data)))
				checkStory(t, a, clean)
				for name, variant := range variants(data) {
					if got, want := readtest.Outline(readtest.ReadPaths(t, readtest.Write(t, place(), variant))), readtest.Outline(clean); got != want {
						t.Errorf("with %s:\n%s\nwant:\n%s", name, got, want)
					}
				}
			})
		}
	}
}

func checkStory(t *testing.T, a *agent.Agent, sessions []*transcript.Session) {
	t.Helper()
	if len(sessions) == 0 {
		t.Fatal("no session")
	}
	s := sessions[0]
	new(extract.Project).Locate(s)
	record := s.Record()
	status := func(command string) transcript.Status {
		i := slices.IndexFunc(s.Events, func(e transcript.Event) bool { return e.Kind == transcript.Shell && e.Command == command })
		if i < 0 || s.Events[i].At == "" {
			t.Fatalf("no call of %q with an id in:\n%s", command, readtest.Outline(sessions))
		}
		return s.Events[i].Status
	}
	failed, passed, outcome := transcript.Failed, transcript.OK, "success"
	if _, err := os.Stat(testdata(a, "no-exit-status")); err == nil && status("sh test.sh") == transcript.Unknown {
		failed, passed, outcome = status("sh tests.sh"), transcript.Unknown, record.Outcome
	}
	for what, ok := range map[string]bool{
		"agent":        s.Agent == a.Name,
		"task":         record.Task == "Run the tests, set the price to 12 and commit.",
		"failure":      status("sh tests.sh") == failed && failed != transcript.OK && status("sh test.sh") == passed,
		"edit":         slices.Equal(record.Files, []string{"price.txt"}),
		"answer":       s.Turns()[0].Answer == "Raised the price and committed.",
		"outcome":      record.Outcome == outcome,
		"no damage":    s.Damaged == 0,
		"no repeats":   strings.Count(readtest.Outline(sessions), "$ sh tests.sh") == 1,
		"no injection": !strings.Contains(readtest.Outline(sessions), "KB-NOTE"),
	} {
		if !ok {
			t.Errorf("wrong: %s, in %+v\n%s", what, record, readtest.Outline(sessions))
		}
	}
}

// variants returns a file as other programs and systems would save it.
func variants(data []byte) map[string]string {
	text := string(data)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(text, "\n", "\r\n"))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write(data)
	_ = zipper.Close()
	packer, _ := zstd.NewWriter(nil)
	all := map[string]string{
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "a BOM": "\ufeff" + text, "UTF-16": string(wide),
		"gzip": zipped.String(), "zstd": string(packer.EncodeAll(data, nil)),
	}
	var pretty, compact bytes.Buffer
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return all // it is not JSON
		}
		_, _ = json.Indent(&pretty, value, "", "  "), json.Compact(&compact, value)
		pretty.WriteByte('\n')
		compact.WriteByte('\n')
	}
	all["pretty-printing"], all["a line for each value"] = pretty.String(), compact.String()
	all["blank lines"] = "\n" + strings.ReplaceAll(compact.String(), "\n", "\n\n")
	all["two values on a line"] = strings.Replace(compact.String(), "\n", "", 1) + "\n"
	all["no last newline"] = strings.TrimSpace(compact.String())
	all["invalid UTF-8"] = strings.Replace(compact.String(), "{", "{\"junk\":\"\xff\xc3\",", 1)
	return all
}

// FuzzConformance starts from every agent's sample. No input may panic, or read differently twice.
func FuzzConformance(f *testing.F) {
	for _, a := range extract.Agents {
		for _, file := range conformanceFiles(f, a) {
			if data, err := os.ReadFile(file); err == nil && !strings.HasSuffix(file, ".sql") {
				f.Add(data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		path := readtest.Write(t, filepath.Join(t.TempDir(), "log"), string(data))
		describe := func() (all []byte) {
			logs, _ := new(extract.Project).Find([]string{path})
			for _, family := range extract.Families(logs) {
				sessions, _ := extract.Read(family)
				for _, s := range sessions {
					new(extract.Project).Locate(s)
					one, _ := json.Marshal(s.Describe())
					all = append(all, one...)
				}
			}
			return all
		}
		if first, second := describe(), describe(); !bytes.Equal(first, second) {
			t.Errorf("read differently twice:\n%s\n%s", first, second)
		}
	})
}
