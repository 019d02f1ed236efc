package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// File is what a change did to one file.
type File struct {
	Path    string
	Deleted bool
	Added   []index.Line
	Removed []string
}

// Staged returns the changes that a commit would record.
func Staged(ctx context.Context, repo *git.Repo) ([]File, error) {
	// During `git commit -a` or `git commit FILE`, what is staged is in an index of its own.
	var env []string
	if staged := os.Getenv("GIT_INDEX_FILE"); staged != "" {
		staged, err := filepath.Abs(staged)
		if err != nil {
			return nil, err
		}
		env = []string{"GIT_INDEX_FILE=" + staged}
	}
	return diff(ctx, repo, env, "--cached")
}

// Range returns the changes that a range of commits brings, such as main..topic.
// A single commit stands for all since the work tree parted from it, and "" for
// all that is not committed, untracked files included.
func Range(ctx context.Context, repo *git.Repo, revisions string) ([]File, error) {
	args := []string{"--merge-base", "--end-of-options", revisions}
	switch {
	case strings.Contains(revisions, "...") || strings.HasSuffix(revisions, "^!"):
		args = args[1:]
	case strings.Contains(revisions, ".."): // what the left side has gained since is not this range's doing
		args = []string{"--end-of-options", strings.Replace(revisions, "..", "...", 1)}
	case repo.Top == "":
		return nil, hint.With(errors.New("a bare repository has no work tree to check"), "name a range, such as main..topic")
	default:
		return workTree(ctx, repo, revisions, args)
	}
	files, err := diff(ctx, repo, nil, args...)
	return files, explainRange(err)
}

func explainRange(err error) error {
	if err == nil {
		return nil
	}
	return hint.With(err, "name a commit or a range, such as main..HEAD, not a file; if the clone is shallow, run `git fetch --unshallow` first")
}

func workTree(ctx context.Context, repo *git.Repo, since string, args []string) ([]File, error) {
	if since == "" {
		base, err := repo.Run(ctx, "rev-parse", "--verify", "HEAD")
		if err != nil { // before the first commit
			if base, err = repo.Feed(ctx, strings.NewReader(""), "hash-object", "-t", "tree", "--stdin"); err != nil {
				return nil, err
			}
		}
		args = []string{base}
	}
	files, err := diff(ctx, repo, nil, args...)
	if err != nil {
		return nil, explainRange(err)
	}
	untracked, err := repo.Run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, path := range git.SplitNUL(untracked) {
		files = append(files, File{Path: path, Added: index.Lines(Source(repo, path))})
	}
	return files, err
}

// Source returns a file of the work tree, or "" if it is not a plain text file of a size that people write.
func Source(repo *git.Repo, path string) string {
	const largest = 1 << 20
	path = filepath.Join(repo.Top, path)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	data, err := os.ReadFile(path)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return ""
	}
	return string(data)
}

// diff overrides each setting that would change what git prints.
func diff(ctx context.Context, repo *git.Repo, env []string, what ...string) ([]File, error) {
	args := []string{"diff", "--unified=1", "--find-renames", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative",
		"--ignore-submodules", "--src-prefix=a/", "--dst-prefix=b/"}
	cmd := repo.Command(ctx, append(append(args, what...), "--")...)
	var stderr strings.Builder
	cmd.Env = append(cmd.Env, env...)
	cmd.Stderr = &stderr
	patch, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git diff: %s (%w)", strings.TrimSpace(stderr.String()), err)
	}
	parsed, _, err := gitdiff.Parse(bytes.NewReader(patch))
	if err != nil {
		return nil, fmt.Errorf("read git's diff: %w", err)
	}
	var files []File
	for _, p := range parsed {
		files = append(files, fileOf(p))
	}
	return files, nil
}

func fileOf(p *gitdiff.File) File {
	file := File{Path: p.NewName, Deleted: p.IsDelete}
	if p.IsDelete {
		file.Path = p.OldName
	}
	for _, hunk := range p.TextFragments {
		number := int(hunk.NewPosition)
		above := ""
		for _, line := range hunk.Lines {
			text := strings.TrimRight(line.Line, "\r\n")
			switch line.Op {
			case gitdiff.OpDelete:
				file.Removed = append(file.Removed, text)
				continue
			case gitdiff.OpAdd:
				file.Added = append(file.Added, index.Line{Number: number, Text: text, Above: above})
			}
			number++
			above = text
		}
	}
	return file
}
