package extract

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

// A Reason says why a log is not taken as the repository's. Its values are stored.
type Reason uint8

// The reasons. All but the first two are worth telling.
const (
	Far   Reason = iota // it has nothing to do with the repository
	Stray               // its folder does not tell; see [Project.Examine]
	Nested
	Namesake
	Received
	FormerTenant
	Above
	Untied
	Undecided // a commit that has yet to arrive may tie it
)

func (r Reason) String() string {
	return [...]string{
		Far:          "of another repository",
		Stray:        "not yet examined",
		Nested:       "started in a submodule or a repository inside this one",
		Namesake:     "started in another clone, or a repository of the same name",
		Received:     "came with a clone or a pull",
		FormerTenant: "of a repository that was in this folder before",
		Above:        "started in a folder above, and did no work here",
		Untied:       "started in a folder that is gone, and nothing ties the work to this repository",
		Undecided:    "worked on files with the names of ours, but no commit or line here is known to come of it",
	}[r]
}

// WhyNot says why the project does not own a log, by its start alone.
func (p *Project) WhyNot(log logfile.Log) Reason {
	dir := p.place(log)
	if p.repo.GitDir == "" || !logpath.IsAbs(logpath.Slashed(dir)) {
		return Far
	}
	_, inside := p.localRoot(dir)
	top, claimed := p.repositoryOf(dir)
	_, nested := p.localRoot(filepath.Dir(top))
	switch {
	case p.received(log):
		return Received
	case !inside && !claimed:
		return Stray
	case inside || nested:
		return Nested
	case slices.Contains(p.names(), filepath.Base(top)) || log.Remote != "" && p.hasRemote(log.Remote):
		return Namesake
	}
	return Far
}

// repositoryOf returns the root of the repository whose sessions start in dir. One
// around ours, as for the dotfiles of a home, does not claim all that lies in it.
func (p *Project) repositoryOf(dir string) (top string, claimed bool) {
	if !filepath.IsAbs(dir) { // it is of another system
		return "", false
	}
	top, _, found := p.enclosing(resolved(dir))
	around := found && p.isAbove(top) && (p.isAbove(dir) || isGone(dir))
	return top, found && !around
}

// whyNotStray is the reason for a stray session that started in dir, and shows no sign of being ours.
func (p *Project) whyNotStray(dir string) Reason {
	dir = logpath.Slashed(dir)
	named := slices.ContainsFunc(p.names(), func(name string) bool { return strings.Contains(dir, "/"+name) })
	beside := path.Dir(dir) == path.Dir(logpath.Slashed(p.repo.Top))
	switch {
	case p.isAbove(dir):
		return Above
	case isGone(dir) && (named || beside):
		return Untied
	}
	return Far
}

// names returns what the repository's folder is likely to be called anywhere.
func (p *Project) names() []string {
	names := []string{filepath.Base(p.repo.Top)}
	for _, url := range p.repo.RemoteURLs() {
		names = append(names, path.Base(logpath.RemoteKey(url)))
	}
	return names
}

// isAbove reports whether one of the worktrees lies in dir.
func (p *Project) isAbove(dir string) bool {
	dir = strings.TrimSuffix(logpath.Slashed(resolved(dir)), "/")
	return slices.ContainsFunc(p.Roots(), func(root string) bool { return logpath.Within(dir, logpath.Slashed(root)) })
}

// resolved returns dir without symbolic links, or as it is if it is gone.
func resolved(dir string) string {
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		return real
	}
	return filepath.Clean(dir)
}

func isGone(dir string) bool {
	_, err := os.Stat(dir)
	return err != nil
}
