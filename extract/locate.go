package extract

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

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
	if !ok {
		root = p.guessRoot(s)
	}
	s.SetRoot(root)
	if root = logpath.Slashed(root); logpath.IsAbs(root) {
		s.LeaveOut((&neighbours{Project: p, session: s, root: root, local: ok, known: map[string]bool{}}).isOther)
	}
}

// guessRoot serves a log from another machine. It returns the folder, at or
// above s.Dir, from which most of the files that s touched are tracked files.
// If none is, it is the folder with the repository's name.
func (p *Project) guessRoot(s *transcript.Session) string {
	touched := map[string]bool{}
	for i := range s.Events {
		if e := &s.Events[i]; e.Path != "" {
			touched[logpath.Join(e.Dir, e.Path)] = true
		}
	}
	names := []string{filepath.Base(p.repo.Top)}
	for _, url := range append(p.repo.RemoteURLs(), s.Remote) {
		names = append(names, path.Base(logpath.RemoteKey(url)))
	}
	root := cmp.Or(logpath.Slashed(s.Dir), commonFolder(touched))
	best := 0
	for dir := root; path.Dir(dir) != dir && path.Dir(dir) != "."; dir = path.Dir(dir) {
		score := 0
		for file := range touched {
			below := logpath.Within(dir, file) && file != dir
			if below && p.tracked != nil && p.tracked()[file[len(dir)+1:]] {
				score += 2
			}
		}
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
