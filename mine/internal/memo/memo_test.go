package memo

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
)

func read(name, page string) string {
	var lines []string
	for _, note := range Read(notebook.Text{Page: notebook.Page{Name: name}, Text: page}) {
		lines = append(lines, fmt.Sprintf("%s: %s", note.Kind, note.Content))
	}
	return strings.Join(lines, "\n")
}

func page(sort, description, body string) string {
	return fmt.Sprintf("---\nname: a-note\ndescription: %s\nmetadata:\n  type: %s\n---\n\n%s\n", description, sort, body)
}

func TestAPageOnOneThing(t *testing.T) {
	for _, c := range []struct{ page, want string }{
		{page("feedback", "No mocks", "Integration tests must hit a real database (see [[ci-setup]]).\n\n**Why:** A mock hid a broken migration. It took a week.\n\n**How to apply:** start one with `make db`."),
			"convention: Integration tests must hit a real database. Why: A mock hid a broken migration. Start one with `make db`."},
		{page("project", `"The rate cache is per worker: a flush reaches only one"`, "Found 2026-03-02 while chasing a stale total.\n\n**Why:** On 2026-03-02 I saw it."),
			"convention: The rate cache is per worker: a flush reaches only one."},
		{page("feedback", "Release order", "Release in this order:\n\n1. tag the ledger\n2. tag the till\n\n## Why\n\nThe till pins the ledger's tag."),
			"convention: Release in this order: tag the ledger; tag the till. Why: The till pins the ledger's tag."},
		{page("project", "Seeding", "Seed a scratch ledger with:\n\n```sh\nledgerctl seed --tiny\n```"), "fact: Seed a scratch ledger with: `ledgerctl seed --tiny`."},
		{page("reference", "Where bugs go", "Import bugs are tracked in the INGEST board."), "fact: Import bugs are tracked in the INGEST board."},
		{page("feedback", "金额", "金额一律以分为单位保存。\n\n**Why：** 浮点数会丢钱。"), "convention: 金额一律以分为单位保存。 Why: 浮点数会丢钱。"},
		{"---\ntype: project\n---\nDeploys go through the jump host.", "fact: Deploys go through the jump host."},
		{page("feedback", "Review fixes", "Never amend a pushed commit; add a follow-up commit."), "anti-pattern: Never amend a pushed commit; add a follow-up commit."},
		{page("feedback", "Run the exporter before the importer", "The nightly job hung for an hour one night."), "convention: Run the exporter before the importer."},
		{page("project", "API", "The voucher endpoint sends plain responses, not JSON."), "fact: The voucher endpoint sends plain responses, not JSON."},

		{page("project", "Voucher import shipped in PR #12", "The importer now reads vouchers."), ""},
		{page("user", "Role", "Maintains the billing code, and must not be paged."), ""},
		{page("feedback", "User wants terse responses with no trailing summaries", "Do not summarise at the end."), ""},
		{page("feedback", "Language", "Always reply to the user in German."), ""},
		{page("project", "Who", "The user is a data scientist, and new to Go."), ""},
		{page("project", "Planned follow-up: split the importer", "The importer should be split."), ""},
		{page("project", "Voucher work", "The voucher rewrite is in progress on a branch."), ""},
		{page("feedback", "The other tool did better (2026-04-02)", "User tested both tools. The other was faster."), ""},
	} {
		for _, saved := range []string{c.page, "\ufeff" + strings.ReplaceAll(c.page, "\n", "\r\n")} {
			if got := read("a.md", saved); got != c.want {
				t.Errorf("%q\ngot  %s\nwant %s", saved, got, c.want)
			}
		}
	}
}

const memory = `# Shop memory

- [Deploys](deploys.md) — how to deploy, and why not on Fridays

## User preferences
- Prefers short answers
- Lives in Lisbon and starts late
- Always rebase a branch before merging

## Architecture
- ` + "`billing/tax.go`" + ` - tax rules
- The shop is written in Go with a React front end
- Totals must be computed in the ledger, as the till has no rates

## Gotchas
- The importer silently drops rows with no currency
  - Pass ` + "`--strict`" + ` to see them
- Deploys go through the jump host heron

### Voucher locks (2026-03-01)
**Problem:** The nightly job hangs.
**Cause:** The exporter never releases its lock.

**Fix:** Run the exporter last.

## Never
- Edit the generated clients

## Current status
- The importer must still be split
`

func TestAPageOnManyThings(t *testing.T) {
	want := "convention: Always rebase a branch before merging.\n" +
		"convention: Totals must be computed in the ledger, as the till has no rates.\n" +
		"pitfall: The importer silently drops rows with no currency. Pass `--strict` to see them.\n" +
		"fact: Deploys go through the jump host heron.\n" +
		"pitfall: Voucher locks: Problem: The nightly job hangs. Cause: The exporter never releases its lock. Fix: Run the exporter last.\n" +
		"anti-pattern: Never: Edit the generated clients."
	if got := read("MEMORY.md", memory); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := read("user_role.md", memory); got != "" {
		t.Errorf("a page about the person gives\n%s", got)
	}
}

func TestAnyPageGivesNotesThatFit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	long := page("feedback", "x", strings.Repeat("It must be so, as `a` says. ", 30)+"\n\n**Why:**\n- one\n\n**How to apply:**\n```\n```")
	for _, sample := range []string{memory, long} {
		for range 400 {
			damaged := sample[:random.IntN(len(sample))] + sample[random.IntN(len(sample)):]
			for _, note := range Read(notebook.Text{Text: damaged}) {
				if note.Content == "" || utf8.RuneCountInString(note.Content) > format.MaxContent {
					t.Fatalf("%q gives %q", damaged, note.Content)
				}
			}
		}
	}
}
