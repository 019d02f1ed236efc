package mine

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// TestReflectionIsRare replays the end of every turn of real transcripts, which are not part
// of this repository. It starts from an empty ref and adds nothing to it, so the rate is an upper bound.
func TestReflectionIsRare(t *testing.T) {
	projects, _ := filepath.Glob("../../shared/corpus/projects/*.tar.xz")
	if _, err := exec.LookPath("xz"); err != nil || projects == nil {
		t.Skip("skipped: it needs xz, and a corpus of real transcripts at ../../shared/corpus/projects")
	}
	scratchHome(t)
	turns, fired := 0, 0
	for _, project := range projects {
		if strings.Contains(project, ".docs.") {
			continue
		}
		dir := t.TempDir()
		must(t, exec.Command("tar", "-xJf", project, "-C", dir).Run())
		sessions := readAll(t, dir)
		slices.SortFunc(sessions, func(a, b *transcript.Session) int { return a.Start.Compare(b.Start) })
		var list asked
		answered := 0
		for _, s := range sessions {
			for end := range s.Events {
				sofar := *s
				sofar.Events = s.Events[:end+1]
				stops := end+1 == len(s.Events) || s.Events[end+1].Kind == transcript.Prompt && !s.Events[end+1].Aside
				if s.Events[end].Kind != transcript.Reply || !stops || lastPrompt(&sofar) < 0 {
					continue
				}
				answered++
				if r := list.due(&sofar); r != nil {
					list = list.with(r)
				}
			}
		}
		t.Logf("%s: %d of %d turns", filepath.Base(project), len(list), answered)
		turns, fired = turns+answered, fired+len(list)
	}
	if fired == 0 || 10*fired > turns {
		t.Errorf("reflection fired on %d of %d turns", fired, turns)
	}
}
