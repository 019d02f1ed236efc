package transcript

import (
	"iter"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// PatchedFiles yields the path and diff of each file in a patch of Codex's
// format, which other agents offer to the same models.
func PatchedFiles(patch string) iter.Seq2[string, string] {
	return func(yield func(path, diff string) bool) {
		for _, section := range strings.Split("\n"+patch, "\n*** ")[1:] {
			head, diff, _ := strings.Cut(section, "\n")
			_, path, ok := strings.Cut(head, " File: ")
			if !ok {
				path, ok = strings.CutPrefix(head, "Move to: ")
			}
			if _, moved, renamed := strings.Cut(path, " -> "); renamed {
				path = moved
			}
			if ok && !yield(strings.TrimSpace(path), diff) {
				return
			}
		}
	}
}

// DiffSides returns the lines that a diff removes and those it adds.
func DiffSides(diff string) (removed, added string) {
	var sides [2]strings.Builder
	for line := range strings.Lines(redact.Private(diff)) {
		if side := strings.IndexByte("-+", line[0]); side >= 0 {
			sides[side].WriteString(line[1:])
		}
	}
	return sides[0].String(), sides[1].String()
}
