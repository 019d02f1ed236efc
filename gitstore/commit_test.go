package gitstore

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

func runGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// eachBackend runs test in a new repository of each kind that this git can make.
func eachBackend(t *testing.T, test func(t *testing.T, dir string)) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") {
			t.Setenv(name, "") // restores it afterwards
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, option := range []string{"object-format=sha1", "object-format=sha256", "ref-format=reftable"} {
		t.Run(option, func(t *testing.T) {
			dir := t.TempDir()
			if out, err := exec.Command("git", "init", "-q", "--"+option, dir).CombinedOutput(); strings.Contains(string(out), "unknown option") {
				t.Skip("this git has no --" + option)
			} else if err != nil {
				t.Fatalf("git init: %v\n%s", err, out)
			}
			test(t, dir)
		})
	}
}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	store, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(store.Close)
	return store
}

func add(content string) func(*Change) error {
	return func(change *Change) error {
		change.Message = content
		return change.AddFinding(&format.Finding{ID: format.ContentID(content), Kind: format.Fact, Scope: format.Project, Content: content})
	}
}

func mustAdd(t *testing.T, store *Store, content string) (tip string) {
	t.Helper()
	if err := store.Update(t.Context(), add(content)); err != nil {
		t.Fatal(err)
	}
	tip, err := store.Tip()
	if err != nil {
		t.Fatal(err)
	}
	return tip
}

func wantFindings(t *testing.T, store *Store, contents ...string) {
	t.Helper()
	var want []format.ID
	for _, content := range contents {
		want = append(want, format.ContentID(content))
	}
	slices.Sort(want)
	catalog, err := store.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got := catalog.Findings(); !slices.Equal(got, want) {
		t.Errorf("findings = %v, want %v, those of %q", got, want, contents)
	}
}

func TestRacingWriters(t *testing.T) {
	eachBackend(t, func(t *testing.T, dir string) {
		var contents []string
		var group sync.WaitGroup
		for writer := range 4 {
			store, own := open(t, dir), []string{fmt.Sprint("first of ", writer), fmt.Sprint("second of ", writer)}
			contents = append(contents, own...)
			group.Go(func() {
				for _, content := range own {
					if err := store.Update(t.Context(), add(content)); err != nil {
						t.Error(err)
					}
				}
			})
		}
		group.Wait()
		wantFindings(t, open(t, dir), contents...)
		if count := runGit(t, dir, "rev-list", "--count", "knowledge"); count != "8" {
			t.Errorf("%s commits, want 8", count)
		}
	})
}

// Plain git takes none of our locks, and moves the ref between our read and our write.
func TestLostSwapIsRedone(t *testing.T) {
	eachBackend(t, func(t *testing.T, dir string) {
		store := open(t, dir)
		older, newer := mustAdd(t, store, "older"), mustAdd(t, store, "newer")
		runGit(t, dir, "update-ref", "refs/keep", newer)
		move := func(to string) {
			if to == "" {
				runGit(t, dir, "update-ref", "-d", store.Ref())
				runGit(t, dir, "update-ref", "-d", store.twin())
			} else {
				runGit(t, dir, "update-ref", store.Ref(), to)
			}
			runGit(t, dir, "gc", "-q")
		}
		for _, c := range []struct {
			from, to string
			want     []string
		}{
			{older, newer, []string{"older", "newer", "ours"}},
			{newer, older, []string{"older", "ours"}},
			{"", older, []string{"older", "ours"}},
			{older, "", []string{"ours"}},
		} {
			move(c.from)
			var saw []string
			err := store.Update(t.Context(), func(change *Change) error {
				if saw = append(saw, change.Tip); len(saw) == 1 {
					move(c.to)
				}
				return add("ours")(change)
			})
			if err != nil || !slices.Equal(saw, []string{c.from, c.to}) {
				t.Fatalf("edits saw %q (%v), want %q and %q", saw, err, c.from, c.to)
			}
			wantFindings(t, store, c.want...)
		}

		move(older)
		attempts := 0
		err := store.Update(t.Context(), func(change *Change) error {
			attempts++
			runGit(t, dir, "update-ref", store.Ref(), map[string]string{older: newer, newer: older}[change.Tip])
			return add("ours")(change)
		})
		if !errors.Is(err, errRefMoved) || attempts != maxAttempts {
			t.Errorf("with a ref that always moves: %v after %d attempts", err, attempts)
		}
		runGit(t, dir, "fsck", "--strict")
	})
}

func TestFailedWriteLeavesNothing(t *testing.T) {
	eachBackend(t, func(t *testing.T, dir string) {
		store := open(t, dir)
		mustAdd(t, store, "kept")
		// fast-import writes its pack here; a file in the folder's place stops root too.
		pack := filepath.Join(dir, ".git/objects/pack")
		if err := errors.Join(os.RemoveAll(pack), os.WriteFile(pack, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
		if err := store.Update(t.Context(), add("lost")); err == nil {
			t.Error("the write succeeded")
		}
		wantFindings(t, store, "kept")
		if reports, _ := filepath.Glob(filepath.Join(dir, ".git/fast_import_crash_*")); len(reports) > 0 {
			t.Errorf("left behind: %v", reports)
		}
	})
}
