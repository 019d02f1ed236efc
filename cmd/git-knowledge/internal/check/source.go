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

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

const largest = 64 << 20

var (
	errBinary   = errors.New("it is not text")
	errTooLarge = fmt.Errorf("it is over %d MiB", largest>>20)
)

// Source returns a file of the work tree, or "" if it cannot be read as text.
func Source(repo *git.Repo, path string) string {
	content, _ := readFile(repo, path)
	return content
}

// readFile takes a symbolic link or a nested repository for an empty file.
func readFile(repo *git.Repo, path string) (string, error) {
	path = filepath.Join(repo.Top, path)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // it was only read
	return readText(file)
}

// readBlob takes the id of all zeros for an empty file.
func readBlob(ctx context.Context, repo *git.Repo, id string) (string, error) {
	if strings.Trim(id, "0") == "" {
		return "", nil
	}
	cmd := repo.Command(ctx, "cat-file", "blob", id)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", err
	}
	content, err := readText(out)
	if err != nil {
		_ = out.Close() // git ends when it cannot write the rest
		_ = cmd.Wait()
		return "", err
	}
	if err := cmd.Wait(); err != nil {
		return "", fmt.Errorf("git cat-file %s: %w", id, err)
	}
	return content, nil
}

// readText tells text as git does, by the lack of a NUL near the start, but knows UTF-16 too.
func readText(r io.Reader) (string, error) {
	const sniffed = 8000
	decoded := bufio.NewReaderSize(text.Reader(r), sniffed)
	if start, _ := decoded.Peek(sniffed); bytes.IndexByte(start, 0) >= 0 { // an error comes again below
		return "", errBinary
	}
	data, err := io.ReadAll(io.LimitReader(decoded, largest+1))
	if len(data) > largest {
		return "", errTooLarge
	}
	return string(data), err
}
