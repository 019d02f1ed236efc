package archive

import (
	"os"
	"path/filepath"
)

// Size returns the bytes that the archive takes, and how many of them are its cache.
func (a Archive) Size() (all, cache int64) {
	cache = folderSize(string(a.Cache()))
	return cache + folderSize(filepath.Join(string(a), sessionsDir)) + folderSize(filepath.Join(string(a), receivedDir)), cache
}

// folderSize leaves out what cannot be read, or is replaced meanwhile.
func folderSize(folder string) (size int64) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		info, err := entry.Info()
		switch {
		case err != nil:
		case entry.IsDir():
			size += folderSize(filepath.Join(folder, entry.Name()))
		default:
			size += info.Size()
		}
	}
	return size
}
