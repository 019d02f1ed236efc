package extract

import (
	"path/filepath"
	"testing"
)

func TestRecordedClaudeCode(t *testing.T) {
	expect(t, readPaths(t, "testdata/claude-code"), `
		# b50bab69-3dab
		> Run the tests, set the price to 12 and commit.
		< I will run the tests.
		$ sh tests.sh !2
		$ sh test.sh
		read price.txt
		edit price.txt !0
		edit price.txt
		mcp__kb__search
		$ git commit -am 'Raise price'
		< Raised the price and committed.
		> /look price.txt
		Agent
		. $ ls
		. < Four files.
		$ grep nothing price.txt
		< Looks fine.
		# 638996c1-cedd b50bab69-3dab
		> No, use make check instead.
		< Forked.
		# ce62e148-e718
		> hi
		$ rm ../price.txt refused
		< Done.`)
}

func TestRecordedCodex(t *testing.T) {
	expect(t, readPaths(t, "testdata/codex"), `
		# 01a2acf0-23ae
		> Run the tests, set the price to 12 and commit.
		< I will run the tests.
		$ sh tests.sh !2
		$ sh test.sh
		edit price.txt !0
		edit price.txt
		mcp__kb__search
		$ git commit -am "Raise price"
		< Raised the price and committed.
		> Have a helper list the files.
		spawn_agent
		. wait_agent refused
		< Four files.
		# 01a2acf0-6490 01a2acf0-23ae
		> No, use make check instead.
		< Forked.
		# 01a2acf0-7619
		> Run the tests, set the price to 14 and commit.
		< I will run the tests.
		$ sh tests.sh !2
		$ sh test.sh
		edit price.txt !0
		edit price.txt
		$ git commit -am "Raise price again"
		< Raised the price and committed.
		# 01a2acf4-8720
		> Run the tests.
		$ sh test.sh
		$ sleep 2; exit 3 !3
		$ sleep 3
		< Done.`)
}

func TestSubagentAloneTakesItsDelegation(t *testing.T) {
	for pattern, task := range map[string]string{
		"testdata/claude-code/*/subagents/*": "List the files.",
		"testdata/codex/*T11-22-40-*":        "lister",
	} {
		paths, _ := filepath.Glob(pattern)
		s := readPaths(t, paths[0])[0]
		equal(t, s.Record().Task, task)
		equal(t, s.Events[0].Relayed, true)
	}
}
