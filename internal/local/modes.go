package local

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ArchiveFolder starts the name of an archive in git's folder. A Dir in one is for its owner only.
const ArchiveFolder = "knowledge-archive"

const ownerOnly, fileBits fs.FileMode = 0o700, 0o666

// mode returns that of the folder and those in it. They hold what was forgotten
// or never shared, so they are only for those who may write the repository, as
// its group may under core.sharedRepository.
func (d Dir) mode() fs.FileMode {
	parent := filepath.Dir(string(d))
	info, err := os.Stat(parent)
	if err != nil || strings.HasPrefix(filepath.Base(parent), ArchiveFolder) {
		return ownerOnly
	}
	const writeBits = 0o022
	writers := info.Mode() & writeBits
	return ownerOnly | writers<<1 | writers | writers>>1
}

// SetMode gives a file or folder in d the mode that all there have, whatever the umask.
func (d Dir) SetMode(path string) {
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	mode := d.mode()
	if !info.IsDir() {
		mode &= fileBits
	}
	if info.Mode().Perm() != mode {
		_ = os.Chmod(path, mode|info.Mode()&fs.ModeSetgid) // it may be another user's, and not every file system has modes
	}
}

// Make creates the folder if it is missing, and in it those named, in order.
// It never makes the repository's own folder, which may have just been moved or deleted.
func (d Dir) Make(folders ...string) error {
	for _, name := range append([]string{"."}, folders...) {
		if err := os.Mkdir(d.Path(name), ownerOnly); err != nil && !errors.Is(err, fs.ErrExist) {
			return d.explain(err)
		}
		d.SetMode(d.Path(name))
	}
	return nil
}
