package why

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// What one call of git may take. What it printed until then is used.
const patience, mostOutput = 10 * time.Second, 32 << 20

// patchFlags give the same patch whatever the user has configured. Like the
// hashes of lines, it takes no notice of white space.
var patchFlags = []string{"--patch", "--unified=0", "--inter-hunk-context=0", "--ignore-all-space", "--find-renames", "--no-color", "--no-ext-diff",
	"--no-textconv", "--no-relative", "--submodule=short", "--src-prefix=a/", "--dst-prefix=b/"}

// readLog runs git log with patches. If cut is true, there was more than could be read.
func readLog(ctx context.Context, repo *git.Repo, stdin string, args ...string) (commits []*commit, cut bool, err error) {
	// No line of a patch or of a message starts with a zero byte.
	log := []string{"log", "--format=%x00%H %at %ct %aN%n%B%n%x00", "--root", "--encoding=UTF-8", "--no-show-signature", "--no-notes"}
	out, cut, err := runBounded(ctx, repo, stdin, slices.Concat(log, patchFlags, args))
	parts := strings.Split("\n"+out, "\n\x00")[1:]
	for pair := range slices.Chunk(parts, 2) {
		head, message, _ := strings.Cut(pair[0], "\n")
		fields := strings.SplitN(head, " ", 4)
		if len(pair) < 2 || len(fields) < 4 {
			break
		}
		c := newCommit(fields[0])
		c.authored = unixTime(fields[1])
		c.committed = unixTime(fields[2])
		c.author = fields[3]
		c.message = strings.TrimSpace(message)
		c.readPatch(pair[1])
		commits = append(commits, c)
	}
	return commits, cut, err
}

func unixTime(seconds string) time.Time {
	n, _ := strconv.ParseInt(seconds, 10, 64) // a commit without a date is of 1970
	return time.Unix(n, 0)
}

// runBounded runs git with paths that are no patterns, and stops it when it has taken too much.
func runBounded(ctx context.Context, repo *git.Repo, stdin string, args []string) (out string, cut bool, err error) {
	bounded, stop := context.WithTimeout(ctx, patience)
	defer stop()
	var stdout, stderr bytes.Buffer
	cmd := repo.Command(bounded, append([]string{"--literal-pathspecs"}, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &stderr
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return "", false, err
	}
	if err := cmd.Start(); err != nil {
		return "", false, fmt.Errorf("git %s: %w", args[0], err)
	}
	size, _ := io.CopyN(&stdout, pipe, mostOutput) // Wait tells why it ended
	if size == mostOutput {
		stop()
	}
	switch err := cmd.Wait(); {
	case ctx.Err() != nil:
		return "", false, ctx.Err()
	case err != nil && bounded.Err() == nil:
		return stdout.String(), false, fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(stderr.String()), err)
	}
	return stdout.String(), bounded.Err() != nil, nil
}

// readPatch notes the names and the added lines of a patch without context.
func (c *commit) readPatch(patch string) {
	inHunk, number := false, 0
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "diff "):
			inHunk = false
		case strings.HasPrefix(line, "@@ "):
			_, after, _ := strings.Cut(line, " +")
			_, _ = fmt.Sscanf(after, "%d", &number) // git wrote it
			inHunk = true
		case !inHunk:
			c.readName(line)
		case strings.HasPrefix(line, "+"):
			c.add(number, line[1:])
			number++
		}
	}
}

func (c *commit) readName(header string) {
	for label, side := range map[string]string{"--- ": "a/", "+++ ": "b/", "rename from ": "", "rename to ": ""} {
		name, labelled := strings.CutPrefix(header, label)
		name, isFile := strings.CutPrefix(unquote(name), side)
		if labelled && isFile {
			c.paths = append(c.paths, name)
		}
	}
}

// unquote returns the file name that git printed at the end of a line.
func unquote(printed string) string {
	printed = strings.TrimRight(printed, "\t\n")
	if name, err := strconv.Unquote(printed); err == nil && printed[0] == '"' {
		return name
	}
	return printed
}
