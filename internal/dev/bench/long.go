//go:build unix

package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

// A longLog is one session's log, to which turns are added.
type longLog struct {
	logs   place
	author author
	lines  int // of output in each turn
	turns  int
}

func (b *bench) newLongLog(name string, lines int) *longLog {
	return &longLog{logs: b.fresh(name), author: newAuthor(lines), lines: lines}
}

// grow adds turns, each a request, a search and an answer.
func (l *longLog) grow(turns int) {
	file := must(os.OpenFile(l.logs.path("session.jsonl"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	for range turns {
		l.turns++
		a := l.author
		story := "> " + a.words(12) + "\n$ grep -rn " + a.words(1) + " src\n" + strings.Repeat("| "+a.file()+":12: "+a.words(10)+"\n", l.lines) + "< " + a.words(30) + "\n"
		log := string(testlog.Session{ID: sessionID(0), Dir: "/recorded/elsewhere", Start: sessionStart(0).Add(time.Duration(l.turns) * time.Minute)}.Claude(story))
		for _, id := range []string{`"toolu_`, `"uuid":"`} {
			log = strings.ReplaceAll(log, id, fmt.Sprint(id, l.turns, "_"))
		}
		must(file.WriteString(log))
	}
	check(file.Close())
}

func (b *bench) longLogs() {
	repo := b.newRepo("long")
	wide := b.newLongLog("log-wide", 125)
	for wide.logs.size() < 400e6 {
		wide.grow(500)
	}
	used := mineAfresh(repo, wide.logs)()
	row(fmt.Sprintf("First `mine` of a log of 400 MB and %d turns, memory", wide.turns), sized(used.memory, ""), sized(200e6, "allowed"), 1)

	long := b.newLongLog("log-long", 1)
	long.grow(50_000)
	whole := mineAfresh(repo, long.logs)()
	more := medians(3, func() usage {
		long.grow(1)
		return repo.run("git-knowledge", "mine", string(long.logs)).saying("1 session")
	})[0]
	row("Mining one more turn of a log of 50,000, CPU", timed(more.cpu, ""), timed(whole.cpu, "for all of them"), 0.05)
	row("… memory", sized(more.memory, ""), sized(whole.memory, "for all of them"), 0)
}
