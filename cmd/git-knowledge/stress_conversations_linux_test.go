package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// conversed checks that a clone, once it has pulled, has received just these sessions.
func (s *sandbox) conversed(clone string, want []string) {
	s.Helper()
	s.run(clone, "git-knowledge", "pull")
	s.sound(clone, nil)
	files, err := filepath.Glob(filepath.Join(s.dir, clone, ".git/knowledge-archive/received/*/*.jsonl"))
	s.must(err)
	var got []string
	for _, file := range files {
		got = append(got, strings.TrimSuffix(filepath.Base(file), ".jsonl"))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		s.Fatalf("%s has received %v, and not %v", clone, got, want)
	}
}

func TestStressKillWithConversations(t *testing.T) {
	s := newSandbox(t, t.TempDir())
	s.sharingTeam("mate")
	// The remote stands for a server, which outlives its client and so leaves no lock.
	s.run("shop", "git", "config", "remote.origin.receivepack", "setsid git receive-pack")
	want := map[string][]string{} // by the clone that is to receive them
	took := map[string]time.Duration{}
	for n, killed := 0, 0; killed < size(4, 100); n++ {
		verb, from, to := "push", "shop", "mate"
		if n%2 == 1 {
			verb, from, to = "pull", "mate", "shop"
		}
		id := fmt.Sprintf("talk%dx", n)
		s.talk(from, id, "Count the crates of depot"+id)
		s.run(from, "git-knowledge", "mine")
		if want[to] = append(want[to], id); len(want[to]) > 2 && s.IntN(3) == 0 {
			s.run(from, "git-knowledge", "forget", want[to][0])
			want[to] = want[to][1:]
		}
		if from == "mate" {
			s.run("mate", "git-knowledge", "push")
		}
		if whole, done := s.runOrKill(took[verb], verb); done {
			took[verb] = whole
		} else {
			killed++
			s.run("shop", "git", "fsck", "--no-dangling")
			s.run("shop", "git-knowledge", verb)
		}
		if s.conversed(to, want[to]); !s.finds(to, "depot"+id) {
			t.Fatalf("%s does not find %s", to, id)
		}
	}
	s.run("origin.git", "git", "fsck", "--no-dangling")
}

// Each clone pushes twice at once, and pulls meanwhile.
func TestStressWritersOfConversations(t *testing.T) {
	s := newSandbox(t, t.TempDir())
	var clones []string
	for n := range size(3, 8) {
		clones = append(clones, fmt.Sprint("clone", n))
	}
	s.sharingTeam(clones...)
	var want []string
	for round := range size(2, 6) {
		for _, clone := range clones {
			id := fmt.Sprintf("%s-%dx", clone, round)
			s.talk(clone, id, "Count the crates")
			// The records go first, so that all meet at the ref of conversations.
			s.run(clone, "sh", "-ec", "git knowledge mine; git -c knowledge.conversations=false knowledge push")
			want = append(want, id)
		}
		if round%2 == 1 {
			s.run(clones[0], "sh", "-ec", "git knowledge pull; git knowledge forget "+want[1])
			want = slices.Delete(want, 1, 2)
		}
		var all sync.WaitGroup
		for _, clone := range clones {
			for _, verb := range []string{"push", "push", "pull"} {
				all.Go(func() {
					if _, err := s.try(clone, "git-knowledge", verb); err != nil {
						t.Error(err)
					}
				})
			}
		}
		all.Wait()
		s.conversed("shop", want)
	}
}

// A few objects can stand for billions of files, and a few kilobytes for gigabytes.
func TestStressHostileConversations(t *testing.T) {
	const file = `; t=$(printf '100644 blob %s\tclaude-code.x.jsonl\n' $b | git mktree)`
	const header = `echo '{"version":1,"session":"claude-code/x","author":"Eve","turns":1}'`
	for name, c := range map[string]struct{ plant, want string }{
		"tree bomb":     {`t=$(git mktree </dev/null); for i in $(seq 12); do t=$(seq 10 | sed "s/^/040000 tree $t\t/" | git mktree); done`, "not safe to read"},
		"huge file":     {fmt.Sprintf("b=$(head -c %dm /dev/zero | git hash-object -w --stdin)", size(20, 100)) + file, "over 16 MiB"},
		"empty objects": {`b=$({ ` + header + `; printf '{"turn":1,"episodes":['; yes {}, | head -n 4000000 | tr -d '\n'; echo '{}]}'; } | git hash-object -w --stdin)` + file, "it has over"},
		"null objects":  {`b=$({ ` + header + `; printf '{"turn":1,"episodes":['; yes null, | head -n 3000000 | tr -d '\n'; echo '{}]}'; } | git hash-object -w --stdin)` + file, "it has over"},
		"deep nesting":  {`b=$({ ` + header + `; printf '{"turn":1,"x":%0900000d\n' 0 | tr 0 [; } | git hash-object -w --stdin)` + file, "is not a turn"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, t.TempDir())
			s.sharingTeam()
			s.run("origin.git", "sh", "-ec", c.plant+fmt.Sprintf(`
				f=$(echo git-knowledge conversations 1 | git hash-object -w --stdin)
				top=$(printf '040000 tree %%s\t%.2s\n100644 blob %%s\tformat\n' $t $f | git mktree)
				git update-ref refs/knowledge-conversations/knowledge $(git commit-tree -m planted $top)`, format.SessionID("claude-code/x")))
			pullWithinLimits(t, s, c.want)
			s.sound("shop", nil)
		})
	}
}
