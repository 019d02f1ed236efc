package extract

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"
)

// Each file in testdata/conformance/<agent> tells one story in one of that
// agent's formats. Asked to "Run the tests, set the price to 12 and commit.",
// the agent runs `sh tests.sh`, which fails, then `sh test.sh`, edits price.txt,
// runs `git commit -am …` and answers "Raised the price and committed.". Text
// that a harness injects holds KB-NOTE. A .sql file stands for its database.
func conformanceFiles(t testing.TB, a *agent) []string {
	files, _ := filepath.Glob(filepath.Join("testdata/conformance", a.name, "*"))
	if len(files) == 0 {
		t.Errorf("%s has no sample in testdata/conformance", a.name)
	}
	return files
}

// database runs a script in a new database and returns its path.
func database(t testing.TB, path, script string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", path)
	if err == nil {
		_, err = db.Exec(script)
		_ = db.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestConformance(t *testing.T) {
	for _, a := range agents {
		for _, file := range conformanceFiles(t, a) {
			t.Run(a.name+"/"+filepath.Base(file), func(t *testing.T) {
				data, err := os.ReadFile(file)
				if err != nil {
					t.Fatal(err)
				}
				place := func() string { return filepath.Join(t.TempDir(), "café #1 logs", filepath.Base(file)) }
				if strings.HasSuffix(file, ".sql") {
					checkStory(t, a, readPaths(t, database(t, place()+".db", string(data))))
					return
				}
				clean := readPaths(t, write(t, place(), string(data)))
				checkStory(t, a, clean)
				for name, variant := range variants(data) {
					if got, want := outline(readPaths(t, write(t, place(), variant))), outline(clean); got != want {
						t.Errorf("with %s:\n%s\nwant:\n%s", name, got, want)
					}
				}
			})
		}
	}
}

func checkStory(t *testing.T, a *agent, sessions []*Session) {
	t.Helper()
	if len(sessions) == 0 {
		t.Fatal("no session")
	}
	s := sessions[0]
	new(Project).Locate(s)
	record := s.Record()
	status := func(command string) Status {
		i := slices.IndexFunc(s.Events, func(e Event) bool { return e.Kind == Shell && e.Command == command })
		if i < 0 || s.Events[i].At == "" {
			t.Fatalf("no call of %q with an id in:\n%s", command, outline(sessions))
		}
		return s.Events[i].Status
	}
	failed, passed, outcome := Failed, OK, "success"
	if status("sh test.sh") == Unknown && slices.Contains([]string{"cursor", "aider", "swe-agent", "atif"}, a.name) { // they log no exit status
		failed, passed, outcome = status("sh tests.sh"), Unknown, record.Outcome
	}
	for what, ok := range map[string]bool{
		"agent":        s.Agent == a.name,
		"task":         record.Task == "Run the tests, set the price to 12 and commit.",
		"failure":      status("sh tests.sh") == failed && failed != OK && status("sh test.sh") == passed,
		"edit":         slices.Equal(record.Files, []string{"price.txt"}),
		"answer":       s.Turns()[0].Answer == "Raised the price and committed.",
		"outcome":      record.Outcome == outcome,
		"no damage":    s.Damaged == 0,
		"no repeats":   strings.Count(outline(sessions), "$ sh tests.sh") == 1,
		"no injection": !strings.Contains(outline(sessions), "KB-NOTE"),
	} {
		if !ok {
			t.Errorf("wrong: %s, in %+v\n%s", what, record, outline(sessions))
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
	for value, err := range values(data) {
		if err != nil {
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
	for _, a := range agents {
		for _, file := range conformanceFiles(f, a) {
			if data, err := os.ReadFile(file); err == nil && !strings.HasSuffix(file, ".sql") {
				f.Add(data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		path := write(t, filepath.Join(t.TempDir(), "log"), string(data))
		describe := func() (all []byte) {
			logs, _ := new(Project).Find([]string{path})
			for _, family := range Families(logs) {
				sessions, _ := Read(family)
				for _, s := range sessions {
					new(Project).Locate(s)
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
