package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

var (
	stress     = flag.Bool("stress", false, "run the fault tests at full size")
	stressSeed = flag.Uint64("seed", 1, "the seed of the fault tests")
)

// size picks the short or the full form of a fault test.
func size(short, full int) int {
	if *stress {
		return full
	}
	return short
}

// A sandbox is a folder with a HOME of its own, for tests that a script cannot tell.
type sandbox struct {
	*testing.T
	*rand.Rand
	dir string
}

func newSandbox(t *testing.T, dir string) *sandbox {
	s := &sandbox{t, rand.New(rand.NewPCG(*stressSeed, 0)), dir}
	s.write("home/.gitconfig", []byte(gitconfig+"[gc]\n\tauto = 0\n"))
	s.run(".", "git", "init", "-q", "shop")
	s.run("shop", "git", "commit", "-q", "--allow-empty", "-m", "first")
	return s
}

func (s *sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *sandbox) write(name string, data []byte) {
	path := filepath.Join(s.dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o777))
	s.must(os.WriteFile(path, data, 0o666))
}

// command returns a command that is stopped if it hangs.
func (s *sandbox) command(dir string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.Context(), 5*time.Minute)
	s.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = filepath.Join(s.dir, dir)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(s.dir, "home"), "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

func (s *sandbox) try(dir string, args ...string) (string, error) {
	cmd := s.command(dir, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if strings.Contains(stderr.String(), "panic") {
		s.Errorf("%v panicked:\n%s", args, &stderr)
	}
	if err != nil {
		err = fmt.Errorf("%v: %w\n%s%s", args, err, out, &stderr)
	}
	return string(out), err
}

func (s *sandbox) run(dir string, args ...string) string {
	s.Helper()
	out, err := s.try(dir, args...)
	s.must(err)
	return out
}

// log writes a session of the repository shop where Claude Code would.
func (s *sandbox) log(id, story string) {
	dir := filepath.Join(s.dir, "shop")
	data := testlog.Session{ID: id, Dir: dir, Start: time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)}.Claude(story)
	s.write(filepath.Join("home/.claude/projects", strings.ReplaceAll(dir, "/", "-"), id+".jsonl"), data)
}

// lesson writes the sessions that teach one finding, however many others there are, and returns words of that finding.
func (s *sandbox) lesson(n int) string {
	for _, name := range []string{"s", "t", "u"} {
		s.log(fmt.Sprint(name, n), fmt.Sprintf("> Tidy commit %d.\n$ git show --no-flag%[1]d HEAD\n| fatal: unrecognized argument: --no-flag%[1]d\n! 128\n"+
			"$ git show HEAD\n| commit 1a2b3c4\n< Commit %[1]d is clean.\n", n))
	}
	return fmt.Sprintf("`--no-flag%d`", n)
}

// sound checks that git and we find no fault in a repository, and that it lists all of want.
func (s *sandbox) sound(dir string, want []string) {
	s.Helper()
	s.run(dir, "git", "fsck", "--no-dangling")
	s.run(dir, "git-knowledge", "fsck")
	var findings []struct{ Content string }
	s.must(json.Unmarshal([]byte(s.run(dir, "git-knowledge", "list", "--json")), &findings))
	for _, words := range want {
		if !strings.Contains(fmt.Sprint(findings), words) {
			s.Fatalf("the finding with %q is lost", words)
		}
	}
}
