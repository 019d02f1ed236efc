//go:build unix

package main

import (
	"fmt"
	"os"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// A pair is an author who shares conversations, and a teammate.
type pair struct {
	author, mate place
	sessions     int
	first        usage // of the teammate's first pull
	fetched      int64 // the bytes that the teammate's copy of the ref grew by, at the last pull
}

func (b *bench) newPair(sessions int) *pair {
	p := &pair{author: b.newRepo(fmt.Sprint("author-", sessions)), mate: b.fresh(fmt.Sprint("mate-", sessions))}
	remote := string(b.fresh(fmt.Sprint("remote-", sessions)))
	p.author.run("git", "init", "-q", "--bare", "-b", "main", remote)
	p.author.run("git", "remote", "add", "origin", remote)
	p.author.sh("git push -q origin main && git config knowledge.conversations true")
	p.mate.run("git", "clone", "-q", "--no-local", remote, ".")
	p.first = p.share(sessions)
	return p
}

// share has the author push some more sessions, and returns what the teammate's pull of them took.
func (p *pair) share(more int) usage {
	const findings = 100
	kept := archive.Archive(p.author.path(".git/knowledge-archive"))
	p.author.update(func(change *gitstore.Change) {
		for n := p.sessions; n < p.sessions+more; n++ {
			s := record(n, findings)
			s.DropExcerpts()
			must(change.PutSession(s))
			check(kept.Put(conversation(n, findings)))
			check(kept.Clear(s.Name, archive.BySetting))
		}
	})
	p.sessions += more
	p.author.run("git-knowledge", "push").saying(fmt.Sprint("Sent ", more, " conversation"))
	copied, before := place(p.mate.path(".git/knowledge-archive/cache/shared")), int64(0)
	if _, err := os.Stat(string(copied)); err == nil {
		before = copied.size()
	}
	used := p.mate.run("git-knowledge", "pull").saying(fmt.Sprint("Pulled ", more, " conversation"))
	p.fetched = copied.size() - before
	return used
}

func (b *bench) sharing() {
	const rounds = 7
	large, small := b.newPair(10_000), b.newPair(1000)
	all := large.fetched
	one := medians(rounds, func() usage { return large.share(1) }, func() usage { return small.share(1) })
	row("`pull` of one new conversation among 10,000, with indexing", timed(b.clock(one[0]), ""), timed(b.clock(large.first), "for the first, of all"), 0.02)
	row("… beside a smaller team's", timed(b.clock(one[0]), ""), timed(b.clock(one[1]), "among 1,000"), 0)
	row("… objects fetched", sized(large.fetched, ""), sized(all, "by the first"), 0.001)
}
