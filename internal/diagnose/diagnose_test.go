package diagnose

import (
	"fmt"
	"testing"
)

func TestSignature(t *testing.T) {
	for line, want := range map[string]string{
		"zsh:12: command not found: hk":                        "command not found: hk",
		"src/a.go:3:1: line 75 is 130 long":                    "line <n> is <n> long",
		"open /srv/a/b.txt failed at 1a2b3c4d, see http://x/y": "open <path> failed at <id>, see <url>",
		"os/exec.Command in lib/a.rb:3 (HTTP 404)":             "os/exec.Command in <path> (HTTP 404)",
		"E501 in utf-8 after 2000ms":                           "E501 in utf-8 after <n>",
	} {
		if got := Signature(line, ""); got != want {
			t.Errorf("Signature(%q) = %q, want %q", line, got, want)
		}
	}
	if got, want := Signature("no such file: a/b/c in d/e/f", "a/b/c"), "no such file: a/b/c in <path>"; got != want {
		t.Errorf("with a subject: got %q, want %q", got, want)
	}
}

func TestJudge(t *testing.T) {
	for output, failed := range map[string]bool{
		"=== 2 failed, 9 passed in 1.2s ===":             true,
		"Tests:       1 failed, 4 passed, 5 total":       true,
		"test result: FAILED. 3 passed; 1 failed;":       true,
		"12 examples, 2 failures":                        true,
		"  3 failing":                                    true,
		"[ERROR] Tests run: 4, Failures: 1, Errors: 0":   true,
		"FAILED (failures=1)":                            true,
		"src/a.ts(3,1): error TS2304: Cannot find name.": true,
		"✖ 2 problems (1 error, 1 warning)":              true,
		"✖ 2 problems (0 errors, 2 warnings)":            false,
		"test result: ok. 3 passed; 0 failed;":           false,
		"12 examples, 0 failures":                        false,
		"Tests run: 4, Failures: 0, Errors: 0":           false,
		"error: item 3 failed\n 9 pass\n 0 fail":         false,
		"Traceback (most recent call last):\n3 passed":   false,
	} {
		if got := Judge(output).Failed(); got != failed {
			t.Errorf("Judge(%q).Failed() = %v", output, got)
		}
	}
}

func TestBlame(t *testing.T) {
	for _, c := range []struct {
		line, output string
		exit         Result
		want         []Result
	}{
		{"make a && make b", "", Passed, []Result{Passed, Passed}},
		{"make a && make b", "", Failed, []Result{Unclear, Unclear}},
		{"make fmt && go test ./... && git push", "--- FAIL: TestA (0s)", Failed, []Result{Passed, Failed, Unclear}},
		{"go test | tail", "FAIL\tshop", Passed, []Result{Failed, Passed}},
		{"jq --nope . a; make", "jq: Unknown option --nope", Passed, []Result{Failed, Passed}},
		{"make lint && grep x y", "", Failed, []Result{Unclear, Unclear}},
		{"cargo test", "Compiling shop", Unclear, []Result{Unclear}},
		{"cargo test", "test result: ok. 1 passed", Unclear, []Result{Passed}},
		{"cat log", "sh: make: command not found", Passed, []Result{Passed}},
	} {
		var got []Result
		for _, run := range Blame(c.line, c.output, c.exit) {
			got = append(got, run.Result)
		}
		if fmt.Sprint(got) != fmt.Sprint(c.want) {
			t.Errorf("Blame(%q, %q) = %v, want %v", c.line, c.output, got, c.want)
		}
	}
}

func FuzzBlame(f *testing.F) {
	f.Add("make lint | tail", "a.go:1:2: bad (errcheck)\n1) suite\ntitle:\nError: x")
	f.Add("a --b", "[x] \nerror: unknown option `b'")
	f.Fuzz(func(t *testing.T, line, output string) {
		Diagnostics(output)
		FailedTests(output)
		for _, run := range Blame(line, output, Passed) {
			if run.Decides && run.Result != Passed {
				t.Errorf("%q decided a status of 0, yet did not pass", run.Args)
			}
		}
	})
}
