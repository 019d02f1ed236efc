package share

import (
	"testing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
)

func TestPathsLoseTheFoldersOfAHome(t *testing.T) {
	f := filter{top: "/srv/ann/shop/"}
	for given, want := range map[string]string{
		"See ~/clients/acme/terms.txt, then":           "See ~/…/terms.txt, then",
		"It is in ~/clients/acme.":                     "It is in ~/….",
		"cd `~/acme/` && ls":                           "cd `~/…` && ls",
		`open ~\clients\acme\terms.txt`:                "open ~/…/terms.txt",
		"[it](file://~/acme/a.md)":                     "[it](file://~/…/a.md)",
		"PATH=~/tools/acme/bin/lint":                   "PATH=~/…/lint",
		"cat /tmp/claude/~-clients-acme/tasks/1":       "cat /tmp/claude/…/tasks/1",
		"cat ~/.claude/projects/~-clients-acme/a.json": "cat ~/.claude/projects/…/a.json",
		"vi /srv/ann/shop/cart.go":                     "vi cart.go",
	} {
		if got := f.withoutPaths(given); got != want {
			t.Errorf("%q gives %q, and not %q", given, got, want)
		}
	}
	for _, kept := range []string{"rm ~/.cache/uv/lock", "~/go/bin/lint", "~/notes.txt", "git show HEAD~/x", "~5 ms, ~-3 or ~/"} {
		if got := f.withoutPaths(kept); got != kept {
			t.Errorf("%q gives %q", kept, got)
		}
	}
}

func TestOnlyWhatAPersonKeptLeavesAnAgentsMemory(t *testing.T) {
	const kept, waiting = "The importer drops rows that have no currency.", "Deploys go through the jump host heron-prod-7."
	const edited = "Backups go to the bucket osprey-cold, owned by Marguerite."
	notes := privateNotesOf(&notebook.Book{
		Notes: []*notebook.Note{
			{Finding: format.Finding{Content: kept}, State: notebook.Kept},
			{Finding: format.Finding{Content: waiting}, State: notebook.Waiting},
			{Finding: format.Finding{Content: "Backups go to cold storage."}, State: notebook.Kept, Original: edited},
		},
		Writes: []notebook.Write{{New: kept + "\nThe user works nights from Lisbon."}},
	}, []notebook.Folder{{Files: []notebook.File{{Text: "- The user is preparing for a job interview."}}}})
	const unrelated = "The user asked why the nightly export of vouchers, invoices, refunds and ledgers works slowly on busy nights."
	for given, want := range map[string]string{
		kept:      kept,
		unrelated: unrelated,
		"The deploy went well. I noted that deploys go via the jump host heron-prod-7.\nBye.": "The deploy went well. [PRIVATE]\nBye.",
		"Good luck preparing for the job interview!":                                          private,
		edited: private,
		"I will remember that you work nights from Lisbon.": private,
	} {
		if got := notes.withhold(given); got != want {
			t.Errorf("%q gives %q, and not %q", given, got, want)
		}
	}
}
