package diagnose

import (
	"slices"
	"testing"

	"github.com/git-knowledge/git-knowledge/internal/toolchain"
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
		"=== 2 failed, 9 passed in 1.2s ===":                   true,
		"Tests:       1 failed, 4 passed, 5 total":             true,
		"test result: FAILED. 3 passed; 1 failed;":             true,
		"12 examples, 2 failures":                              true,
		"  3 failing":                                          true,
		"[ERROR] Tests run: 4, Failures: 1, Errors: 0":         true,
		"FAILED (failures=1)":                                  true,
		"src/a.ts(3,1): error TS2304: Cannot find name.":       true,
		"✖ 2 problems (1 error, 1 warning)":                    true,
		"✖ 2 problems (0 errors, 2 warnings)":                  false,
		"test result: ok. 3 passed; 0 failed;":                 false,
		"12 examples, 0 failures":                              false,
		"Tests run: 4, Failures: 0, Errors: 0":                 false,
		"error: item 3 failed\n 9 pass\n 0 fail":               false,
		"50% tests passed, 1 tests failed out of 2":            true,
		"100% tests passed, 0 tests failed out of 2":           false,
		"9 runs, 12 assertions, 0 failures, 1 errors, 0 skips": true,
		"9 runs, 12 assertions, 0 failures, 0 errors, 0 skips": false,
		"Executed 5 tests, with 1 failure (0 unexpected)":      true,
		"Executed 5 tests, with 0 failures (0 unexpected)":     false,
		"00:02 +4 -1: Some tests failed.":                      true,
		"# pass 1\n# fail 1":                                   true,
		"# pass 1\n# fail 0":                                   false,
		"web:test:  Tests  1 failed | 3 passed (4)":            true,
		"packages/web test: Tests: 1 failed, 3 total":          true,
		"Cart.cs(3,1): error CS0103: No such name\r\n":         true,
		"e: file:///srv/Cart.kt:3:1 Unresolved reference":      true,
		"ninja: build stopped: subcommand failed.":             true,
		" [ERROR] Found 3 errors":                              true,
		"0 errors, 2 warnings, 0 informations":                 false,
		"Traceback (most recent call last):\n3 passed":         false,
	} {
		if got := judge(output).failed(); got != failed {
			t.Errorf("judge(%q).failed() = %v", output, got)
		}
	}
}

func TestFailedTests(t *testing.T) {
	for output, want := range map[string]string{
		"[ERROR] shop.CartTest.total -- Time elapsed: 0.01 s <<< FAILURE!":                            "shop.CartTest.total",
		"  Failed Shop.CartTests.Total [12 ms]":                                                       "Shop.CartTests.Total",
		"\t  2 - mail (Failed)":                                                                       "mail",
		"[  FAILED  ] Cart.Total (0 ms)\n[  FAILED  ] 1 test, listed below:\n[  FAILED  ] Cart.Total": "Cart.Total",
		"  1) test adds tax (Shop.CartTest)":                                                          "adds tax",
		`1) Tests\CartTest::testTotal`:                                                                `Tests\CartTest::testTotal`,
		"CartTest#test_total [test/cart_test.rb:4]:":                                                  "CartTest#test_total",
		"Test Case '-[ShopTests.Cart testTotal]' failed (0.1 seconds).":                               "ShopTests.Cart testTotal",
		"✖ sends mail (1.850244ms)\n✖ failing tests:":                                                 "sends mail",
		"  1) [chromium] › e2e/cart.spec.ts:3:1 › cart › pays ─────":                                  "cart › pays",
		"00:01 +1 -1: test/cart_test.dart: adds tax [E]":                                              "adds tax",
	} {
		if got := FailedTests(output); len(got) != 1 || got[0].Name != want {
			t.Errorf("FailedTests(%q) = %q, want %q", output, got, want)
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
		{`mix compile; echo "exit: $?"`, "exit: 1", Passed, []Result{Failed, Passed}},
		{`mix compile; echo "exit: $?"`, "exit: 0", Passed, []Result{Passed, Passed}},
		{"pnpm --filter api test", `No projects matched the filters in "/srv"`, Passed, []Result{Failed}},
		{"mypy . && ruff check .", "Found 1 error in 1 file (checked 9 source files)", Failed, []Result{Failed, Unclear}},
		{"prettier --check . && eslint .", "[warn] Code style issues found in 2 files.", Failed, []Result{Failed, Unclear}},
		{"cat log", "sh: make: command not found", Passed, []Result{Passed}},
	} {
		var got []Result
		for _, run := range Blame(c.line, c.output, c.exit) {
			got = append(got, run.Result)
		}
		if !slices.Equal(got, c.want) {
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
			if run.Decides && run.Result != Passed && !toolchain.Idle.In(output) {
				t.Errorf("%q decided a status of 0, yet did not pass", run.Args)
			}
		}
	})
}
