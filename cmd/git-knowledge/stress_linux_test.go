package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/dev/idle"
)

// After each fault, both fscks pass, nothing acknowledged is lost, and the next run recovers unaided.

func TestStressKill(t *testing.T) {
	s := newSandbox(t, t.TempDir())
	s.run(".", "git", "init", "-q", "--bare", "origin.git")
	s.run(".", "git", "clone", "-q", "origin.git", "mate")
	s.run("shop", "git", "remote", "add", "origin", "../origin.git")
	s.run("shop", "git", "push", "-q", "origin", "main")
	var want []string
	took, killed := map[string]time.Duration{}, 0
	for n := 0; killed < size(6, 200); n++ {
		verb, due := []string{"mine", "pull", "reindex"}[n%3], ""
		switch verb {
		case "mine":
			due = s.lesson(n)
		case "pull":
			due = fmt.Sprintf("Shard %d is full", n)
			s.run("mate", "git-knowledge", "add", due)
			s.run("mate", "git-knowledge", "push")
		}
		// The moment is within the time that the last whole run took.
		within := max(took[verb], 50*time.Millisecond)
		if whole, done := s.runOrKill(within, verb); done {
			took[verb], want = whole, append(want, due)
		} else {
			killed++
			took[verb] = within * 11 / 10
		}
		s.sound("shop", want)
		s.run("shop", "git-knowledge", verb)
		if want = append(want, due); n%15 == 14 {
			s.run("shop", "git-knowledge", "push")
		}
	}
	s.sound("shop", want)
}

// An earlier release left excerpts and a private branch in unshared commits, and their logs are gone.
func TestStressKillDuringUpgrade(t *testing.T) {
	s := newSandbox(t, t.TempDir())
	const sessions = 6
	s.run("shop", "git", "update-ref", "refs/remotes/origin/main", "HEAD") // so that the records name it
	var want []string
	for n := range sessions {
		want = append(want, s.lesson(n))
		s.run("shop", "git", "-c", "knowledge.slices=true", "knowledge", "mine")
	}
	s.run("shop", "git", "update-ref", "-d", "refs/remotes/origin/main")
	s.run(".", "sh", "-ec", "rm -r home/.claude shop/.git/knowledge-archive shop/.git/knowledge/settled; mv shop before")
	var took time.Duration
	for killed := 0; killed < size(4, 100); {
		s.run(".", "sh", "-ec", "rm -rf shop; cp -a before shop")
		whole, done := s.runOrKill(took, "mine")
		if done {
			took = whole
		} else {
			killed++
		}
		s.run("shop", "git", "fsck", "--no-dangling")
		s.run("shop", "git-knowledge", "mine")
		s.sound("shop", want)
		if all := s.run("shop", "git", "log", "-p", "--all", "--reflog"); strings.Contains(all, "Tidy commit") {
			t.Fatalf("a ref or a reflog still holds a prompt:\n%s", all)
		}
		listed := s.run("shop", "git-knowledge", "list", "--sessions", "--json")
		for n := range sessions {
			if answer := fmt.Sprintf("Commit %d is clean", n); !strings.Contains(listed, answer) {
				t.Fatalf("the answer %q is lost", answer)
			}
		}
		if strings.Count(listed, `"branch": "main"`) != strings.Count(listed, `"agent": `) {
			t.Fatalf("a session has lost its branch:\n%s", listed)
		}
	}
}

// runOrKill runs a command in shop, and kills it at some moment within a time, unless that
// is 0. Half the kills spare its children. It reports how long a run took that ended by itself.
func (s *sandbox) runOrKill(within time.Duration, verb string) (took time.Duration, done bool) {
	cmd := s.command("shop", "git-knowledge", verb)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	s.must(cmd.Start())
	start, victim := time.Now(), cmd.Process.Pid*(1-2*s.IntN(2))
	var timer *time.Timer
	if within > 0 {
		timer = time.AfterFunc(time.Duration(s.Float64()*float64(within)), func() { _ = syscall.Kill(victim, syscall.SIGKILL) })
	}
	err := cmd.Wait()
	if timer != nil {
		timer.Stop()
	}
	took = time.Since(start)
	if err != nil && cmd.ProcessState.Exited() {
		s.Fatalf("%s failed: %v", verb, err)
	}
	if err := idle.Wait(s.dir); err != nil {
		s.Fatal(err)
	}
	return took, err == nil
}

