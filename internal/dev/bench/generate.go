//go:build unix

package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

const sourceFiles = 300

func sourceFile(n int) string { return fmt.Sprintf("src/part%d/file%d.go", n%20, n%sourceFiles) }

var commonWords = strings.Fields(`test file run build error fix add change commit check function package config update fails
	command lint branch type handler request cache server client path flag timeout module import return value session token`)

// An author makes up text, the same for the same seed. As in real text, a few
// words are in most documents and most words are in few.
type author struct {
	*rand.Rand
	ranks *rand.Zipf
}

func newAuthor(seed int) author {
	const vocabulary = 50_000
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	return author{random, rand.NewZipf(random, 1.1, 8, vocabulary)}
}

// word returns the word of a rank; 0 is the commonest.
func word(rank int) (spelled string) {
	if rank < len(commonWords) {
		return commonWords[rank]
	}
	for ; rank > 0; rank /= 40 {
		spelled += string("bdgkmprv"[rank%8]) + string("aeiou"[rank/8%5])
	}
	return spelled + "x"
}

func (a author) words(n int) string {
	list := make([]string, n)
	for i := range list {
		list[i] = word(int(a.ranks.Uint64()))
	}
	return strings.Join(list, " ")
}

func (a author) file() string { return sourceFile(a.IntN(sourceFiles)) }

// turn returns the story of a request: a search, a failing test, an edit and a pass.
func (a author) turn() string {
	file := a.file()
	test := fmt.Sprintf("$ go test ./src/part%d/...\n", a.IntN(20))
	return "> " + a.words(20) + "\n$ grep -rn " + a.words(1) + " src\n" + strings.Repeat("| "+file+":12: "+a.words(10)+"\n", 20) +
		"read " + file + "\n| " + strings.Repeat("\t"+a.words(5)+`("`+a.words(2)+`")\n`, 1000) + "\n" +
		test + "| --- FAIL: Test" + a.words(1) + " (0.01s)\n| FAIL\n! 1\n" +
		"edit " + file + "|" + a.words(30) + "|" + a.words(40) + "\n" +
		test + "| ok  \texample/part\t0.1s\n< " + a.words(50) + "\n"
}

func sessionID(n int) string { return fmt.Sprintf("%08x-0000-4000-8000-000000000000", n) }

func sessionStart(n int) time.Time {
	return time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(n) * time.Hour)
}

// sessionLog returns the Claude Code log of session n, recorded in dir. A turn has about 60 kB.
func sessionLog(n int, dir place, turns int) []byte {
	a := newAuthor(n)
	story := ""
	for range turns {
		story += a.turn()
	}
	return testlog.Session{ID: sessionID(n), Dir: string(dir), Start: sessionStart(n)}.Claude(story)
}

func (b *bench) newLogs(sessions, turns int) place {
	logs := b.fresh(fmt.Sprint("logs-", sessions))
	for n := range sessions {
		logs.write(sessionID(n)+".jsonl", sessionLog(n, "/recorded/elsewhere", turns))
	}
	return logs
}

func findingKey(n int) string { return fmt.Sprint("generated:", n) }

func finding(n int) *format.Finding {
	a := newAuthor(-n)
	f := &format.Finding{
		ID: format.KeyID(findingKey(n)), Key: format.Key(findingKey(n)), Kind: format.Kinds()[n%6], Scope: format.Project, Content: a.words(18) + ".",
		Tags: []string{a.words(1)}, Paths: []string{a.file()}, Confidence: 0.7, Miner: "rule/generated", Date: format.DateOf(sessionStart(n / 10)),
		Evidence: []format.Evidence{{Session: "claude-code/" + sessionID(n), At: "toolu_1", Quote: a.words(12)}},
	}
	if f.Kind == format.Pitfall {
		f.Trigger = "error: " + a.words(6)
		f.Fix = "make " + a.words(1)
	}
	return f
}

