package local

import (
	"errors"
	"io/fs"
	"os"
)

// Replace writes one of the user's own files in one step, so that a crash leaves the old or the new.
func Replace(path string, data []byte, mode fs.FileMode) error {
	temp := path + ".git-knowledge"
	_ = os.Remove(temp) // it could be a link
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close(), os.Chmod(temp, mode)); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}