func TestStressStaleLocks(t *testing.T) {
	s := newSandbox(t, t.TempDir())
	s.run(".", "git", "init", "-q", "--bare", "origin.git")
	s.run("shop", "git", "remote", "add", "origin", "../origin.git")
	s.run("shop", "git", "config", "knowledge.remote", "origin")
	var want []string
	for n, lock := range []string{"refs/heads/knowledge", "refs/remotes/origin/knowledge", "refs/knowledge-sync/origin/heads/knowledge/merged",
		"refs/knowledge-sync/local/heads/knowledge/twin", "knowledge/ref", "knowledge/mine", "knowledge/index", "index", "config"} {
		s.write("shop/.git/"+lock+".lock", []byte("12345\n"))
		if age := time.Now().Add(-time.Hour); !*stress { // a new one must be waited out
			s.must(os.Chtimes(filepath.Join(s.dir, "shop/.git", lock+".lock"), age, age))
		}
		want = append(want, s.lesson(n))
		s.run("shop", "git-knowledge", "mine")
		s.run("shop", "git-knowledge", "push")
	}
	s.sound("shop", want)
}

// inOwnMounts runs a test again as root of its own mount namespace, and reports whether this is that run.
func inOwnMounts(t *testing.T) bool {
	const variable = "GIT_KNOWLEDGE_TEST_MOUNTS"
	if os.Getenv(variable) != "" {
		return true
	}
	if out, err := exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "none", t.TempDir()).CombinedOutput(); err != nil {
		t.Skipf("this needs `unshare -rm` to mount a small disk: %v %s", err, out)
	}
	cmd := exec.Command("unshare", "-rm", os.Args[0], "-test.run=^"+t.Name()+"$", fmt.Sprint("-stress=", *stress), fmt.Sprint("-seed=", *stressSeed))
	cmd.Env = append(os.Environ(), variable+"=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}

func TestStressFullAndReadOnlyDisk(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	dir := t.TempDir()
	disk := filepath.Join(dir, "shop")
	if err := os.Mkdir(disk, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mount("none", disk, "tmpfs", 0, "size=16m"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(disk, syscall.MNT_DETACH) })
	s := newSandbox(t, dir)
	want, failures := []string{s.lesson(0)}, 0
	s.run("shop", "git-knowledge", "mine")
	for n := range size(4, 60) {
		// From no room at all, to nearly enough for the whole run.
		var room syscall.Statfs_t
		s.must(syscall.Statfs(disk, &room))
		s.write("shop/ballast", make([]byte, (int64(room.Bavail)-int64(min(n, 1)*s.IntN(30)))*room.Bsize))
		due, added := s.lesson(n+1), fmt.Sprintf("Shard %d is full", n)
		for words, args := range map[string][]string{due: {"git-knowledge", "mine"}, added: {"git-knowledge", "add", added}} {
			if _, err := s.try("shop", args...); err == nil {
				want = append(want, words)
			} else if failures++; !strings.Contains(err.Error(), "hint: the disk is full") {
				t.Errorf("the cause is not named: %v", err)
			}
		}
		s.sound("shop", want)
		s.must(os.Remove(filepath.Join(disk, "ballast")))
		s.run("shop", "git-knowledge", "mine")
		want = append(want, due)
	}
	if failures == 0 {
		t.Error("the disk was never full")
	}

	due := s.lesson(1000)
	s.must(os.RemoveAll(filepath.Join(disk, ".git/knowledge/index")))
	s.must(syscall.Mount("none", disk, "", syscall.MS_REMOUNT|syscall.MS_BIND|syscall.MS_RDONLY, ""))
	if _, err := s.try("shop", "git-knowledge", "mine"); err == nil || !strings.Contains(err.Error(), "is writable") {
		t.Errorf("mining on a read-only disk: %v", err)
	}
	s.sound("shop", want)
	s.must(syscall.Mount("none", disk, "", syscall.MS_REMOUNT|syscall.MS_BIND, ""))
	s.run("shop", "git-knowledge", "mine")
	s.sound("shop", append(want, due))
}

func TestStressWritersAndGC(t *testing.T) {
	s := newSandbox(t, t.TempDir())
	s.run("shop", "git-knowledge", "add", "Releases are cut on Tuesdays")
	writers, rounds := size(4, 16), size(2, 8)
	for n := range writers {
		s.run("shop", "git", "worktree", "add", "-q", "--detach", fmt.Sprint("../tree", n))
	}
	var done atomic.Bool
	var collections atomic.Int32
	var others, writing sync.WaitGroup
	others.Go(func() {
		for !done.Load() {
			if _, err := s.try("shop", "git", "gc", "-q", "--prune=now"); err == nil { // it may lose a race of its own
				collections.Add(1)
			}
		}
	})
	others.Go(func() {
		for !done.Load() {
			if out, err := s.try("shop", "git-knowledge", "search", "releases tuesdays"); !strings.Contains(out, "Tuesdays") {
				t.Errorf("a search gave %q, %v", out, err)
			}
		}
	})
	want := make([]string, writers*rounds)
	for n := range writers {
		writing.Go(func() {
			for round := range rounds {
				i := n*rounds + round
				want[i] = fmt.Sprintf("Shard %d is full", i)
				commands := [][]string{{"git-knowledge", "add", want[i]}}
				switch i % 4 {
				case 1:
					want[i], commands = s.lesson(i), [][]string{{"git-knowledge", "mine"}}
				case 2: // forgetting rewrites the others' commits
					passing := fmt.Sprintf("Queue %d is long", i)
					commands = append(commands, []string{"git-knowledge", "add", passing}, []string{"git-knowledge", "forget", string(format.ContentID(passing))})
				}
				for _, args := range commands {
					if _, err := s.try(fmt.Sprint("tree", n), args...); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	writing.Wait()
	done.Store(true)
	others.Wait()
	if s.sound("shop", want); collections.Load() == 0 {
		t.Error("gc never ran to its end")
	}
}

func TestStressDamagedLocalFiles(t *testing.T) {
	s := newSandbox(t, t.TempDir())
	var want []string
	for n := range 20 {
		want = append(want, s.lesson(n))
	}
	s.run("shop", "git-knowledge", "mine")
	answers := func() (all string) {
		for _, args := range [][]string{{"search", "--json", "unrecognized argument --no-flag7"}, {"list", "--json"}, {"inject"}, {"list", "--sessions"}} {
			all += s.run("shop", append([]string{"git-knowledge"}, args...)...)
		}
		s.run("shop", "git-knowledge", "mine") // which may read the logs again, and must change nothing
		return all + s.run("shop", "git", "rev-parse", "knowledge")
	}
	right := answers()
	for range size(8, 300) {
		var files []string
		for _, folder := range []string{"knowledge", "knowledge-archive/cache"} {
			s.must(filepath.WalkDir(filepath.Join(s.dir, "shop/.git", folder), func(path string, entry fs.DirEntry, err error) error {
				if info, _ := os.Stat(path); err == nil && !entry.IsDir() && info.Size() > 0 {
					files = append(files, path)
				}
				return err
			}))
		}
		path := files[s.IntN(len(files))]
		data, err := os.ReadFile(path)
		s.must(err)
		info, err := os.Stat(path)
		s.must(err)
		at := s.IntN(len(data))
		if s.IntN(3) == 0 {
			data = data[:at]
		}
		for i := at; i < min(len(data), at+1<<s.IntN(8)); i++ {
			data[i] ^= byte(1 + s.IntN(255))
		}
		s.must(os.WriteFile(path, data, 0o666))
		s.must(os.Chtimes(path, info.ModTime(), info.ModTime()))
		if got := answers(); got != right {
			t.Fatalf("with %s damaged at byte %d, the answers are\n%s\nand were\n%s", path, at, got, right)
		}
	}
	s.sound("shop", want)
}

// What a hostile remote holds is refused or skipped within a cap on memory and
// processor time; share_refuse.txtar has the messages.
func TestStressHostileRemote(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for n := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", n+1, strings.Repeat(fmt.Sprintf("*a%d, ", n), 9))
	}
	file := func(content string) string {
		return "mkdir -p .knowledge/findings; " + content + " >.knowledge/findings/x.yaml; git add -A; tree=$(git write-tree)"
	}
	beside := func(name, tree string) string {
		return fmt.Sprintf(`%s; tree=$({ git ls-tree HEAD; printf '040000 tree %%s\t%s\n' $t; } | git mktree)`, tree, name)
	}
	for name, c := range map[string]struct{ plant, want string }{
		"alias bomb":   {file("echo '" + bomb + "'"), "aliases are not allowed"},
		"deep nesting": {file("printf '%030000d' 0 | tr 0 ["), "x.yaml: yaml"},
		"many keys":    {file("seq 3000 | sed 's/$/: 1/'"), "more than 100 fields"},
		"huge file":    {file(fmt.Sprintf("head -c %dm /dev/zero", size(20, 200))), "too large"},
		"symlink":      {"ln -s ../../../outside .knowledge/findings/x.yaml; git add -A; tree=$(git write-tree)", "not a regular file"},
		"newer format": {"echo 2 >.knowledge/format; git add -A; tree=$(git write-tree)", "holds format 2"},
		"dot-dot":      {beside("..", "t=$(git rev-parse HEAD:.knowledge)"), `the name ".."`},
		"dot-git":      {beside(".GIT", "t=$(git rev-parse HEAD:.knowledge)"), `the name ".GIT"`},
		"tree bomb": {beside("more", `t=$(git rev-parse HEAD:.knowledge); for i in $(seq 12); do t=$(seq 10 | sed "s/^/040000 tree $t\t/" | git mktree); done`),
			"repeats folders"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, t.TempDir())
			s.run(".", "git", "init", "-q", "origin")
			s.run("origin", "git-knowledge", "add", "Deploys need a green build")
			s.run("origin", "sh", "-ec", "git checkout -q knowledge; "+c.plant+"; git update-ref HEAD $(git commit-tree -p HEAD -m planted $tree)")
			s.run("shop", "git", "remote", "add", "origin", "../origin")
			s.run("shop", "git-knowledge", "add", "Releases are cut on Tuesdays")
			s.run("shop", "git", "fetch", "-q") // what that takes is up to git
			pullWithinLimits(t, s, c.want)
			if out := s.run("shop", "git-knowledge", "search", "releases tuesdays"); !strings.Contains(out, "Tuesdays") {
				t.Errorf("search then gives %q", out)
			}
		})
	}
}

// pullWithinLimits pulls in the shop, which must say what is wanted within 300 MB and 20 s of CPU.
func pullWithinLimits(t *testing.T, s *sandbox, want string) {
	t.Helper()
	const mostKilobytes, mostSeconds = 300 << 10, "20"
	// A child's peak starts from ours, which an earlier test may have raised.
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		t.Log("this process's peak memory counts too:", err)
	}
	cmd := s.command("shop", "sh", "-c", "ulimit -t "+mostSeconds+"; exec git-knowledge pull")
	out, _ := cmd.CombinedOutput()
	if used := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; !strings.Contains(string(out), want) || used > mostKilobytes {
		t.Errorf("pull took %d kB and said:\n%s", used, out)
	}
}
