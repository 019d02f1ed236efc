package extract

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// aiderChat writes a session. A ¶ stands for the two spaces that end Aider's lines, and ~~~ for a fence.
func aiderChat(body string) string {
	return "\n# aider chat started at 2026-03-01 10:00:00\n\n> Aider v0.86.1  \n" +
		strings.NewReplacer("¶", "  ", "\t", "", "~~~", "```").Replace(body) + "\n"
}

func aiderExpect(t *testing.T, log, want string) *Session {
	t.Helper()
	sessions := read(t, log)
	expect(t, sessions, "# 20260301-1000\n"+want)
	return sessions[0]
}

func TestAiderReplyMimicsPrefixes(t *testing.T) {
	s := aiderExpect(t, aiderChat(`
		#### Explain¶
		#### the log¶

		#### Overview

		#### Hard break¶
		text

		> Applied edit to fake.go¶

		~~~

		# aider chat started at 2020-01-01 00:00:00

		> Commit 1234567 fake¶
		~~~

		> Tokens: 1k sent, 20 received.¶`),
		`> Explain\nthe log
		< #### Overview\n\n#### Hard break  \ntext\n\n> Applied edit to fake.go  \n\n`+
			"```"+`\n\n# aider chat started at 2020-01-01 00:00:00\n\n> Commit 1234567 fake  \n`+"```")
	equal(t, len(s.Commits()), 0)
}

func TestAiderEditsCommitsAndCommands(t *testing.T) {
	log := aiderChat(`
		#### /code Raise the price¶

		#### Raise the price¶

		Like so.

		a.py
		~~~python
		<<<<<<< SEARCH
		10
		=======
		12
		>>>>>>> REPLACE
		~~~

		> Tokens: 1k sent, 20 received.¶
		> # 1 SEARCH/REPLACE block failed to match!

		## SearchReplaceNoExactMatch: This SEARCH block failed to exactly match lines in b.py
		Reply with fixed versions.¶
		> Applied edit to a.py¶
		> Commit 1111111 Raise¶
		> ## Running: flake8 a.py¶
		>¶
		> a.py:1:1: F821 undefined name 'x'¶
		> Attempt to fix lint errors? (Y)es/(N)o [Yes]: n¶
		> make¶
		> Run shell command? (Y)es/(N)o/(D)on't ask again [Yes]: y¶
		> Running make¶

		#### Again, in c.py¶

		Done.

		> Tokens: 1k sent, 20 received.¶
		> Applied edit to c.py¶
		> Commit 2222222 Again¶

		#### /undo¶
		> Removed: 2222222 Again¶

		#### !ls¶

		#### /test make check¶

		#### /test pytest¶
		> Added 9 lines of output to the chat.¶
		> ^C again to exit¶

		#### Write a book¶

		~~~
		Once

		>¶
		> ^C again to exit¶`)
	want := `> Raise the price
		edit b.py !0
		edit a.py
		$ git commit
		$ flake8 a.py !0
		$ make ?
		< Like so.
		> Again, in c.py
		edit c.py refused
		$ git commit refused
		< Done.
		^C
		$ ls ?
		$ make check
		$ pytest !0
		> Write a book
		< ` + "```" + `\nOnce
		^C`
	s := aiderExpect(t, log, want)
	equal(t, fmt.Sprint(s.Commits(), s.Record().Files), "[1111111] [a.py]")
	equal(t, s.Events[2].Old+s.Events[2].New, "10\n12\n")
	equal(t, s.Events[4].Output, "a.py:1:1: F821 undefined name 'x'")
	trimmed := aiderExpect(t, strings.ReplaceAll(log, "  \n", "\n"), want)
	equal(t, trimmed.ID, s.ID)
}

func TestAiderArchitectsPlanIsNotTheUsers(t *testing.T) {
	aiderExpect(t, aiderChat(`
		#### /architect Add a cart¶

		Make a class.

		> Tokens: 1k sent, 20 received.¶

		#### Make a class.¶

		Here.

		> Tokens: 1k sent, 20 received.¶`), "> Add a cart\n< Make a class.\n< Here.")
}

func TestAiderReplyCutShortInAFence(t *testing.T) {
	aiderExpect(t, aiderChat("\n#### one¶\n> ^C again to exit¶\n\n~~~\nhalf\n\n\n#### two¶\n\nDone.\n\n> Tokens: 1k sent, 2 received.¶"),
		"> one\n^C\n< ```\\nhalf\n> two\n< Done.")
}

func TestAiderWithoutTokenCounts(t *testing.T) {
	aiderExpect(t, aiderChat("\n#### one¶\n\n#### Heading\n\n\n#### two¶\n\nDone.\n\n> Applied edit to a.py¶"),
		"> one\n< #### Heading\n> two\nedit a.py\n< Done.")
}

func TestAiderIDsAndStamps(t *testing.T) {
	list := func(text string) []Log {
		logs, err := Identify(File{Path: write(t, filepath.Join(t.TempDir(), aiderHistory), text)})
		if err != nil {
			t.Fatal(err)
		}
		return logs
	}
	// All start in the same second, and in one nothing is typed.
	text := aiderChat("\n#### one¶") + aiderChat("") + aiderChat("\n#### one¶") + aiderChat("\n#### two¶")
	before, after := list(text), list(text+"\nA reply.\n\n"+aiderChat("\n#### three¶"))
	equal(t, len(Families(before)), 3)
	equal(t, len(Families(after)), 4)
	for i := range before {
		equal(t, after[i].Part, before[i].Part)
		equal(t, after[i].Stamp != before[i].Stamp, i == 2)
	}
	equal(t, strings.HasPrefix(before[0].Part, "20260301-100000-"), true)
}
