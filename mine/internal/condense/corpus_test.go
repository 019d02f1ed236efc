package condense

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract"
)

type keyRow struct {
	Project, By, Knowledge, Evidence string
	Match                            []string
}

// shownIn reports whether one of the texts matches all of the row's patterns.
func (row keyRow) shownIn(texts ...string) bool {
	var patterns []*regexp.Regexp
	for _, pattern := range row.Match {
		patterns = append(patterns, regexp.MustCompile("(?i)"+pattern))
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		return !slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return !p.MatchString(text) })
	})
}

func byEvent(t *Transcript) []string {
	texts := make([]string, len(t.Session.Events))
	for _, l := range t.lines {
		texts[l.event] += l.text + " "
	}
	return texts
}

// TestWhatCondensingKeeps counts the answer key's model rows whose evidence
// survives: one message or call still matches all of the row's patterns.
func TestWhatCondensingKeeps(t *testing.T) {
	shared, _ := filepath.Abs("../../../../shared")
	key, err := os.ReadFile(filepath.Join(shared, "eval/expected.jsonl"))
	if _, xzErr := exec.LookPath("xz"); err != nil || xzErr != nil {
		t.Skipf("skipped: it needs xz, and the corpus and its answer key at %s", shared)
	}
	var rows []keyRow
	members := map[string][]string{}
	for decoder := json.NewDecoder(bytes.NewReader(key)); decoder.More(); {
		var row keyRow
		if err := decoder.Decode(&row); err != nil {
			t.Fatal(err)
		}
		if row.By == "model" {
			rows, members[row.Project] = append(rows, row), append(members[row.Project], row.Project+"/"+row.Evidence)
		}
	}
	dir := t.TempDir()
	for project, names := range members {
		args := append([]string{"-C", dir, "-xJf", filepath.Join(shared, "corpus/projects", project+".tar.xz")}, slices.Compact(slices.Sorted(slices.Values(names)))...)
		if out, err := exec.Command("tar", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	const tokens = 12000
	var read, whole, kept, anywhere, start, over int
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	for _, row := range rows {
		logs, _ := new(extract.Project).Find([]string{filepath.Join(dir, row.Project, row.Evidence)})
		sessions, errs := extract.Read(logs)
		if len(sessions) != 1 {
			t.Fatalf("%s: %d sessions, %v", row.Evidence, len(sessions), errs)
		}
		all := New(sessions[0], 0, len(sessions[0].Events))
		condensed := all.Condensed(tokens)
		if size := condensed.Tokens(); size > tokens {
			t.Errorf("%s is condensed to %d tokens", row.Evidence, size)
		}
		var raw []string
		for _, e := range sessions[0].Events {
			raw = append(raw, strings.Join([]string{e.Text, e.Command, e.Old, e.New, e.Output}, "\n"))
		}
		count(&over, all.Tokens() > tokens)
		count(&read, row.shownIn(raw...))
		count(&whole, row.shownIn(byEvent(all)...))
		count(&start, row.shownIn(byEvent(all.Pieces(tokens)[0])...))
		count(&anywhere, row.shownIn(condensed.String()))
		if count(&kept, row.shownIn(byEvent(condensed)...)); !row.shownIn(byEvent(condensed)...) {
			t.Logf("lost (as read: %v, uncondensed: %v): %s", row.shownIn(raw...), row.shownIn(byEvent(all)...), row.Knowledge)
		}
	}
	t.Logf("of %d rows, %d in sessions over the limit: %d as read, %d in the session pass, %d condensed (%d anywhere in it), %d in the first piece",
		len(rows), over, read, whole, kept, anywhere, start)
	if 10*kept < 9*len(rows) {
		t.Errorf("condensing keeps the evidence of %d of %d rows; the target is 90%%", kept, len(rows))
	}
}
