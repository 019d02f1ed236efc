package gitstore_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/gitstore"
)

// A team is a bare remote, its clones, and a checkout that stands for the forge.
type team struct {
	testing.TB
	dir string
}

func newTeam(t testing.TB) team {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") {
			t.Setenv(name, "") // restores it afterwards
			_ = os.Unsetenv(name)
		}
	}
	tm := team{t, t.TempDir()}
	t.Setenv("HOME", tm.dir)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	tm.git(".", "init", "-q", "--bare", "origin.git")
	first := tm.git("origin.git", "-c", "user.name=forge", "-c", "user.email=forge@example.com", "commit-tree", "-m", "first", tm.git("origin.git", "mktree"))
	tm.git("origin.git", "update-ref", "HEAD", first)
	return tm
}

func (t team) try(dir string, args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = filepath.Join(t.dir, dir)
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("git %v in %s: %w\n%s", args, dir, err, out)
	}
	return strings.TrimSpace(string(out)), err
}

func (t team) git(dir string, args ...string) string {
	t.Helper()
	out, err := t.try(dir, args...)
	t.must(err)
	return out
}

func (t team) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t team) clone(name string) *gitstore.Store {
	t.git(".", "clone", "-q", "-c", "user.name="+name, "-c", "user.email="+name+"@example.com", "-c", "gc.auto=0", "origin.git", name)
	return t.open(name)
}

func (t team) open(name string) *gitstore.Store {
	store, err := gitstore.Open(t.Context(), filepath.Join(t.dir, name))
	t.must(err)
	t.Cleanup(store.Close)
	return store
}
