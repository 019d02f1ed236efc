package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// A Line is one that a change adds or removes, without the space around it.
type Line struct {
	File, Text string
	Added      bool
}

// A Patch is a commit with what it changes.
type Patch struct {
	ID, Message string
	Committed   int64
	Lines       []Line
}

var (
	literally = []string{"-c", "core.quotePath=false", "--literal-pathspecs"}
	// plainDiff overrides the settings that change how a diff looks.
	plainDiff = []string{"--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-prefix", "--no-relative"}
)

// Patches returns the commits that `git log` lists for the arguments, but for
// merges. Given files, it looks only at those.
func (r *Repo) Patches(ctx context.Context, args, files []string) (patches []Patch, err error) {
	log := []string{"log", "--no-merges", "--root", "--no-follow", "--no-show-signature", "--format=%x00%H %ct %B.%x00"}
	out, err := r.Run(ctx, slices.Concat(literally, log, plainDiff, args, []string{"--"}, files)...)
	// No line of a diff starts with NUL, and no message holds one.
	for _, commit := range strings.Split("\n"+out, "\n\x00")[1:] {
		head, diff, _ := strings.Cut(commit, ".\x00")
		id, rest, _ := strings.Cut(head, " ")
		seconds, message, _ := strings.Cut(rest, " ")
		committed, _ := strconv.ParseInt(seconds, 10, 64) // a commit with a broken date is the oldest
		patches = append(patches, Patch{id, message, committed, changedLines(diff)})
	}
	return patches, err
}

// Uncommitted returns how the files differ from HEAD. It leaves the index as it is.
func (r *Repo) Uncommitted(ctx context.Context, files []string) ([]Line, error) {
	out, err := r.Run(ctx, slices.Concat(literally, []string{"diff-index"}, plainDiff, []string{"HEAD", "--"}, files)...)
	return changedLines(out), err
}

func changedLines(diff string) (lines []Line) {
	var file string
	inHunk := false
	for line := range strings.Lines(diff) {
		changes := line[0] == '+' || line[0] == '-'
		switch {
		case strings.HasPrefix(line, "diff "):
			inHunk = false
		case strings.HasPrefix(line, "@@"):
			inHunk = true
		case changes && inHunk:
			lines = append(lines, Line{file, strings.TrimSpace(line[1:]), line[0] == '+'})
		case strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ "):
			if name := strings.TrimSpace(line[len("+++ "):]); name != "/dev/null" {
				file = name
			}
		}
	}
	return lines
}
