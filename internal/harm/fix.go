package harm

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// OfFix returns the harm in a finding's fix for an error: commands, a sentence
// that names some, or an edit as lines that start with "- " and "+ ".
func OfFix(fix, trigger string) Kind {
	var before, after strings.Builder
	for line := range strings.Lines(fix) {
		if removed, ok := strings.CutPrefix(line, "- "); ok {
			before.WriteString(removed)
		} else if added, ok := strings.CutPrefix(line, "+ "); ok {
			after.WriteString(added)
		}
	}
	if before.Len()+after.Len() > 0 {
		return OfEdit(before.String(), after.String())
	}
	for piece := range strings.SplitSeq(fix, "`") {
		for _, cmd := range shell.Parse(piece) {
			if kind := Of(cmd, shell.Command{}, trigger); kind != "" {
				return kind
			}
		}
	}
	return OfEdit("", fix)
}
