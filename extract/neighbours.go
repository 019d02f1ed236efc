package extract

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// neighbours tells which of the folders that one session visited are another repository's.
type neighbours struct {
	*Project
	session *transcript.Session
	root    string
	local   bool // the session was recorded on this machine
	known   map[string]bool
}

// userHome is the start of a recorded path that is somebody's home directory.
var userHome = text.Pattern(`^(?:(?:[A-Z]:)?/(?:Users|home)/[^/]+|/root)`)

func (n *neighbours) isOther(dir string) bool {
	other, known := n.known[dir]
	if !known {
		other = n.judge(dir)
		n.known[dir] = other
	}
	return other
}

func (n *neighbours) judge(dir string) bool {
	if below, ok := strings.CutPrefix(dir, "~"); ok {
		home := userHome().FindString(n.root)
		if own, err := os.UserHomeDir(); err == nil && n.local {
			home = logpath.Slashed(own)
		}
		dir = path.Join(home, below)
	}
	below, inside := n.session.Path("", dir)
	onTheWay := logpath.Within(dir, n.root) || dir == "/"
	if onTheWay || !logpath.IsAbs(dir) {
		return false
	}
	if inside && !n.local { // the checkout here shows which of its folders are repositories
		top, common, found := n.enclosing(filepath.Join(n.repo.Top, below))
		return n.repo.Top != "" && found && len(top) > len(n.repo.Top) && !n.isPart(common)
	}
	if _, ours := n.localRoot(filepath.FromSlash(dir)); ours {
		return false
	}
	if n.local {
		top, common, found := n.enclosing(filepath.FromSlash(dir))
		if found && !logpath.Within(logpath.Slashed(top), n.root) {
			return !n.isPart(common) && !n.isCheckout(dir, inside)
		}
		if _, err := os.Stat(dir); err == nil || inside {
			return false
		}
	}
	// Nothing here says what it was. Among people's own folders it is most likely another project.
	beside := logpath.Within(path.Dir(n.root), dir) && !isScratch(path.Dir(n.root))
	personal := userHome().MatchString(dir) && !strings.Contains(dir, "/.") || logpath.HasDrive(dir) && !strings.Contains(dir, "/Temp/")
	return (beside || personal) && !n.isCheckout(dir, false)
}

func isScratch(dir string) bool { return dir == "/" || dir == "/tmp" || dir == "/private/tmp" }

// isPart reports whether a git directory is ours, or that of one of our submodules.
func (n *neighbours) isPart(gitDir string) bool {
	for ; gitDir != filepath.Dir(gitDir); gitDir = filepath.Dir(gitDir) {
		if agent.SameFile(gitDir, n.repo.CommonDir) {
			return true
		}
	}
	return false
}

// isCheckout reports whether a folder outside the root seems to be another checkout
// of the same project: it has the same name, or the session made it a worktree.
func (n *neighbours) isCheckout(dir string, inside bool) bool {
	shared := n.root
	for !logpath.Within(shared, dir) && shared != path.Dir(shared) {
		shared = path.Dir(shared)
	}
	names := strings.Split(strings.Trim(strings.TrimPrefix(dir, shared), "/"), "/")
	made := func(e transcript.Event) bool {
		return strings.Contains(e.Command, "worktree add") && strings.Contains(e.Command, names[0])
	}
	return !inside && (slices.Contains(names, path.Base(n.root)) || slices.ContainsFunc(n.session.Events, made))
}
