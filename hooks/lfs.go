package hooks

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// ofLFS reports whether Git LFS wrote a hook. Its hooks work at any path.
func ofLFS(script []byte) bool {
	lines := bytes.Split(bytes.TrimSpace(script), []byte("\n"))
	return len(lines) <= 3 && bytes.HasPrefix(lines[len(lines)-1], []byte("git lfs "))
}

// restoreLFS lets Git LFS, where it is in use, install the hooks that ours were
// in the way of. It would try again by itself, but perhaps not before the next push.
func restoreLFS(ctx context.Context, repo *git.Repo) {
	storage := from(repo.CommonDir, cmp.Or(repo.Config("lfs.storage"), "lfs"))
	if objects, _ := os.ReadDir(filepath.Join(storage, "objects")); len(objects) > 0 {
		_, _ = repo.Run(ctx, "lfs", "update") // it refuses to replace a hook of the user's, as ever
	}
}
