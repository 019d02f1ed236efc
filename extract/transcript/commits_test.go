package transcript_test

import (
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

func TestOnlyCommitsThatWentThroughAreKept(t *testing.T) {
	for name, c := range map[string]struct{ story, want string }{
		"plain":              {"$ git commit -m Round\n| [main 1a2b3c4] Round", "Round"},
		"blocked":            {"$ git commit -m Round\n| cart.go is not formatted\n! 1", ""},
		"blocked in a pipe":  {"$ git commit -m Round 2>&1 | tail -5\n| cart.go is not formatted", ""},
		"blocked, then more": {"$ git commit -m Round; git log --oneline -1\n| husky - pre-commit script failed (code 1)\n| 1a2b3c4 Start", ""},
		"blocked quietly":    {"$ git commit -qm Round 2>&1 | tail\n| gofmt......Failed", ""},
		"the second blocked": {"$ git commit -m Round a.go && git commit -m Tax b.go\n| [main 1a2b3c4] Round\n| b.go is not formatted\n! 1", "Round"},
		"only its summary":   {"$ git commit -m Round 2>&1 | tail -1\n|  1 file changed, 2 insertions(+)", "Round"},
		"quiet, then listed": {"$ git commit -qm 'Fix an error'; git log --oneline -1\n| 1a2b3c4 (HEAD -> main) Fix an error", "Fix an error"},
		"quiet, then more":   {"$ git commit -qm Round; git status -s\n| ?? notes.txt", "Round"},
		"renamed by a hook":  {"$ git commit -m Round | cat\n| [main 1a2b3c4] SHOP-12: Round", "Round"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, m := range turnsOf(t, string(shop.Claude("> Commit it\n"+c.story+"\n")))[0].Messages {
				if m.Role == archive.Commit {
					got = append(got, m.Text)
				}
			}
			readtest.Equal(t, strings.Join(got, ", "), c.want)
		})
	}
}
