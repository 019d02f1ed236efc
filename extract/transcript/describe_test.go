package transcript_test

import (
	"fmt"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

func account(d transcript.Description) (lines string) {
	for _, f := range d.Knowledge {
		lines += fmt.Sprintln(f.Category, f.Repo, f.Confidence, f.Evidence, f.Fact)
	}
	for _, r := range d.Relations {
		lines += fmt.Sprintln(r.From, r.Relation, r.To, r.Evidence)
	}
	return lines
}

func TestDescribe(t *testing.T) {
	d := readtest.Read(t, string(shop.Claude(`> Fix the cart
		read cart.go
		$ go test --fast ./...
		| flag provided but not defined: -fast
		! 2
		edit cart.go|a|b
		$ cd /src/docs && git log
		$ go test ./...
		< Fixed.`)))[0].Describe()
	readtest.Equal(t, account(d), "fact shop 0.9 one-user-1 The task was: Fix the cart\n"+
		"fact shop 0.9 one-user-1 The session ran in claude-code.\n"+
		"fact shop 0.9 one-user-1 The task was handled by test-model.\n"+
		"fact shop 0.9 toolu_2 It worked in the repository shop.\n"+
		"fact shop 0.9 toolu_2 It worked on the branch `main`.\n"+
		"fact shop 0.9 toolu_3 It used Bash 3 times to run commands: 2 succeeded, 1 failed.\n"+
		"fact shop 0.9 toolu_2 It used Read 1 time to read 1 file: 1 succeeded.\n"+
		"fact shop 0.9 toolu_4 It used Edit 1 time to change 1 file: 1 succeeded.\n"+
		"fact shop 0.9 toolu_2 It read `cart.go`.\n"+
		"tool-quirk global 0.9 toolu_3 `go test` failed with: flag provided but not defined: -fast\n"+
		"fact shop 0.9 toolu_4 It edited `cart.go`.\n"+
		"fact shop 0.7 toolu_5 It also ran git in docs.\n"+
		"fact shop 0.9 toolu_5 It ran `git log`.\n"+
		"pattern shop 0.9 toolu_6 `go test` passed after it had failed.\n"+
		"fact shop 0.9 one-assistant-7 Its last answer was: Fixed.\n"+
		"fact shop 0.7 toolu_6 The outcome was success: `go test` passed.\n"+`task handled_by test-model one-user-1
test-model used Bash toolu_3
test-model used Read toolu_2
test-model used Edit toolu_4
go test failed_with flag provided but not defined: -fast toolu_3
task completed_by test-model toolu_6
`)
	readtest.Equal(t, fmt.Sprint(d.Meta.Repos, d.Meta.FactCount), "[shop docs] 16")
}

func TestTrivialSessionIsNotPadded(t *testing.T) {
	d := readtest.Read(t, string(shop.Claude("> Hello\n< Hello.")))[0].Describe()
	readtest.Equal(t, fmt.Sprint(d.Meta.FactCount, " ", d.Meta.Outcome), "4 unknown")
}
