package agent

import (
	"io/fs"
	"os"
	"path/filepath"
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
