package checkout

import (
	"bufio"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"
)

// log runs git log over the commits of the checkout that since lacks, or all if
// that is "", latest first. It reports whether read had all that there is: what
// was printed before the time ran out is still true. If read returns false, git is stopped.
func (c *Checker) log(ctx context.Context, since string, pathspecs, args []string, read func(*bufio.Reader) bool) (all bool) {
	if since != "" && since == c.memo().commit() {
		return true
	}
	// A survey takes what it finds in this time for all, or every commit would repeat it.
	const farEnough = 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, farEnough)
	defer cancel()
	revisions := []string{"HEAD"}
	if since != "" {
		revisions = append(revisions, "^"+since) // which may have been pruned
	}
	cmd := c.repo.Command(ctx, slices.Concat([]string{"log", "--ignore-missing", "--stdin", "--root", "--no-renames", "--no-follow", "--no-relative",
		"--no-show-signature", "--no-color", "--no-ext-diff", "--no-textconv"}, args)...)
	cmd.Stdin = strings.NewReader(strings.Join(slices.Concat(revisions, []string{"--"}, pathspecs), "\n") + "\n")
	out, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return false
	}
	if !read(bufio.NewReader(out)) {
		cancel()
	}
	return cmd.Wait() == nil || c.pace == thorough && errors.Is(ctx.Err(), context.DeadlineExceeded)
}

// eachChange is [Checker.log] for the files that commits changed in the ways of a
// --diff-filter. It goes on while visit returns true.
func (c *Checker) eachChange(ctx context.Context, since, ways string, pathspecs []string, visit func(commit, file string) bool) (all bool) {
	return c.log(ctx, since, pathspecs, []string{"-z", "--format=/%H", "--name-only", "--diff-filter=" + ways}, func(out *bufio.Reader) bool {
		commit := ""
		for {
			field, err := out.ReadString(0)
			if err != nil {
				return true
			}
			field = strings.TrimPrefix(strings.TrimSuffix(field, "\x00"), "\n")
			if id, isCommit := strings.CutPrefix(field, "/"); isCommit {
				commit = id
			} else if !visit(commit, field) {
				return false
			}
		}
	})
}

// covering returns a few pathspecs that cover the paths, as git tries each on every commit.
func covering(paths []string) (pathspecs []string) {
	const most = 16
	for paths = slices.Clone(paths); len(paths) > most; {
		for i, p := range paths {
			paths[i] = path.Dir(p)
		}
		slices.Sort(paths)
		paths = slices.Compact(paths)
	}
	if slices.Contains(paths, ".") {
		return nil
	}
	for _, p := range paths {
		pathspecs = append(pathspecs, ":(top,literal)"+p)
	}
	return pathspecs
}
