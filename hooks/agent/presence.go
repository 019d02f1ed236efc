package agent

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// presence is a folder with a file for each session that has worked and not
// reported its end. The file names its branch, and is as old as its last event.
// All of it is best effort.
type presence string

// quietAfter is how long a session may be silent and still count as at work.
// One that was killed, or whose terminal was closed, never reports its end.
const quietAfter = 10 * time.Minute

func presenceIn(repo *git.Repo) presence { return presence(local.Of(repo).Path("present")) }

func (p presence) file(session string) string {
	sum := sha256.Sum256([]byte(session))
	return filepath.Join(string(p), hex.EncodeToString(sum[:8]))
}

// attend writes nothing in a repository that has no local state.
func (p presence) attend(session, branch string) {
	if session == "" {
		return
	}
	state := local.Dir(filepath.Dir(string(p)))
	_ = os.Mkdir(string(p), 0o700)
	_ = os.WriteFile(p.file(session), []byte(branch), 0o600)
	state.SetMode(string(p))
	state.SetMode(p.file(session))
}

func (p presence) leave(session string) { _ = os.Remove(p.file(session)) }

// files returns those of the sessions that are at work, and of those that fell silent.
func (p presence) files() (working, quiet []string) {
	entries, _ := os.ReadDir(string(p))
	for _, entry := range entries {
		file := filepath.Join(string(p), entry.Name())
		switch info, err := entry.Info(); {
		case err != nil:
		case time.Since(info.ModTime()) < quietAfter:
			working = append(working, file)
		default:
			quiet = append(quiet, file)
		}
	}
	return working, quiet
}

// abandoned reports whether a session fell silent, and so has not been mined to its end.
func (p presence) abandoned() bool {
	_, quiet := p.files()
	return len(quiet) > 0
}

func (p presence) dropAbandoned() {
	_, quiet := p.files()
	for _, file := range quiet {
		_ = os.Remove(file)
	}
}

// busy reports whether a session other than own is at work on a branch.
func (p presence) busy(branch, own string) bool {
	working, _ := p.files()
	for _, file := range working {
		on, err := os.ReadFile(file)
		if err == nil && string(on) == branch && file != p.file(own) {
			return true
		}
	}
	return false
}
