package extract_test

import (
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

// The disk knows nothing of a log from another machine, so its paths must tell.
func TestWorkElsewhereIsLeftOut(t *testing.T) {
	const stays, goes = "stays", "goes"
	for story, want := range map[string]string{
		"$ cd ../payroll && payctl test":                           goes,
		"$ cd ~/work/payroll; payctl test":                         goes,
		`$ cd "$HOME/src/payroll" && payctl test`:                  goes,
		"$ git -C /home/ann/src/payroll commit -m payctl":          goes,
		"cd ../payroll\n$ payctl test":                             goes,
		"$ cd ../payroll\n$ payctl test":                           goes,
		"edit ../payroll/payctl.go|a|b":                            goes,
		"$ cd ../payroll\n$ cd ../shop\n$ payctl test":             stays,
		"$ cd ../payroll\n| Shell cwd was reset\n$ payctl test":    stays,
		"$ cd ../payroll && ls\n$ payctl test":                     stays,
		"$ cd billing && payctl test":                              stays,
		"$ cd /tmp/trial && payctl test":                           stays,
		"$ cd $(mktemp -d) && payctl test":                         stays,
		"$ cd ~/.codex/worktrees/1/shop && payctl test":            stays,
		"$ git worktree add ../fix\n$ cd ../fix && payctl test":    stays,
		"write /home/ann/.claude/plans/payctl.md|Test the payroll": stays,
	} {
		sessions := readtest.Read(t, string(testlog.Session{ID: "s", Dir: "/home/ann/src/shop"}.Claude("> Fix it\n$ make\n"+story)))
		new(extract.Project).Locate(sessions[0])
		outline := readtest.Outline(sessions)
		if strings.Contains(outline, "payctl") != (want == stays) || !strings.Contains(outline, "$ make") {
			t.Errorf("%q, which %s, gives\n%s", story, want, outline)
		}
	}
}
