package handover

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/internal/archive"
)

func TestGist(t *testing.T) {
	for answer, want := range map[string]string{
		"Done.": "Done.",
		"Perfect! All tests pass. Here's a summary:\n\n## Changes\n- Rounded **totals**\n- Added a [test](cart_test.go)": "Rounded totals; Added a test",
		"The pattern is:\n```\n^a+$\n```\nIt is anchored at both ends.":                                                  "The pattern is … It is anchored at both ends.",
		"[FORGOTTEN] The till now syncs `**/*.db`.\n::git-commit{cwd=\"/shop\"}":                                         "The till now syncs `**/*.db`.",
		"`cart.go`\n- Rounds half to even, as the ledger does.":                                                          "`cart.go`: Rounds half to even, as the ledger does.",
	} {
		if got := Gist(answer); got != want {
			t.Errorf("Gist(%q) = %q, want %q", answer, got, want)
		}
	}
}

func TestRequestsThatMatter(t *testing.T) {
	c := new(archive.Conversation)
	for _, prompt := range []string{"hi", "# Plan: Round the total\n\n## Context\nIt is off.", "yes", "commit and psuh", "Why is the till slow?", "继续"} {
		c.Turns = append(c.Turns, archive.Turn{Messages: []archive.Message{{Role: archive.Prompt, Text: prompt}}})
	}
	if got, want := strings.Join(Of(c, nil).Asked, "|"), "Plan: Round the total|Why is the till slow?"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLooseEnds(t *testing.T) {
	failure := archive.Message{Role: archive.Failure, Text: "$ go test ./cart\n--- FAIL: TestTotal\ngot 3"}
	for _, test := range []struct {
		outcome, steps, answer, want string
		sure                         bool
	}{
		{"success", "edit go-test", "It is rounded.", "[]", false},
		{"success", "edit go-test", "It is rounded. Want me to commit it?", "[offer: Want me to commit it?]", false},
		{"success", "edit go-test", "It is rounded. I haven't tried it in a browser.", "[caveat: I haven't tried it in a browser.]", false},
		{"success", "edit go-test", "Totals are rounded. Do refunds round down?", "[question: Do refunds round down?]", true},
		{"success", "edit go-test", "Summen sind gerundet. Die Erstattung fehlt noch.", "[next: Die Erstattung fehlt noch.]", true},
		{"failure", "edit go-test", "It is rounded.", "[failed: `go test ./cart` --- FAIL: TestTotal]", true},
		{"failure", "edit go-test", "One unrelated test fails.", "[failed: `go test ./cart` --- FAIL: TestTotal]", false},
		{"partial", "go-test edit", "It is rounded.", "[]", false},
		{"partial", "go-test edit", "", "[unanswered: Round the total.]", true},
	} {
		turn := archive.Turn{Steps: test.steps, Edits: []archive.Edit{{Path: "cart.go"}}}
		turn.Messages = []archive.Message{{Role: archive.Prompt, Text: "Round the total."}, failure}
		if test.answer != "" {
			turn.Messages = append(turn.Messages, archive.Message{Role: archive.Answer, Text: test.answer})
		}
		c := &archive.Conversation{Header: archive.Header{Outcome: test.outcome}, Turns: []archive.Turn{turn}}
		if got := fmt.Sprint(looseEnds(c)); got != test.want || surelyOpen(c) != test.sure {
			t.Errorf("%+v: got %s, sure %v", test, got, surelyOpen(c))
		}
	}
}

func TestRequestThatWasCutShortWithoutEdits(t *testing.T) {
	for steps, sure := range map[string]bool{"read": false, "read rg go-test": true, "read rg read edit": false} {
		turn := archive.Turn{Steps: steps, Messages: []archive.Message{{Role: archive.Prompt, Text: "Round the total."}}}
		if got := surelyOpen(&archive.Conversation{Turns: []archive.Turn{turn}}); got != sure {
			t.Errorf("after %q: sure is %v", steps, got)
		}
	}
}

func TestCorrection(t *testing.T) {
	const before = "The cart is faster now. I stored the amounts as floats."
	for prompt, want := range map[Prompt]string{
		{Text: "Round the total.", Before: before}:                                          "",
		{Text: "It still fails.", Before: before}:                                           "",
		{Text: "no", Before: before}:                                                        "",
		{Text: "Add vouchers. From now on, write tests first."}:                             "“From now on, write tests first.”",
		{Text: "今后都用整数保存金额。"}:                                                               "“今后都用整数保存金额。”",
		{Text: "No, store amounts in cents.", Before: before}:                               "“No, store amounts in cents.” (to your “I stored the amounts as floats.”)",
		{Text: "Use the staging one.", Stopped: "till reset"}:                               "“Use the staging one.” (stopping `till reset`)",
		{Text: "Are floats safe?", Before: before, After: "You're right, they lose cents."}: "“Are floats safe?” (you answered “You're right, they lose cents.”)",
	} {
		lesson, _ := prompt.Correction()
		if got := strings.TrimPrefix(lesson.Text, "The person said: "); got != want {
			t.Errorf("%+v: got %q, want %q", prompt, got, want)
		}
	}
}

func TestReminderKeepsTheLatestThatFit(t *testing.T) {
	lessons := []Lesson{{1, "a", "old"}, {2, "b", strings.Repeat("long ", 100)}, {3, "a", "new"}, {0, "c", "first"}}
	if got, want := strings.Join(Reminder(lessons, 400)[1:], "|"), "- new|- first"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
