package checkout

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

func TestAnswersAreCarriedFromCommitToCommit(t *testing.T) {
	first := map[string]string{"keep.go": "func roundLegacy() {}\n", "later.go": "func roundLater() {}\n"}
	second := map[string]string{"keep.go": "package keep\n", "new/tax.go": "package p0\n"}
	var findings []*format.Finding
	for n := range 40 {
		file := fmt.Sprintf("old/%d/file.go", n)
		first[file], second[file] = fmt.Sprintf("package p%d\n", n), "-"
		findings = append(findings, &format.Finding{Paths: []string{file}})
	}
	for _, content := range []string{"Call `roundLegacy` first.", "Call `roundLater` first.", "Wrap it in `useMemo`.", "The rates are in `7/file.go`.", "See `src/none.go`."} {
		findings = append(findings, &format.Finding{Content: content})
	}
	repo := history(t, first, second)
	reasons := func(states []State) (list []string) {
		for _, i := range []int{0, 39, 40, 41, 42, 43, 44} {
			list = append(list, states[i].Reason+states[i].Renamed["old/0/file.go"])
		}
		return list
	}
	check := func(want ...string) {
		t.Helper()
		Survey(t.Context(), repo, findings)
		hurried := Hurried(t.Context(), repo)
		hurried.spent, hurried.traced = time.Hour, time.Hour
		hurried.tracked = func() []string {
			t.Error("a surveyed checkout was listed")
			return nil
		}
		states := hurried.Check(findings)
		if got := reasons(states); !slices.Equal(got, want) || hurried.Unprepared() {
			t.Errorf("got %q, want %q; unprepared: %v", got, want, hurried.Unprepared())
		}
		afresh := New(t.Context(), repo)
		afresh.memo().pages = []memoPage{{Commit: afresh.memo().commit(), Presences: map[format.ID]presence{}}}
		afresh.pace, afresh.memo().dir = thorough, afresh.memo().dir+"-apart"
		if want := afresh.Check(findings); !reflect.DeepEqual(states, want) {
			t.Errorf("got %v, but %v without the memo", states, want)
		}
	}
	check("new/tax.go", "old/39/file.go is gone", "roundLegacy is gone", "", "", "7/file.go is gone", "src/none.go is not in the repository")

	if err := os.Rename(filepath.Join(repo.Top, "new"), filepath.Join(repo.Top, "newer")); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"rm", "-q", "later.go"}, {"add", "-A"}, {"-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "-qm", "more"}} {
		if _, err := repo.Run(t.Context(), args...); err != nil {
			t.Fatal(err)
		}
	}
	hurried := Hurried(t.Context(), repo)
	if hurried.Check(findings[1:2]); !hurried.Unprepared() {
		t.Error("a new commit counts as surveyed")
	}
	check("newer/tax.go", "old/39/file.go is gone", "roundLegacy is gone", "roundLater is gone", "", "7/file.go is gone", "src/none.go is not in the repository")
}

func TestNamesOf(t *testing.T) {
	want := []string{"a/", "a/b/", "a/b/c.go", "b/", "b/c.go", "c.go"}
	if got := slices.Collect(namesOf("a/b/c.go")); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
