package check

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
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
	Unread  error // why its lines are not known

	removed []lineKey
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
	return diff(ctx, repo, env, false, "--cached")
}

// Range returns the changes that a range of commits brings, such as main..topic.
// A single commit stands for all since the work tree parted from it, and "" for
// all that is not committed, untracked files included.
func Range(ctx context.Context, repo *git.Repo, revisions string) ([]File, error) {
	args := []string{"--merge-base", "--end-of-options", revisions}
	switch {
	case strings.HasSuffix(revisions, "^!"):
		return commit(ctx, repo, strings.TrimSuffix(revisions, "^!"))
	case strings.Contains(revisions, "..."):
		args = args[1:]
	case strings.Contains(revisions, ".."): // what the left side has gained since is not this range's doing
		args = []string{"--end-of-options", strings.Replace(revisions, "..", "...", 1)}
	case repo.Top == "":
		return nil, hint.With(errors.New("a bare repository has no work tree to check"), "name a range, such as main..topic")
	default:
		return workTree(ctx, repo, revisions, args)
	}
	files, err := diff(ctx, repo, nil, false, args...)
	return files, explainRange(err)
}

// commit returns what one commit changed from its first parent. Git would take
// one whose parent is cut off, or that has none, for a comparison with the work tree.
func commit(ctx context.Context, repo *git.Repo, revision string) ([]File, error) {
	object, err := repo.Run(ctx, "cat-file", "--end-of-options", "commit", revision)
	if err != nil {
		return nil, explainRange(err)
	}
	parent := revision + "^"
	if header, _, _ := strings.Cut(object, "\n\n"); !strings.Contains(header, "\nparent ") {
		if parent, err = emptyTree(ctx, repo); err != nil {
			return nil, err
		}
	}
	files, err := diff(ctx, repo, nil, false, "--end-of-options", parent, revision)
	return files, explainRange(err)
}

func emptyTree(ctx context.Context, repo *git.Repo) (string, error) {
	return repo.Feed(ctx, strings.NewReader(""), "hash-object", "-t", "tree", "--stdin")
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
			if base, err = emptyTree(ctx, repo); err != nil {
				return nil, err
			}
		}
		args = []string{base}
	}
	files, err := diff(ctx, repo, nil, true, args...)
	if err != nil {
		return nil, explainRange(err)
	}
	untracked, err := repo.Run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, path := range git.SplitNUL(untracked) {
		content, unread := readFile(repo, path)
		files = append(files, File{Path: path, Added: index.Lines(content), Unread: unread})
	}
	return files, err
}

// diff overrides each setting that would change what git prints. toWorkTree says that what is compared ends there.
func diff(ctx context.Context, repo *git.Repo, env []string, toWorkTree bool, what ...string) ([]File, error) {
	args := []string{"diff", "--unified=1", "--find-renames", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative",
		"--ignore-submodules", "--full-index", "--src-prefix=a/", "--dst-prefix=b/"}
	cmd := repo.Command(ctx, append(append(args, what...), "--")...)
	var stderr strings.Builder
	cmd.Env = append(cmd.Env, env...)
	cmd.Stderr = &stderr
	patch, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start git diff: %w", err)
	}
	var files []File
	readErr := eachFile(patch, func(p *gitdiff.File) {
		file := fileOf(p)
		if p.IsBinary && !p.IsDelete {
			file.readWhole(ctx, repo, p, toWorkTree)
		}
		files = append(files, file)
	})
	_ = patch.Close() // git ends when it cannot write the rest
	switch err := cmd.Wait(); {
	case readErr != nil:
		return nil, fmt.Errorf("read git's diff: %w", readErr)
	case err != nil:
		return nil, fmt.Errorf("git diff: %s (%w)", strings.TrimSpace(stderr.String()), err)
	}
	return files, nil
}

// eachFile parses a patch a file at a time, as the whole would take several times its size.
func eachFile(patch io.Reader, visit func(*gitdiff.File)) error {
	var one bytes.Buffer
	for lines := bufio.NewReaderSize(patch, 64<<10); ; {
		line, readErr := lines.ReadBytes('\n')
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return readErr
		}
		// A file's own lines all have a sign or a space in front.
		if len(line) == 0 || bytes.HasPrefix(line, []byte("diff --git ")) {
			parsed, _, err := gitdiff.Parse(&one)
			for _, p := range parsed {
				visit(p)
			}
			if err != nil || len(line) == 0 {
				return err
			}
			one.Reset()
		}
		one.Write(line)
	}
}

// readWhole is for a file of which git shows no lines, though it may be text: a
// large one, one in UTF-16, or one with the attribute -diff. Lines that it had
// before count as moved.
func (f *File) readWhole(ctx context.Context, repo *git.Repo, p *gitdiff.File, inWorkTree bool) {
	var content string
	if inWorkTree {
		content, f.Unread = readFile(repo, f.Path)
	} else {
		content, f.Unread = readBlob(ctx, repo, p.NewOIDPrefix)
	}
	if f.Unread != nil {
		return
	}
	f.Added = index.Lines(content)
	before, _ := readBlob(ctx, repo, p.OldOIDPrefix) // then every line is new
	for _, line := range index.Lines(before) {
		f.Remove(line.Text)
	}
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
			text := strings.TrimPrefix(strings.TrimRight(line.Line, "\r\n"), "\ufeff")
			switch line.Op {
			case gitdiff.OpDelete:
				file.Remove(text)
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
