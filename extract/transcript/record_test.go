package transcript_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

var shop = testlog.Session{ID: "one", Dir: "/src/shop", Start: time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)}

func TestRecord(t *testing.T) {
	const story = `> Why does  /src/shop/cart.go\npanic?
		$ rg -n panic | head
		read cart.go
		read cart_test.go
		< Shall I add a check?
		> Yes, do it.
		edit cart.go|a|b
		$ go test ./...
		! 1
		edit cart.go|b|c
		$ go test ./...
		| ok
		edit ../other/x.go|a|b
		< Added a nil check.
		> Commit.
		< Committing.
		$ git commit -am Check
		| [main 1a2b3c4] Check`
	s := readtest.Read(t, string(shop.Claude(story)))[0]
	r := s.Record()
	var got string
	for _, slice := range r.Slices {
		got += fmt.Sprintln(slice.Turn, slice.Type, slice.Content)
	}
	readtest.Equal(t, got, `1 prompt Why does cart.go panic?
1 tool-pattern rg read edit go-test edit
1 result Added a nil check.
2 prompt Commit.
2 tool-pattern git-commit
`)
	readtest.Equal(t, fmt.Sprintf("%s %s %s %v %v %v", r.Name, r.Model, r.Branch, r.Files, r.Commits, r.Ended.Sub(r.Started)),
		"claude-code/one test-model main [cart.go] [1a2b3c4] 14s")
	readtest.Equal(t, fmt.Sprint(r.Tools), "[{Bash 4 1} {Edit 3 0} {Read 2 0}]")
	readtest.Equal(t, fmt.Sprint(s.Describe().Meta.Repos), "[shop]")
}

func TestOutcome(t *testing.T) {
	const commit = "$ git commit -am x\n| [main 1a2b3c4] x\n"
	const crash = "$ python a.py\n| Traceback (most recent call last):\n! 1\n"
	for story, want := range map[string]string{
		"< All tests pass.":                                                 "unknown",
		"edit a.go|a|b":                                                     "unknown",
		"$ go test ./...\n! ?":                                              "unknown",
		"$ go test ./...\n! 1\n$ go test ./...":                             "success",
		"$ go test ./...\n$ grep x a.go\n! 1":                               "success",
		"edit a.go|a|b\n" + commit:                                          "success",
		"$ go test ./...\nedit a.go|a|b":                                    "partial",
		commit + "$ go test ./...\n| FAIL\n! 1":                             "partial",
		"$ go test ./...\n| FAIL\n! 1\n< All done.":                         "failure",
		"edit a.py|a|b\n$ python a.py\n$ rm a.py":                           "success",
		"edit a.py|a|b\n$ cat a.py":                                         "unknown",
		"$ git push\n| ! [rejected]\n! 1":                                   "failure",
		crash + "< Done.":                                                   "failure",
		crash + "edit a.py|a|b":                                             "partial",
		crash + "edit a.py|a|b\n$ python a.py":                              "success",
		"$ curl -i localhost\n| HTTP/1.1 503 Unavailable\n< Done.":          "failure",
		"$ curl -i localhost\n| HTTP/1.1 404 Not Found\n$ curl localhost/a": "unknown",
		"$ cat app.log\n| Traceback (most recent call last):":               "unknown",
	} {
		for _, log := range [][]byte{shop.Claude("> Fix\n" + story), shop.Codex("> Fix\n" + story)} {
			if got := readtest.Read(t, string(log))[0].Record().Outcome; got != want {
				t.Errorf("%q: got %s, want %s", story, got, want)
			}
		}
	}
}

// Wherever a limit falls in a secret, no part of the secret is left.
func TestSecretAcrossEachLimit(t *testing.T) {
	const tail = "Zq7Zq7Zq7Zq7Zq7Zq7Zq7Zq7Zq7Zq7Zq7Zq7"
	for _, secret := range []string{"ghp_" + tail, "PASSWORD='a " + tail + "'", "<private>a " + tail + "</private>"} {
		for _, limit := range []int{format.MaxTask, format.MaxPrompt, format.MaxResult, transcript.EditLimit / 2, transcript.MessageLimit / 2, transcript.OutputLimit / 2} {
			for shift := 0; shift < 60; shift += 12 {
				pad := strings.Repeat("a ", (limit-shift)/2)
				for _, text := range []string{pad + secret + strings.Repeat(" b", limit), strings.Repeat("b ", limit) + secret + " " + pad} {
					s := readtest.Read(t, string(shop.Claude(fmt.Sprintf("> %[1]s\n$ make\n| %[1]s\nedit a|%[1]s|b\n< %[1]s", text))))[0]
					clean := transcript.Cleaner(s)
					if all := fmt.Sprint(s.Record(), clean(s.Events[1].Output, transcript.OutputLimit), clean(s.Events[2].Old, transcript.EditLimit)); strings.Contains(all, "Zq") {
						t.Fatalf("part of %.10s… is left %d before limit %d", secret, shift, limit)
					}
				}
			}
		}
	}
}
