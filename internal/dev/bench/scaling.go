//go:build unix

package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/dev/idle"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

// once returns the repository of that name, which fill makes unless an earlier run has.
func (b *bench) once(name string, fill func(place)) place {
	repo := place(place(b.dir).path(name))
	if _, err := os.Stat(repo.path(".git/made")); err != nil {
		fill(b.newRepo(name))
		repo.write(".git/made", nil)
	}
	return repo
}

// published returns a repository whose ref has so many findings and sessions, packed as on a server.
func (b *bench) published(findings, sessions int) place {
	return b.once(fmt.Sprintf("published-%d-%d", findings, sessions), func(repo place) {
		repo.update(func(change *gitstore.Change) {
			for n := range findings {
				check(change.AddFinding(finding(n)))
			}
			for n := range sessions {
				must(change.PutSession(record(n, findings)))
			}
		})
	})
}

func (b *bench) cloneOf(origin place) place {
	clone := b.fresh("clone-of-" + strings.TrimPrefix(string(origin), b.dir+"/"))
	clone.run("git", "clone", "-q", string(origin), ".")
	return clone
}

// hook plays one of Claude Code's events in a new session, and waits off the clock for what it started.
func (p place) hook(event, fields string) usage {
	used := p.feed(fmt.Sprintf(`{"session_id":"%s",%s}`, rand.Text(), fields), "git-knowledge", "hook", "claude-code", event)
	check(idle.Wait(string(p)))
	return used
}

func (p place) sessionStart() usage { return p.hook("SessionStart", `"source":"startup"`) }

func (b *bench) freshClone() {
	for _, sessions := range []int{0, 10_000} {
		origin := b.published(10_000, sessions)
		m := medians(3, func() usage { return b.cloneOf(origin).run("git-knowledge", "search", word(2000)).saying(word(2000)) },
			func() usage { return origin.run("git", "grep", "-i", word(2000), "knowledge") })
		work := "A fresh clone's first `search`, with 10,000 findings, CPU"
		if sessions > 0 {
			work = "The same with 10,000 sessions too"
		}
		row(work, timed(m[0].cpu, ""), timed(m[1].cpu, "for `git grep`"), 0)
		const patience = 2 * time.Second // after which a hook says nothing
		start := b.cloneOf(origin).sessionStart()
		if start.wall < patience {
			start.saying("- [")
		}
		row("… session start, before there is an index, wall time", timed(start.wall, ""), timed(patience, "allowed"), 1)
	}
}

const departed = 1000

func departedFile(n int) string { return fmt.Sprintf("old/part%d/file%d.go", n%20, n) }

// withHistory returns a repository of so many commits. The second deletes or
// renames 1,000 files, which half of the 2,000 findings are about.
func (b *bench) withHistory(commits int) place {
	return b.once(fmt.Sprint("history-", commits), func(repo place) {
		stream := streamOnto("main")
		for i := range departed {
			stream.put(departedFile(i), newAuthor(i).words(30))
		}
		stream.commit("main", 1)
		for i := 0; i < departed; i += 10 {
			fmt.Fprintf(&stream.Buffer, "R %s moved/file%d.go\n", departedFile(i), i)
		}
		stream.WriteString("D old\n")
		for n := 2; n < commits; n++ {
			stream.commit("main", n)
			stream.put(sourceFile(n), fmt.Sprint(n))
		}
		repo.feed(stream.String(), "git", "fast-import", "--quiet")
		repo.sh("git reset -q --hard")
		repo.addDeparted()
	})
}

// addDeparted adds findings of which every other is about a file that is not there. One in ten of those only names it.
func (p place) addDeparted() {
	p.update(func(change *gitstore.Change) {
		for n := range 2 * departed {
			f := finding(n)
			switch file := departedFile(n / 2); {
			case n%20 == 4:
				f.Key, f.Paths, f.Content = "", nil, strings.TrimSuffix(f.Content, ".")+" is in `"+file+"`."
				f.ID = f.ClaimID()
			case n%2 == 0:
				f.Paths = []string{file}
			}
			check(change.AddFinding(f))
		}
	})
}

