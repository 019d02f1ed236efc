//go:build unix

package local

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// StampOf returns the stamp of a file, following links.
func StampOf(path string) (Stamp, error) {
	var info unix.Stat_t
	if err := unix.Stat(path, &info); err != nil {
		return Stamp{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return Stamp{info.Size, info.Mtim.Nano(), info.Ctim.Nano()}, nil
}
