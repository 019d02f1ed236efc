// Package roster lists the repositories in which the user runs the program, for
// `search --all`. It holds their paths and nothing else, in a file for each, so
// that runs in several repositories need no lock.
package roster

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// folder returns where the list is kept, or "" for a user without a home.
func folder() string {
	path, _ := local.UserPath("repositories")
	return path
}

func fileOf(commonDir string) string {
	sum := sha256.Sum256([]byte(commonDir))
	return filepath.Join(folder(), fmt.Sprintf("%x", sum[:8]))
}

// An Entry is a repository with all its worktrees.
type Entry struct {
	CommonDir string
	Dir       string // in which to run git: the main worktree, if that is known
}

// EntryOf returns the entry that stands for repo.
func EntryOf(repo *git.Repo) Entry {
	e := Entry{repo.CommonDir, repo.CommonDir}
	switch {
	case repo.GitDir == repo.CommonDir && repo.Top != "":
		e.Dir = repo.Top
	case filepath.Base(repo.CommonDir) == ".git":
		e.Dir = filepath.Dir(repo.CommonDir)
	}
	return e
}

// inUse is false once a repository is moved or deleted, even if another is then cloned in its place.
func (e Entry) inUse() bool {
	_, err := os.Stat(string(local.Of(&git.Repo{CommonDir: e.CommonDir})))
	return !errors.Is(err, fs.ErrNotExist)
}

// Wanted reports whether a repository may be searched from others. A value that cannot be read means no.
func Wanted(repo *git.Repo) bool {
	wanted, _ := repo.ConfigBool("knowledge.searchall", true)
	return wanted
}

// Note puts a repository on the list, or takes it off if it is not [Wanted].
// Nothing else depends on the list, so where that cannot be written it is left as it is.
func Note(repo *git.Repo) {
	e := EntryOf(repo)
	switch {
	case folder() == "" || !e.inUse():
	case !Wanted(repo):
		_ = e.Remove()
	case read(fileOf(e.CommonDir)) == Entry{} && os.MkdirAll(folder(), 0o700) == nil:
		_ = os.WriteFile(fileOf(e.CommonDir), []byte(e.CommonDir+"\x00"+e.Dir+"\x00"), 0o600)
	}
}

// read returns the zero Entry for a file that is missing, or not whole.
func read(file string) Entry {
	data, _ := os.ReadFile(file)
	if fields := strings.Split(string(data), "\x00"); len(fields) == 3 && fileOf(fields[0]) == file {
		return Entry{fields[0], fields[1]}
	}
	return Entry{}
}

// Remove takes a repository off the list. The last one takes the list's folders with it.
func (e Entry) Remove() error {
	file := fileOf(e.CommonDir)
	if folder() == "" || !local.Exists(file) {
		return nil
	}
	if err := local.RemoveUserFile(file); err != nil {
		return fmt.Errorf("take the repository off the list for search --all: %w", err)
	}
	return nil
}

// Entries returns the repositories by path, and drops from the list those that are gone.
func Entries() (entries []Entry, err error) {
	if folder() == "" {
		return nil, nil
	}
	files, err := os.ReadDir(folder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the list of repositories: %w", err)
	}
	for _, file := range files {
		path := filepath.Join(folder(), file.Name())
		switch e := read(path); {
		case e == Entry{}: // the next use of its repository writes it again
		case !e.inUse():
			_ = e.Remove()
		case !local.Exists(e.Dir):
			entries = append(entries, Entry{e.CommonDir, e.CommonDir})
		default:
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Dir, b.Dir) })
	return entries, nil
}
