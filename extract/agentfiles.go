package extract

import (
	"io/fs"
	"os"
	"path/filepath"
)

// glob is filepath.Glob below a folder whose own name is taken literally.
func glob(dir, pattern string) (paths []string) {
	if dir == "" {
		return nil
	}
	names, _ := fs.Glob(os.DirFS(dir), pattern) // our patterns are well formed
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// sameFile reports whether two paths lead to one file or folder.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
