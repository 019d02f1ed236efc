package agent

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

// Glob is filepath.Glob below a folder whose own name is taken literally.
func Glob(dir, pattern string) (paths []string) {
	if dir == "" {
		return nil
	}
	names, _ := fs.Glob(os.DirFS(dir), pattern) // our patterns are well formed
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// SameFile reports whether two paths lead to one file or folder.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// ReadBeside decodes a JSON file that an agent keeps beside a log, at a path from
// the log's folder. One that is missing or damaged leaves into as it is.
func ReadBeside(log logfile.File, name string, into any) {
	if !log.OnDisk() {
		return
	}
	beside := logfile.File{Path: filepath.Join(filepath.Dir(log.Path), name)}
	if info, err := os.Stat(beside.Path); err == nil && info.Mode().IsRegular() {
		_, _ = logfile.Scan(beside, func(record []byte) error { return jsonval.Decode(record, into) })
	}
}

// OwnFolder allows for a variable that stands for the user's home, and not for the agent's folder in it.
func OwnFolder(home, name string) string {
	if home != "" && filepath.Base(home) != name {
		return filepath.Join(home, name)
	}
	return home
}
