package index

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

func TestHighlight(t *testing.T) {
	got := Highlight("Lint with `make lint`; see parseConfig.", "the linter config", func(s string) string { return "[" + s + "]" })
	if want := "[Lint] with `make [lint]`; see [parseConfig]."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func indexOf(t testing.TB, findings []format.Finding, sessions ...*format.Session) *Index {
	t.Helper()
	var list []*format.Finding
	for _, f := range findings {
		f.ID, f.Kind, f.Scope, f.Confidence = f.ClaimID(), format.Fact, format.Project, 0.9
		list = append(list, &f)
	}
	ix, err := Of(list, sessions)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(ix.Close)
	return ix
}

func shop(t testing.TB) *Index {
	turn := func(n int, prompt, pattern, result string) (list []format.Slice) {
		for i, kind := range []format.SliceType{format.Prompt, format.ToolPattern, format.Result} {
			content := []string{prompt, pattern, result}[i]
			list = append(list, format.Slice{ID: format.SliceID(kind, format.Project, content), Type: kind, Turn: n, Content: content})
		}
		return list
	}
	return indexOf(t, []format.Finding{
		{Content: "Lint with `make lint` at the root."},
		{Content: "Run the tests with `make test` at the root."},
		{Content: "Format the code with `make fmt` at the root."},
		{Content: "`gh pr diff` has no `--stat` flag.", Trigger: "unknown flag: --stat"},
		{Content: "Handle each error.", Trigger: "Error return value of `f.Close` is not checked (errcheck)"},
		{Content: "Add the integration tag.", Trigger: "package <path>: build constraints exclude all Go files in <path>"},
		{Content: "Call parseHTTPConfig before serving."},
		{Content: "提交之前先运行数据库迁移"},
	}, &format.Session{Name: "codex/a", Slices: slices.Concat(
		turn(1, "The checkout total is wrong for coupons", "rg read edit make-test", "Rounding ran before the discount; it now runs last."),
		turn(2, "commit this", "git-add git-commit", "Committed."),
	)})
}

func TestSearch(t *testing.T) {
	ix := shop(t)
	for query, want := range map[string]string{
		"how do I run the linter":       "hit Lint with",
		"format the code":               "hit Format the code",
		"parse http config":             "hit Call parseHTTPConfig",
		"数据库迁移":                         "hit 提交之前",
		"unknown flag: --stat":          "hit `gh pr diff`",
		"unknown flag: --porcelain":     "",
		"lint verilog with verilator":   "",
		"kafka consumers keep stalling": "",
		"the of and":                    "",
		"pay/bank.go:88:12: Error return value of `w.Flush` is not checked (errcheck)":       "hit Handle each error",
		"package example.org/x/e2e: build constraints exclude all Go files in /home/x/y/e2e": "hit Add the integration",
		"checkout total is wrong for coupons":                                                "hit Rounding ran",
		"commit this":                                                                        "grey Committed.",
		"Have we seen this request: wrong coupon total?":                                     "hit The checkout total",
		"How did we diagnose the wrong coupon total?":                                        "hit rg read edit",
		"What was the accepted fix for the wrong coupon total?":                              "hit Rounding ran",
	} {
		results, err := ix.Search(t.Context(), Query{Text: query})
		got := ""
		if len(results) > 0 {
			got = string(results[0].Zone) + " " + results[0].Content
		}
		if err != nil || !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q gives %q (%v), want %q", query, got, err, want)
		}
	}
}

func TestAnyTextIsAQuery(t *testing.T) {
	ix := shop(t)
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"lint", " ", "\"", "*", "-", "--", ":", "/", "\\", "\xff", "\x00", "数", "🙂", "AND", "(", "\n", "coupons", "a.go:1:", "é", "_", "@"}
	for range 400 {
		var text string
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		for _, retriever := range []Retriever{Hybrid, BM25} {
			results, err := ix.Search(t.Context(), Query{Text: text, Retriever: retriever})
			if err != nil {
				t.Fatalf("%q: %v", text, err)
			}
			for i, r := range results {
				if !(r.Score >= greyWork && r.Score <= 1) || i > 0 && r.Score > results[i-1].Score {
					t.Fatalf("%q: result %d is out of range or order: %+v", text, i, results)
				}
			}
		}
	}
}