// record returns a session of three turns that saw ten of so many findings.
func record(n, findings int) *format.Session {
	a := newAuthor(n)
	s := &format.Session{
		Name: "claude-code/" + sessionID(n), Agent: "claude-code", Started: sessionStart(n), Ended: sessionStart(n + 1), Task: a.words(20),
		Outcome: "success", Tools: []format.ToolUse{{Name: "Bash", Calls: 9}}, Files: []string{a.file(), a.file(), a.file()},
	}
	for turn := 1; turn <= 3; turn++ {
		for _, slice := range []format.Slice{
			{Type: format.Prompt, Content: a.words(20)}, {Type: format.ToolPattern, Content: "grep read go-test edit go-test"}, {Type: format.Result, Content: a.words(50)},
		} {
			slice.ID = format.SliceID(slice.Type, format.Project, slice.Content)
			slice.Turn = turn
			s.Slices = append(s.Slices, slice)
		}
	}
	for call := range 10 {
		s.Observed = append(s.Observed, format.Observation{ID: format.KeyID(findingKey(a.IntN(findings))), At: fmt.Sprint("toolu_", call)})
	}
	return s
}

// conversation returns the whole of a recorded session: its slices, and in each turn five remarks of 100 words.
func conversation(n, findings int) *archive.Conversation {
	a := newAuthor(n)
	c := archive.FromRecord(record(n, findings))
	c.Excerpt = false
	for i := range c.Turns {
		turn := &c.Turns[i]
		for range 5 {
			remark := archive.Message{Role: archive.Remark}
			for range 5 {
				remark.Text += text.Sentence(a.words(20)) + " "
			}
			turn.Messages = slices.Insert(turn.Messages, 1, remark)
		}
	}
	for i := range episodesEach {
		turn := &c.Turns[i%len(c.Turns)]
		turn.Episodes = append(turn.Episodes, episode(n*episodesEach+i, c.Started, a.words(20)))
	}
	return c
}

const episodesEach = 10

// episode returns the nth. Every tenth is of one failure, and the rest of 5,000 others.
func episode(n int, when time.Time, cause string) archive.Episode {
	kind := n % 5000
	if n%10 == 0 {
		kind = 0
	}
	e := archive.Episode{Time: when, Command: "make", Tool: "make", Work: "make", Ending: archive.Cured, Worked: []string{cureOf(kind), "make"},
		Cause: []archive.Message{{Role: archive.Remark, Text: text.Sentence(cause)}}, Clear: n % 9}
	e.Signs = diagnose.Call{Output: outputOf(kind), Exit: diagnose.Failed}.Failure().Signs
	e.Error = e.Signs[0].Line
	return e
}

func outputOf(kind int) string {
	return fmt.Sprintf("error: could not load '%s' for the %s stage of %s\nfatal: the %s step gave up", word(kind), word(kind+1), word(kind+2), word(kind%50))
}

func cureOf(kind int) string { return "make " + word(kind) }

func (p place) update(edit func(*gitstore.Change)) {
	store := must(gitstore.Open(context.Background(), string(p)))
	defer store.Close()
	check(store.Update(context.Background(), func(change *gitstore.Change) error {
		change.Message = "Generate"
		edit(change)
		return nil
	}))
}

// store returns an indexed repository with so many findings and archived sessions, made once.
func (b *bench) store(findings, sessions int) place {
	name := fmt.Sprintf("store-%d-%d", findings, sessions)
	repo := place(place(b.dir).path(name))
	if _, err := os.Stat(string(repo)); err != nil {
		b.newRepo(name).update(func(change *gitstore.Change) {
			for n := range findings {
				check(change.AddFinding(finding(n)))
			}
			for n := range sessions {
				must(change.PutSession(record(n, findings)))
			}
		})
		kept := archive.Archive(repo.path(".git/knowledge-archive"))
		for n := range sessions {
			check(kept.Put(conversation(n, findings)))
		}
		// As after a push, so that results are checked for being shared.
		repo.sh("git update-ref refs/remotes/origin/knowledge knowledge")
	}
	repo.run("git-knowledge", "search", "test")
	return repo
}
