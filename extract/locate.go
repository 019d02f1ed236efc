package extract

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Locate works out where the repository's root was when s was recorded, and
// calls [transcript.Session.SetRoot]. It leaves out what s did in other repositories.
func (p *Project) Locate(s *transcript.Session) {
	if s.Dir == "" {
		s.Dir = p.place(s.Log)
	}
	root, ok := p.localRoot(s.Dir)
	if !ok && p.locateVisit(s) {
		return
	}
	if !ok {
		root = p.guessRoot(s)
	}
	s.SetRoot(root)
	if root = logpath.Slashed(root); logpath.IsAbs(root) {
		s.LeaveOut((&neighbours{Project: p, session: s, root: root, local: ok, known: map[string]bool{}}).isOther)
	}
}

// locateVisit serves a session that started outside any repository, or above
// ours. If it came into a checkout, only that visit is kept.
func (p *Project) locateVisit(s *transcript.Session) (visited bool) {
	if _, claimed := p.repositoryOf(s.Dir); claimed || p.repo.GitDir == "" || s.Dir == "" {
		return false
	}
	var lost string
	gone := isGone(s.Dir)
	if gone {
		lost = p.checkoutBelow(s)
		if lost == "" {
			return false
		}
	}
	roots := map[string]string{} // by folder; empty for one that is not ours
	rootOf := func(dir string) string {
		if gone && logpath.Within(lost, dir) {
			return lost
		}
		if _, known := roots[dir]; !known && !gone {
			roots[dir], _ = p.localRoot(filepath.FromSlash(atHome(dir)))
		}
		return roots[dir]
	}
	var root string
	calls := map[string]int{}
	for _, dir := range s.Folders() {
		if in := rootOf(dir); in != "" {
			calls[in]++
			if calls[in] > calls[root] {
				root = in
			}
		}
	}
	if root == "" {
		return false
	}
	s.SetRoot(root)
	s.Branch, s.Remote = "", "" // they are those of where it started
	s.KeepVisit(func(dir string) bool { return rootOf(dir) == "" })
	return true
}

// checkoutBelow serves a session whose folder is not on this machine. It returns
// the folder in it that has the repository's name, if more of the files that the
// session touched are tracked as seen from there than from where it started.
func (p *Project) checkoutBelow(s *transcript.Session) string {
	start := logpath.Slashed(s.Dir)
	if slices.Contains(p.names(), path.Base(start)) { // as with a package named for its project
		return ""
	}
	touched := touchedBy(s)
	for _, name := range p.names() {
		dir := path.Join(start, name)
		if n := p.trackedBelow(dir, touched); n > 0 && n > p.trackedBelow(p.guessRoot(s), touched) {
			return dir
		}
	}
	return ""
}

func touchedBy(s *transcript.Session) map[string]bool {
	touched := map[string]bool{}
	for i := range s.Events {
		if e := &s.Events[i]; e.Path != "" {
			touched[logpath.Join(e.Dir, e.Path)] = true
		}
	}
	return touched
}

// trackedBelow counts the files that would be tracked if dir were the root.
func (p *Project) trackedBelow(dir string, files map[string]bool) (n int) {
	for file := range files {
		below := logpath.Within(dir, file) && file != dir
		if below && p.tracked != nil && p.tracked()[file[len(dir)+1:]] {
			n++
		}
	}
	return n
}

// atHome spells out a leading "~" as this user's home.
func atHome(dir string) string {
	home, err := os.UserHomeDir()
	if below, ok := strings.CutPrefix(dir, "~"); ok && err == nil {
		return home + below
	}
	return dir
}

// guessRoot serves a log from another machine. It returns the folder, at or
// above s.Dir, from which most of the files that s touched are tracked files.
// If none is, it is the folder with the repository's name.
func (p *Project) guessRoot(s *transcript.Session) string {
	touched := touchedBy(s)
	names := append(p.names(), path.Base(logpath.RemoteKey(s.Remote)))
	root := cmp.Or(logpath.Slashed(s.Dir), commonFolder(touched))
	best := 0
	for dir := root; path.Dir(dir) != dir && path.Dir(dir) != "."; dir = path.Dir(dir) {
		score := 2 * p.trackedBelow(dir, touched)
		if slices.Contains(names, path.Base(dir)) {
			score++
		}
		if score > best {
			best = score
			root = dir
		}
	}
	return root
}

// commonFolder stands in for a working directory that was not recorded: the
// deepest folder that holds most of the absolute paths.
func commonFolder(paths map[string]bool) (deepest string) {
	counts := map[string]int{}
	absolute := 0
	for p := range paths {
		if logpath.IsAbs(p) {
			absolute++
			for dir := path.Dir(p); dir != path.Dir(dir); dir = path.Dir(dir) {
				counts[dir]++
			}
		}
	}
	for dir, count := range counts {
		if 2*count > absolute && len(dir) > len(deepest) {
			deepest = dir
		}
	}
	return deepest
}
