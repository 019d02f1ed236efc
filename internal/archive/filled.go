package archive

import (
	"os"
	"path/filepath"

	"github.com/git-knowledge/git-knowledge/internal/local"
)

// An empty file of this name says that the sessions mined before there was an
// archive have been filled in. What is deleted after that stays deleted.
const filledFile = "filled"

// Filled reports whether [Archive.SetFilled] was called.
func (a Archive) Filled() bool { return local.Exists(filepath.Join(string(a), filledFile)) }

// SetFilled notes that the earlier sessions have been filled in.
func (a Archive) SetFilled() error {
	if err := a.Make(); err != nil {
		return err
	}
	return a.explain(os.WriteFile(filepath.Join(string(a), filledFile), nil, fileMode))
}
