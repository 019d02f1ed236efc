package claudecode

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// longestSlug is where Claude Code cuts a folder's name, and adds a hash.
const longestSlug = 200

func memories(home string, roots []string) (found []agent.Memory) {
	for _, root := range roots {
		slug := transcript.Slug(root)
		if len(slug) > longestSlug {
			slug = slug[:longestSlug] + "*"
		}
		for _, dir := range agent.Glob(home, "projects/"+slug+"/memory") {
			found = append(found, agent.MarkdownIn(dir, filepath.Base(filepath.Dir(dir))))
		}
		if dir := movedMemory(root); dir != "" {
			found = append(found, agent.MarkdownIn(dir, transcript.Slug(dir)))
		}
	}
	return found
}

// movedMemory returns the folder that a worktree's own settings name, if it exists.
// One that the user's settings name is for all of their projects.
func movedMemory(root string) string {
	var settings struct {
		Dir string `json:"autoMemoryDirectory"`
	}
	data, err := os.ReadFile(filepath.Join(root, ".claude", "settings.local.json"))
	if err != nil || jsonval.Decode(data, &settings) != nil {
		return ""
	}
	if below, ok := strings.CutPrefix(settings.Dir, "~/"); ok {
		user, _ := os.UserHomeDir() // without one, the path is not absolute
		settings.Dir = filepath.Join(user, below)
	}
	if _, err := os.Stat(settings.Dir); err != nil || !filepath.IsAbs(settings.Dir) {
		return ""
	}
	return settings.Dir
}
