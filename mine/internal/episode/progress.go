package episode

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// inProgress reports whether a failure was one of the work in hand, so that the
// next one like it will have a cause of its own.
func (t *Timeline) inProgress(e *Episode) bool {
	if e.Run != nil && e.lostItsWay() {
		return true
	}
	if e.Run == nil || e.misused() && e.Class != diagnose.MissingPath {
		return false
	}
	// The errors of git and of a forge are about the state of one branch.
	if e.Run.Tool.Program().Is(toolchain.Versioner) && diagnose.Passing(e.said()) && !e.Has(diagnose.TestSign, diagnose.CodeSign) {
		return true
	}
	written := map[string]bool{}
	for _, s := range t.Steps[max(0, e.n-reach):e.n] {
		if s.Edits() {
			written[s.Where] = true
		}
	}
	if len(written) == 0 || e.Excused() {
		return false
	}
	aboutCode := e.Has(diagnose.TestSign, diagnose.CodeSign)
	if e.Pass != nil && len(e.Edits) == 0 && e.Ending != archive.Left {
		return e.onlyTidied()
	}
	if e.Ending == archive.Left && diagnose.Environmental(e.said()) {
		return false
	}
	edits := e.Edits
	if e.Pass == nil {
		if aboutCode && len(e.Cause) == 0 || e.Run.Verdict.Code {
			return true
		}
		// With no pass to end it, only what was edited at once was edited for it.
		const atOnce = 5
		edits = slices.DeleteFunc(slices.Clone(edits), func(s *Step) bool { return s.call > e.last.call+atOnce })
	}
	return slices.ContainsFunc(edits, func(s *Step) bool {
		pointedAt := s.Run == nil && strings.Contains(e.Output, path.Base(s.Where))
		return written[s.Where] && !diagnose.Environmental(e.said()) || aboutCode && (pointedAt || s.Run != nil)
	})
}

// onlyTidied reports whether a formatter or a linter mended what it had found.
func (e *Episode) onlyTidied() bool {
	return slices.ContainsFunc(e.Setup, func(s *Step) bool { return s.Run.Purpose == toolchain.LintFix || s.Run.Purpose == toolchain.Format })
}

// lostItsWay reports whether a command names its own folder from the root, as the agent forgot where its shell was.
func (e *Episode) lostItsWay() bool {
	return e.Where != "." && strings.Contains(e.Output, e.Where+"/") && slices.ContainsFunc(operands(e.Run), func(word string) bool {
		return strings.HasPrefix(path.Clean(word)+"/", e.Where+"/")
	})
}
