package mine

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

// TestMain drops the variables that could lead to real logs or git settings.
// Each test sets a HOME of its own.
func TestMain(m *testing.M) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if !slices.Contains([]string{"PATH", "PATHEXT", "SYSTEMROOT", "TMPDIR", "TMP"}, strings.ToUpper(name)) {
			_ = os.Unsetenv(name)
		}
	}
	time.Local = time.UTC
	os.Exit(m.Run())
}

func scratchHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	return home
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// readAll returns the sessions in a file or a folder. A file that is no log has none.
func readAll(t *testing.T, path string) (all []*transcript.Session) {
	project := new(extract.Project)
	logs, _ := project.Find([]string{path})
	for _, family := range extract.Families(logs) {
		sessions, errs := extract.Read(family)
		must(t, errors.Join(errs...))
		for _, s := range sessions {
			project.Locate(s)
		}
		all = append(all, sessions...)
	}
	return all
}

// A shop is a new repository, with a HOME that holds only the logs that a test writes.
type shop struct {
	*testing.T
	dir, home string
	store     *gitstore.Store
}

func newShop(t *testing.T) *shop {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s := &shop{T: t, dir: dir, home: scratchHome(t)}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	must(t, os.WriteFile(filepath.Join(s.home, ".gitconfig"), []byte("[user]\nname = Ann\nemail = ann@example.com\n"), 0o666))
	s.git("init", "-q", "-b", "main")
	s.store, err = gitstore.Open(t.Context(), dir)
	must(t, err)
	t.Cleanup(s.store.Close)
	return s
}

func (s *shop) git(args ...string) string {
	s.Helper()
	out, err := exec.Command("git", append([]string{"-C", s.dir}, args...)...).CombinedOutput()
	if err != nil {
		s.Fatalf("git %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// march returns the morning of a day in March 2026.
func march(day int) time.Time { return time.Date(2026, 3, day, 9, 0, 0, 0, time.UTC) }

// log writes a story where Claude Code would, and returns the path.
func (s *shop) log(id string, start time.Time, story string) string {
	s.Helper()
	path := filepath.Join(s.home, ".claude", "projects", "shop", id+".jsonl")
	must(s.T, os.MkdirAll(filepath.Dir(path), 0o777))
	must(s.T, os.WriteFile(path, testlog.Session{ID: id, Dir: s.dir, Start: start}.Claude(story), 0o666))
	return path
}

// counts are the figures of a [Report].
type counts struct{ Sessions, New, Reinforced, Suppressed, Skipped int }

// mine makes a run, which must give these counts and no warning, and returns its notice.
func (s *shop) mine(want counts) string {
	s.Helper()
	r, err := Run(s.Context(), s.store, Options{})
	must(s.T, err)
	equal(s.T, "counts", counts{r.Sessions, r.New, r.Reinforced, r.Suppressed, r.Skipped}, want)
	equal(s.T, "warnings", r.Warnings, []string{})
	return r.Notice
}

func (s *shop) catalog() *gitstore.Catalog {
	s.Helper()
	catalog, err := s.store.Catalog(s.Context())
	must(s.T, err)
	return catalog
}

func (s *shop) finding(id format.ID) *format.Finding {
	s.Helper()
	f, err := s.catalog().Finding(id)
	must(s.T, err)
	return f
}

// holds checks that the ref has exactly these findings.
func (s *shop) holds(want ...format.ID) {
	s.Helper()
	equal(s.T, "findings", slices.Sorted(slices.Values(s.catalog().Findings())), slices.Sorted(slices.Values(want)))
}

// record returns the record of the log with this id, or nil.
func (s *shop) record(id string) *format.Session {
	s.Helper()
	record, err := s.catalog().Session("claude-code/" + id)
	must(s.T, err)
	return record
}

func (s *shop) forget(prefix string) {
	s.Helper()
	_, err := s.store.Forget(s.Context(), "", prefix)
	must(s.T, err)
}

func (s *shop) tip() string { return s.git("for-each-ref", "--format=%(objectname)", s.store.Ref()) }
