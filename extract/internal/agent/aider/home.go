package aider

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

func files(named string, roots []string) (files []string) {
	for _, root := range roots {
		files = append(files, filepath.Join(root, historyFile))
		if named != "" && !filepath.IsAbs(named) {
			files = append(files, filepath.Join(root, named))
		}
	}
	if filepath.IsAbs(named) {
		files = append(files, filepath.Clean(named))
	}
	return files
}

// place goes by where the file is. One kept elsewhere may serve many
// repositories, so a session in it belongs where its commits were made.
func place(log logfile.Log, roots []string) (place string) {
	for _, root := range roots {
		if len(root) > len(place) && logpath.Within(logpath.Slashed(root), logpath.Slashed(log.Path)) {
			place = root
		}
	}
	if place == "" && len(roots) > 0 && committedIn(log, roots[0]) {
		return roots[0]
	}
	// Even a file of the usual name is shared if it is not at a repository's root.
	if dir := filepath.Dir(log.Path); filepath.Base(log.Path) == historyFile {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return place
}

// committedIn asks the reflogs, which costs no process for each session.
func committedIn(log logfile.Log, root string) bool {
	_, common, found := git.Enclosing(root)
	lines, err := sessionLines(log)
	if !found || err != nil {
		return false
	}
	var ids []string
	for _, line := range lines {
		if match := commitLine().FindStringSubmatch(strings.TrimPrefix(line, "> ")); match != nil {
			ids = append(ids, match[1])
		}
	}
	return len(ids) > 0 && slices.ContainsFunc(append(agent.Glob(common, "worktrees/*/logs/HEAD"), filepath.Join(common, "logs", "HEAD")), func(path string) bool {
		reflog, _ := os.ReadFile(path) // a missing one names no commit
		return slices.ContainsFunc(ids, func(id string) bool { return bytes.Contains(reflog, []byte(" "+id)) })
	})
}