// backgroundRun commits, and returns what the run that git's hook starts then takes.
func (p place) backgroundRun() usage {
	p.run("git", "commit", "-q", "--allow-empty", "-m", "more")
	return p.settle("git-knowledge", "hook", "post-commit")
}

func (b *bench) longHistory() {
	short := b.withHistory(100)
	short.backgroundRun()
	known := finding(3)
	for _, commits := range []int{20_000, 50_000} {
		long := b.withHistory(commits)
		long.backgroundRun()
		compare := func(work string, rounds int, do func(place) usage) {
			m := medians(rounds, func() usage { return do(long) }, func() usage { return do(short) })
			row(work, timed(m[0].cpu, ""), timed(m[1].cpu, "with 100"), 1.5)
		}
		compare(fmt.Sprintf("Session start with %d,000 commits, when 1,000 findings' files are gone, CPU", commits/1000), 7,
			func(p place) usage { return p.sessionStart().saying("- [") })
		compare("… the hook on a prompt that fits one of those", 7, func(p place) usage {
			return p.hook("UserPromptSubmit", `"prompt":"`+finding(20).Content+`"`).saying("moved/file10.go")
		})
		compare("… `search`", 5, func(p place) usage { return p.run("git-knowledge", "search", known.Content).saying(known.Fix) })
		compare("… the background run after a commit", 3, place.backgroundRun)
	}
}

// withFiles returns a repository of so many more files, and findings as by addDeparted.
func (b *bench) withFiles(files int) place {
	return b.once(fmt.Sprint("files-", files), func(repo place) {
		stream := streamOnto("main")
		for n := range files {
			stream.put(fmt.Sprintf("lib/group%d/part%d/file%d.go", n/2500, n/50, n), "")
		}
		repo.feed(stream.String(), "git", "fast-import", "--quiet")
		repo.sh("git reset -q --hard")
		repo.addDeparted()
	})
}

func (b *bench) manyFiles() {
	var starts []func() usage
	for _, repo := range []place{b.withFiles(200_000), b.withFiles(0)} {
		repo.backgroundRun()
		// The last session left an edit uncommitted, of which the next is told.
		log := testlog.Session{ID: rand.Text(), Dir: string(repo), Start: time.Now()}.Claude("> Round the totals to whole cents.\nedit " + sourceFile(1) + "|a|b\n")
		repo.write(sourceFile(1), []byte("b"))
		repo.write(".git/last.jsonl", log)
		repo.run("git-knowledge", "mine", ".git/last.jsonl")
		repo.settle("git-knowledge", "hook", "post-checkout")
		starts = append(starts, func() usage { return repo.sessionStart().saying("- [").saying("Unfinished") })
	}
	m := medians(7, starts...)
	row("Session start with 200,000 files, CPU", timed(m[0].cpu, ""), timed(m[1].cpu, "with 300"), 1.5)
}

const allowedMemory = 200e6

func (b *bench) largeInput() {
	importing := func(rows int) func() usage {
		var lines bytes.Buffer
		for n := range rows {
			f := finding(n)
			f.ID, f.Key = "", ""
			check(json.NewEncoder(&lines).Encode(f))
		}
		// The second half is compared with what the first has stored.
		half := bytes.IndexByte(lines.Bytes()[lines.Len()/2:], '\n') + lines.Len()/2
		return func() usage {
			repo := b.newRepo("import")
			first := repo.feed(lines.String()[:half], "git-knowledge", "import", "-").saying("Imported ")
			second := repo.feed(lines.String(), "git-knowledge", "import", "-").saying("already known")
			return usage{cpu: first.cpu + second.cpu, memory: max(first.memory, second.memory)}
		}
	}
	small, large := medians(3, importing(1000))[0], importing(10_000)()
	row("`import` of 10,000 findings, half of them known, CPU", timed(large.cpu, ""), timed(small.cpu, "for 1,000"), 11)
	row("… memory", sized(large.memory, ""), sized(allowedMemory, "allowed"), 1)

	small, large = medians(3, b.checking(100))[0], b.checking(1000)()
	row("`check` of 1,000,000 changed lines in 1,000 files, CPU", timed(large.cpu, ""), timed(small.cpu, "for a tenth"), 11)
	row("… memory", sized(large.memory, ""), sized(allowedMemory, "allowed"), 1)
}

