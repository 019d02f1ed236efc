package aider_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/aider"
	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// chatLog writes a session. A ¶ stands for the two spaces that end Aider's lines, and ~~~ for a fence.
func chatLog(body string) string {
	return "\n# aider chat started at 2026-03-01 10:00:00\n\n> Aider v0.86.1  \n" +
		strings.NewReplacer("¶", "  ", "\t", "", "~~~", "```").Replace(body) + "\n"
}

func expect(t *testing.T, log, want string) *transcript.Session {
	t.Helper()
	sessions := readtest.Read(t, log)
	readtest.Expect(t, sessions, "# 20260301-1000\n"+want)
	return sessions[0]
}

func TestReplyMimicsPrefixes(t *testing.T) {
	s := expect(t, chatLog(`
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
	readtest.Equal(t, len(s.Commits()), 0)
}

func TestEditsCommitsAndCommands(t *testing.T) {
	log := chatLog(`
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
	s := expect(t, log, want)
	readtest.Equal(t, fmt.Sprint(s.Commits(), s.Record().Files), "[1111111] [a.py]")
	readtest.Equal(t, s.Events[2].Old+s.Events[2].New, "10\n12\n")
	readtest.Equal(t, s.Events[4].Output, "a.py:1:1: F821 undefined name 'x'")
	trimmed := expect(t, strings.ReplaceAll(log, "  \n", "\n"), want)
	readtest.Equal(t, trimmed.ID, s.ID)
}

func TestArchitectsPlanIsNotTheUsers(t *testing.T) {
	expect(t, chatLog(`
		#### /architect Add a cart¶

		Make a class.

		> Tokens: 1k sent, 20 received.¶

		#### Make a class.¶

		Here.

		> Tokens: 1k sent, 20 received.¶`), "> Add a cart\n< Make a class.\n< Here.")
}

func TestReplyCutShortInAFence(t *testing.T) {
	expect(t, chatLog("\n#### one¶\n> ^C again to exit¶\n\n~~~\nhalf\n\n\n#### two¶\n\nDone.\n\n> Tokens: 1k sent, 2 received.¶"),
		"> one\n^C\n< ```\\nhalf\n> two\n< Done.")
}

func TestWithoutTokenCounts(t *testing.T) {
	expect(t, chatLog("\n#### one¶\n\n#### Heading\n\n\n#### two¶\n\nDone.\n\n> Applied edit to a.py¶"),
		"> one\n< #### Heading\n> two\nedit a.py\n< Done.")
}

func TestIDsAndStamps(t *testing.T) {
	list := func(text string) []logfile.Log {
		logs, err := extract.Identify(logfile.File{Path: readtest.Write(t, filepath.Join(t.TempDir(), aider.HistoryFile), text)})
		if err != nil {
			t.Fatal(err)
		}
		return logs
	}
	// All start in the same second, and in one nothing is typed.
	text := chatLog("\n#### one¶") + chatLog("") + chatLog("\n#### one¶") + chatLog("\n#### two¶")
	before, after := list(text), list(text+"\nA reply.\n\n"+chatLog("\n#### three¶"))
	readtest.Equal(t, len(extract.Families(before)), 3)
	readtest.Equal(t, len(extract.Families(after)), 4)
	for i := range before {
		readtest.Equal(t, after[i].Part, before[i].Part)
		readtest.Equal(t, after[i].Stamp != before[i].Stamp, i == 2)
	}
	readtest.Equal(t, strings.HasPrefix(before[0].Part, "20260301-100000-"), true)
}

func TestJoinedHistoriesStayApart(t *testing.T) {
	one := "\ufeff" + chatLog("\n#### Tidy¶\n\nDone.\n\n> Tokens: 1k sent, 20 received.¶")
	readtest.Equal(t, len(readtest.Read(t, one+strings.Replace(one, "03-01", "03-02", 1))), 2)
}
