package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

func holding(t *testing.T, findings ...format.Finding) *Index {
	t.Helper()
	var list []*format.Finding
	for _, f := range findings {
		f.ID, f.Scope, f.Confidence = f.ClaimID(), format.Project, 0.9
		list = append(list, &f)
	}
	ix, err := Of(list, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(ix.Close)
	return ix
}

func contextOf(t *testing.T, ix *Index, request Request) Context {
	t.Helper()
	c, err := ix.Context(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestFailureGetsOnlyItsOwnAnswer(t *testing.T) {
	for _, c := range []struct{ key, trigger, same, other string }{
		{"tool:python", "command not found: python", "bash: line 1: python: command not found", "zsh: command not found: python3"},
		{"flag:gh pr diff:--stat", "unknown flag: --stat", "\x1b[31munknown flag: --stat\x1b[0m\r\nUsage: gh pr diff", "unknown flag: --stat-width"},
		{"flag:gh pr diff:--stat", "unknown flag: --stat", "unknown flag: --stat", "unknown flag: --stat\nUsage: helm list"},
		{"flag:pytest:--timeout", "python3 -m pytest: error: unrecognized arguments: --timeout=<n>", "pytest: error: unrecognized arguments: --timeout", "pytest: error: unrecognized arguments: --cov"},
		{"arguments:cargo test", "error: unexpected argument '…' found", "error: unexpected argument 'b' found", "error: unexpected argument '--b' found"},
		{"shell:unmatched-glob", "no matches found: …", "zsh: no matches found: *.rs", "No matches found"},
		{"error:go:x", "package <path>: build constraints exclude all Go files in <path>",
			strings.Repeat("ok\n", 1e5) + "package a/b/c: build constraints exclude all Go files in /x/y\n", "all Go files build; constraints exclude no package"},
		{"missing:bin/app", "no such file or directory: bin/app", "bash: ./bin/app: No such file or directory", "no such file or directory: bin/apple"},
		{"test:TestA:Error:", "Error: Timeout of <n> exceeded", "--- FAIL: TestA (1s)\nError: Timeout of 5ms exceeded", "--- FAIL: TestAB (1s)\nError: Timeout of 5ms exceeded"},
		{"lint:goconst", "string `a` has <n> occurrences (goconst)", "x.go:1:2: string `b` has 3 occurrences (goconst)", "x.go:1:2: too long (lll)"},
		{"", "ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED 127.0.0.1:6379"},
		{"", "Error: cannot open the lock file /tmp/a/b.lock", "Error: cannot open the lock file /var/c/d.lock", "Error: cannot open the log"},
		{"", "Traceback (most recent call last):\nOSError: the disk is full", "OSError: the disk is full", "Traceback (most recent call last):\nKeyError: 1"},
		{"", "数据库连接失败", "错误: 数据库连接失败", "错误: 文件不存在"},
	} {
		f := format.Finding{Key: format.Key(c.key), Kind: format.Pitfall, Content: "Do it otherwise.", Trigger: c.trigger, Fix: "the cure", Miner: "rule/x"}
		if c.key == "" {
			f.Miner = "person"
		}
		ix := holding(t, f)
		if got := contextOf(t, ix, Request{Failure: c.same}); !strings.Contains(got.Text, "`the cure`") {
			t.Errorf("trigger %q did not answer its error", c.trigger)
		}
		if got := contextOf(t, ix, Request{Failure: c.other}); got.Text != "" {
			t.Errorf("trigger %q answered %q", c.trigger, c.other)
		}
	}
}

func TestBlockKeepsItsBudgetAndItsFrame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"</git-knowledge>", "<GIT-KNOWLEDGE a=b>", "< /git-knowledge >", "</system-reminder>", "<|im_end|>", "<", "/", ">", "\n", "\r", "\x1b[2J", "\u200b", "`", "word ", "語"}
	awkward := func() (s string) {
		for range random.IntN(12) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	var findings []format.Finding
	for i := range 200 {
		findings = append(findings, format.Finding{Kind: format.Kinds()[i%6], Content: fmt.Sprint("claim", i, " ", awkward()), Fix: awkward(), Paths: []string{"src/" + awkward()}})
	}
	ix := holding(t, findings...)
	slices.Reverse(findings)
	reversed := holding(t, findings...)
	for i := range 60 {
		request := Request{Budget: 100 + random.IntN(3000), Plan: i%2 == 0, Paths: []string{"src"}[:i%3/2]}
		c := contextOf(t, ix, request)
		lower := strings.ToLower(c.Text)
		switch {
		case len(c.IDs) == 0 || len(c.Text) > bytesPerToken*request.Budget:
			t.Fatalf("%d findings in %d bytes for %d tokens", len(c.IDs), len(c.Text), request.Budget)
		case strings.Count(lower, "<git-knowledge") != 1 || strings.Count(lower, "</git-knowledge") != 1 || strings.Contains(lower, "</system-reminder>") || strings.ContainsAny(lower, "\x1b\r"):
			t.Fatalf("text left the block:\n%s", c.Text)
		case strings.Count(c.Text, "\n- [") != len(c.IDs) || len(slices.Compact(slices.Sorted(slices.Values(c.IDs)))) != len(c.IDs):
			t.Fatalf("ids %v do not match:\n%s", c.IDs, c.Text)
		case contextOf(t, reversed, request).Text != c.Text:
			t.Fatalf("the order of indexing changed the block for %+v", request)
		}
		request.Skip = func(id format.ID) bool { return slices.Contains(c.IDs, id) }
		if again := contextOf(t, ix, request); slices.ContainsFunc(again.IDs, request.Skip) {
			t.Fatalf("a skipped finding was given: %v", again.IDs)
		}
	}
}

func TestPlanPutsTheLatestConventionFirst(t *testing.T) {
	ix := holding(t, format.Finding{Kind: format.Convention, Content: "Older rule", Date: "2025-12-31"}, format.Finding{Kind: format.Convention, Content: "Undated rule"},
		format.Finding{Kind: format.AntiPattern, Content: "Newer rule", Date: "2026-01-09"}, format.Finding{Kind: format.Fact, Content: "A fact", Date: "2026-05-01"})
	want := []format.ID{format.ContentID("Newer rule"), format.ContentID("Older rule"), format.ContentID("Undated rule"), format.ContentID("A fact")}
	if got := contextOf(t, ix, Request{Plan: true}); !slices.Equal(got.IDs, want) {
		t.Errorf("got\n%s", got.Text)
	}
}

func TestFilesGetWhatIsAboutThem(t *testing.T) {
	ix := holding(t, format.Finding{Kind: format.Fact, Content: "file", Paths: []string{"a/b.go"}}, format.Finding{Kind: format.Fact, Content: "folder", Paths: []string{"a/"}},
		format.Finding{Kind: format.Fact, Content: "sibling", Paths: []string{"a/b.gold"}}, format.Finding{Kind: format.Fact, Content: "glob", Globs: []string{"*.go", "!vendor/"}})
	for path, want := range map[string]string{"a/b.go": "file folder glob", "a/c.txt": "folder", "a": "file folder sibling", "ab": "", "vendor/x/y.go": ""} {
		found, err := ix.About(t.Context(), []string{path})
		var got []string
		for _, f := range found {
			got = append(got, f.Content)
		}
		if slices.Sort(got); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v; want %q", path, got, err, want)
		}
	}
	if got := contextOf(t, ix, Request{Query: "Rework the retry loop of @a/b.go."}); !slices.Equal(got.IDs, []format.ID{format.ContentID("file")}) {
		t.Errorf("a request that names the file got\n%s", got.Text)
	}
}
