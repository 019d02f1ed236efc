package main

import (
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

func TestPassageOnATerminal(t *testing.T) {
	var stdout strings.Builder
	out := newPrinter(nil, &stdout, nil)
	out.width = 60
	out.colour = true
	printResult(out, index.Result{
		Content: "The voucher is taken off in the basket, because the checkout cannot see it. … Tests pass.", Zone: index.Grey, Date: "2026-03-01",
		Passage: &index.Passage{
			Session: "codex/019f1c2d-0a11-7b22-8c33-0123456789ab", Turn: 2, Agent: "codex", Role: archive.Answer, Request: "## Task Mend the total",
			Commits: []string{"9fe8d7c6b5a4"}, Repeats: 3, ChangedSince: []string{"cart.go", "tax.go"},
			OverruledBy: &index.TurnRef{Session: "claude-code/eabd7939-52c1-4f0e-9a3b-0123456789ab", Turn: 1, Date: "2026-03-04"},
		},
	}, "vouchers")
	if err := out.flush(); err != nil {
		t.Fatal(err)
	}
	const want = `019f1c2d-0a11 --turn 2  (maybe) 2026-03-01, codex, 3 more like it
          overruled on 2026-03-04 by eabd7939 --turn 1
   asked  Task Mend the total
   agent  The voucher is taken off in the basket, because
          the checkout cannot see it.
          … Tests pass.
 commits  9fe8d7c6
          changed since: cart.go, tax.go
`
	if got := text.Plain(stdout.String()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if !strings.Contains(stdout.String(), out.paint(match, "voucher")) {
		t.Errorf("the matched word is not marked in %q", stdout.String())
	}
}