// checking returns a check, against 20 patterns and 1,000 findings, of a commit that
// replaces 500 lines in each of so many files.
func (b *bench) checking(files int) func() usage {
	repo := b.once(fmt.Sprint("check-", files), func(repo place) {
		for round := range 2 {
			for n := range files {
				a := newAuthor(2*n + round)
				var code bytes.Buffer
				for range 500 {
					fmt.Fprintf(&code, "\t%s(%q)\n", a.words(1), a.words(8))
				}
				repo.write(fmt.Sprintf("src/part%d/file%d.go", n%20, n), code.Bytes())
			}
			repo.sh("git add -A && git commit -qm work")
		}
		repo.update(func(change *gitstore.Change) {
			for n := range 1000 {
				f := finding(n)
				if n < 20 {
					f.Kind, f.Match = format.AntiPattern, `\b`+word(5000+n)+`\(`
				}
				check(change.AddFinding(f))
			}
		})
		repo.run("git-knowledge", "reindex")
	})
	return func() usage {
		return repo.run("sh", "-c", "git-knowledge check HEAD~..HEAD; test $? = 1").saying("error:")
	}
}

// withSessions returns a repository whose ref has 1,000 findings and so many records, as a team shares them.
func (b *bench) withSessions(sessions int) place {
	const findings = 1000
	return b.once(fmt.Sprint("team-", sessions), func(repo place) {
		repo.update(func(change *gitstore.Change) {
			for n := range findings {
				check(change.AddFinding(finding(n)))
			}
		})
		stream := streamOnto("knowledge")
		for n := range sessions {
			s := record(n, findings)
			s.DropExcerpts()
			path, data, err := s.Encode(nil)
			check(err)
			stream.put(path, string(data))
			stream.put(format.MarkerPath(format.SessionID(s.Name)), "")
		}
		repo.feed(stream.String(), "git", "fast-import", "--quiet")
	})
}

func (b *bench) largeTeam() {
	large, small := b.cloneOf(b.withSessions(100_000)), b.cloneOf(b.withSessions(10_000))
	search := func(p place) usage { return p.run("git-knowledge", "search", word(200)).saying(word(200)) }
	compare := func(work string, rounds int, limit float64, do func(place) usage) {
		m := medians(rounds, func() usage { return do(large) }, func() usage { return do(small) })
		row(work, timed(m[0].cpu, ""), timed(m[1].cpu, "with 10,000"), limit)
	}
	compare("A fresh clone's first `search`, with 100,000 sessions, CPU", 1, 12, search)
	compare("… a later `search`", 5, 2, search)
	compare("… session start", 5, 2, func(p place) usage { return p.sessionStart().saying("- [") })
	compare("… `add`", 3, 0, func(p place) usage { return p.run("git-knowledge", "add", "Keep "+rand.Text()[:6]+" apart.") })
}

// A stream is input for git fast-import.
type stream struct{ bytes.Buffer }

// streamOnto begins a commit on top of a branch.
func streamOnto(branch string) *stream {
	s := new(stream)
	s.commit(branch, 0)
	fmt.Fprintf(&s.Buffer, "from refs/heads/%s^0\n", branch)
	return s
}

func (s *stream) commit(branch string, n int) {
	fmt.Fprintf(&s.Buffer, "commit refs/heads/%s\ncommitter dev <dev@example.com> %d +0000\ndata 4\nwork\n", branch, sessionStart(0).Unix()+int64(n))
}

func (s *stream) put(file, content string) {
	fmt.Fprintf(&s.Buffer, "M 644 inline %s\ndata %d\n%s\n", file, len(content), content)
}
