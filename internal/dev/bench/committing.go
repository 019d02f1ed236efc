//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/shell"
)

func (b *bench) hookedRepo(name string) place {
	repo := b.newRepo(name)
	repo.settle("git-knowledge", "init")
	return repo
}

func commitIn(repo place) func() usage {
	n := 0
	return func() usage {
		n++
		repo.write(sourceFile(0), fmt.Append(nil, n))
		return repo.settle("git", "commit", "-qam", "change")
	}
}

func (b *bench) commit() {
	hooked, plain := b.hookedRepo("hooked"), b.newRepo("plain")
	plain.write(".git/hooks/post-commit", []byte("#!/bin/sh\n"))
	m := medians(101, commitIn(hooked), commitIn(plain))
	row("`git commit` with our hook", timed(b.clock(m[0]), ""), timed(b.clock(m[1]), "with an empty hook"), 1.5)

	// A stand-in for git notes the priority that the background run hands down.
	spy := b.fresh("spy")
	spy.write("git", fmt.Appendf(nil, "#!/bin/sh\nnice >%s\nexec %s \"$@\"\n", shell.Quote(spy.path("nice")), shell.Quote(must(exec.LookPath("git")))))
	hooked.settle("env", "PATH="+string(spy)+":"+os.Getenv("PATH"), "git-knowledge", "hook", "post-commit")
	fmt.Printf("| Niceness of the background run | %s | %s for the commit | | |\n", spy.sh("cat nice"), spy.sh("nice"))
}

func (b *bench) pileUp() {
	const commits = 1000
	home := b.newHome()
	defer b.newHome()
	repo := b.hookedRepo("pile")
	commit := commitIn(repo)
	// A session grows over five commits.
	for n := range commits {
		home.write(".claude/projects/pile/"+sessionID(n/5)+".jsonl", sessionLog(n/5, repo, n%5+1))
		commit()
	}
	count := func(script string) int { return must(strconv.Atoi(repo.sh(script + " | wc -l"))) }
	if made := count("git rev-list knowledge"); made < commits {
		check(fmt.Errorf("only %d of %d commits were mined", made, commits))
	}
	loose := 0
	for line := range strings.Lines(repo.sh("git rev-list --objects knowledge")) {
		if _, err := os.Stat(repo.path(filepath.Join(".git/objects", line[:2], line[2:40]))); err == nil {
			loose++
		}
	}
	row("After 1,000 mined commits: our loose objects", counted(loose, ""), counted(count("git rev-list --objects main"), "objects of the commits themselves"), 1)
	row("… packs", counted(count("find .git/objects/pack -name '*.pack'"), ""), counted(50, "make git repack"), 1)
	state := place(repo.path(".git/knowledge"))
	worn := state.size()
	repo.settle("sh", "-c", "rm -r .git/knowledge && git-knowledge mine && git-knowledge reindex")
	row("… the index, caches and log", sized(worn, ""), sized(state.size(), "when made afresh"), 2)
}
