package local

import (
	"os"
	"path/filepath"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// UserPath returns the path of something in the user's own state, which belongs to no repository.
func UserPath(name string) (string, error) {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", hint.With(err, "set HOME")
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "git-knowledge", name), nil
}

// RemoveUserFile removes a file of the user's state, and the folders that were made for it alone.
func RemoveUserFile(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	home, _ := os.UserHomeDir()
	for dir := filepath.Dir(path); dir != filepath.Clean(home) && dir != filepath.Clean(os.Getenv("XDG_STATE_HOME")); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return nil
}
