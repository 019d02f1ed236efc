package codex

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// memories returns Codex's one file for all projects, of which some groups are ours.
func memories(home string, roots []string) (found []agent.Memory) {
	for _, file := range agent.Glob(home, "memories/MEMORY.md") {
		found = append(found, agent.Memory{Dir: filepath.Dir(file), Name: "memories", Patterns: []string{"MEMORY.md"},
			Ours: func(page string) string { return lessonsFor(roots, page) }})
	}
	return found
}

var taskMark = text.Pattern(`(?: *\[(?:Task \d+|ad-hoc note)\])+`)

// lessonsFor returns the sections that hold knowledge, of the groups that apply to one of the roots.
func lessonsFor(roots []string, page string) string {
	var kept strings.Builder
	ours, lessons := false, false
	for line := range strings.Lines(page) {
		switch {
		case strings.HasPrefix(line, "# "):
			ours, lessons = false, false
		case strings.HasPrefix(line, "applies_to:"):
			dirs, _, _ := strings.Cut(line, "reuse_rule")
			ours = slices.ContainsFunc(roots, func(root string) bool { return namesDir(dirs, root) })
		case strings.HasPrefix(line, "## "):
			lessons = agent.HasAnyPrefix(line, "## Reusable knowledge", "## Failures")
		}
		if ours && lessons {
			kept.WriteString(taskMark().ReplaceAllString(line, ""))
		}
	}
	return kept.String()
}

// namesDir reports whether a list of directories has root, or one inside it.
func namesDir(list, root string) bool {
	slashed := strings.NewReplacer(`\`, "/").Replace
	return regexp.MustCompile("[= `]" + regexp.QuoteMeta(strings.ToValidUTF8(slashed(root), "")) + "(?:[/;,`]| and | plus |\\s*$)").MatchString(slashed(list))
}
