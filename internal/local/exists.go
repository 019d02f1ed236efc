package local

import "os"

// Exists reports whether there is anything at path, be it a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
