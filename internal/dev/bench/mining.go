//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
)

// mineAfresh times a first run over some logs: read, mine, redact, commit and index.
func mineAfresh(repo, logs place) func() usage {
	return func() usage {
		repo.sh("git for-each-ref --format='delete %(refname)' refs/heads/knowledge refs/knowledge-sync | git update-ref --stdin; rm -rf .git/knowledge .git/knowledge-archive .git/objects/pack/*")
		return repo.run("git-knowledge", "mine", string(logs)).saying("session")
	}
}

// corpus returns the logs to mine, a repository for them, and what kind they are.
func (b *bench) corpus() (repo, logs place, kind string) {
	repo = b.newRepo("first")
	logs = place(b.Corpus)
	info, err := os.Stat(b.Corpus)
	if err != nil {
		return repo, b.newLogs(200, 18), "generated"
	}
	if !info.IsDir() {
		logs = b.fresh("corpus")
		logs.run("tar", "-xf", b.Corpus, "--strip-components=1")
	}
	// Beside an archive there may be a list of the repository's files.
	name, _, _ := strings.Cut(filepath.Base(b.Corpus), ".")
	files, _ := os.ReadFile(filepath.Join(filepath.Dir(b.Corpus), name+".files.txt"))
	for file := range strings.Lines(string(files)) {
		file = strings.TrimSpace(file)
		if filepath.IsLocal(file) {
			repo.write(file, nil)
		}
	}
	repo.sh("git add -A && git commit -q --allow-empty -m files")
	return repo, logs, "real"
}

func (b *bench) firstMine() {
	repo, logs, kind := b.corpus()
	m := medians(3, mineAfresh(repo, logs), func() usage { return logs.run("sh", "-c", `cat *.jsonl | jq -R 'fromjson? | empty'`) })
	row("First `mine` of "+sized(logs.size(), "of "+kind+" logs").text+", CPU", timed(m[0].cpu, ""), timed(m[1].cpu, "for `jq` to parse them"), 0.45)
	row("… wall time, on all cores", timed(m[0].wall, ""), timed(m[0].cpu, "of CPU"), 0)
	row("… memory", sized(m[0].memory, ""), sized(200e6, "allowed"), 1)
	packed := must(strconv.ParseInt(repo.sh("echo knowledge | git pack-objects -q --revs --stdout | wc -c"), 10, 64))
	row("… the ref, packed", sized(packed, ""), sized(logs.size(), "of logs"), 0.01)
	row("… the archive, with its index", sized(place(repo.path(".git/knowledge-archive")).size(), ""), sized(logs.size(), "of logs"), 0)
	row("… the index and caches", sized(place(repo.path(".git/knowledge")).size(), ""), sized(logs.size(), "of logs"), 0)
}

// tenfold reports how a first run grows from small logs to large ones.
func (b *bench) tenfold(work, smaller string, small, large place) {
	repo := b.newRepo("tenfold")
	base := medians(3, mineAfresh(repo, small))[0]
	used := mineAfresh(repo, large)()
	row("First `mine` of "+work+", CPU", timed(used.cpu, ""), timed(base.cpu, "for "+smaller), 12)
	row("… memory", sized(used.memory, ""), sized(base.memory, "for "+smaller), 0)
	if b.Keep == "" {
		check(os.RemoveAll(string(large)))
	}
}

func (b *bench) manySessions() {
	b.tenfold("3,000 sessions", "300", b.newLogs(300, 2), b.newLogs(3000, 2))
}

func (b *bench) hugeLog() { b.tenfold("one log of 2 GB", "200 MB", b.oneLog(200e6), b.oneLog(2e9)) }

func (b *bench) oneLog(size int) place {
	logs := b.fresh(fmt.Sprint("log-", size))
	file := must(os.Create(logs.path("session.jsonl")))
	var parts [][]byte
	for n := range 50 {
		parts = append(parts, bytes.ReplaceAll(sessionLog(n, "/recorded/elsewhere", 2), []byte(sessionID(n)), []byte(sessionID(0))))
	}
	// With ids of their own, repeated events count as new.
	for n := 0; size > 0; n++ {
		part := parts[n%len(parts)]
		for _, id := range []string{`"toolu_`, `"uuid":"`} {
			part = bytes.ReplaceAll(part, []byte(id), fmt.Appendf(nil, "%s%d_", id, n))
		}
		size -= must(file.Write(part))
	}
	check(file.Close())
	return logs
}

func (b *bench) idle() {
	home := b.newHome()
	repo := b.newRepo("idle")
	defer b.newHome()
	for n := range 10_000 {
		dir := place(fmt.Sprint("/other/project", n%50))
		turns := 1
		if n%50 == 0 {
			dir = repo
		}
		log := sessionLog(n, dir, turns)
		if dir != repo {
			log = log[:bytes.IndexByte(log, '\n')+1] // only the start of these is ever read
		}
		home.write(fmt.Sprintf(".claude/projects/project%d/%s.jsonl", n%50, sessionID(n)), log)
	}
	repo.run("git-knowledge", "mine").saying("200 sessions")
	m := medians(21,
		func() usage { return repo.run("git-knowledge", "mine").saying("Nothing new") },
		func() usage { return repo.run("git-knowledge", "version") },
		func() usage { return home.run("find", ".claude", "-size", "+99999999") })
	row("`mine` with nothing new among 10,000 logs, 200 of them ours, less start-up", timed(b.clock(m[0])-b.clock(m[1]), ""), timed(b.clock(m[2]), "for `find` to stat them"), 3)
}

func (b *bench) oneSession() {
	small, large := b.store(1000, 1000), b.store(10_000, 10_000)
	n := int(time.Now().Unix()%1e5) + 10_000 // new to a store that was kept
	mineOne := func(repo place) func() usage {
		return func() usage {
			n++
			logs := b.fresh("one")
			logs.write("session.jsonl", sessionLog(n, repo, 10))
			return repo.run("git-knowledge", "mine", string(logs)).saying("1 session")
		}
	}
	refresh := func(repo place) func() usage {
		return func() usage {
			n++
			repo.update(func(change *gitstore.Change) { must(change.PutSession(record(n, 1000))) })
			return repo.run("git-knowledge", "search", "unheard")
		}
	}
	const smaller = "with 1,000 of each"
	m := medians(11, mineOne(large), mineOne(small), refresh(large), refresh(small))
	row("Mining and indexing one session, with 10,000 findings and 10,000 sessions", timed(b.clock(m[0]), ""), timed(b.clock(m[1]), smaller), 2)
	row("… refreshing the index alone", timed(b.clock(m[2]), ""), timed(b.clock(m[3]), smaller), 2)
}
