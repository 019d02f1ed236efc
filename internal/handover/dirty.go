package handover

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// differing returns the files that are not as the last commit has them, unless git ignores them.
func (w *Worktree) differing(files []string) []string {
	fresh := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, known := w.differs[file]
		return known || !filepath.IsLocal(file) || w.repo.Top == ""
	})
	const atOnce = 100 // a command line has its limit
	for some := range slices.Chunk(fresh, atOnce) {
		w.compare(some)
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !w.differs[file] })
}

// compare does without git status, which reads the whole index to tell of one file.
func (w *Worktree) compare(files []string) {
	committed := map[string]string{}
	for _, entry := range git.SplitNUL(w.run(append([]string{"--literal-pathspecs", "ls-tree", "-z", "HEAD", "--"}, files...)...)) {
		if about, file, _ := strings.Cut(entry, "\t"); strings.Contains(about, " blob ") {
			committed[file] = about[strings.LastIndexByte(about, ' ')+1:]
		}
	}
	var both, added []string
	for _, file := range files {
		info, err := os.Lstat(filepath.Join(w.repo.Top, file))
		w.differs[file] = err != nil && committed[file] != ""
		switch {
		case err != nil || !info.Mode().IsRegular():
		case committed[file] != "":
			both = append(both, file)
		default:
			added = append(added, file)
		}
	}
	if len(both) > 0 {
		for i, id := range strings.Fields(w.run(append([]string{"hash-object", "--"}, both...)...)) {
			w.differs[both[i]] = id != committed[both[i]]
		}
	}
	if len(added) > 0 {
		ignored := git.SplitNUL(w.feed(strings.Join(added, "\x00"), "check-ignore", "--no-index", "-z", "--stdin"))
		for _, file := range added {
			w.differs[file] = !slices.Contains(ignored, file)
		}
	}
}
