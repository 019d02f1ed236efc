package why

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A blamedLine is one of the target's, with where it was written.
type blamedLine struct {
	number int
	text   string

	commit, path string
	original     int // its number then
}

// blame narrows what is asked about to the commits that last wrote the target's lines.
func (h *history) blame(ctx context.Context) error {
	lines, err := h.blameLines(ctx)
	if err != nil {
		return err
	}
	h.target.Lines.To = lines[len(lines)-1].number
	h.truncated = false
	if err := h.readOlder(ctx, lines); err != nil {
		return err
	}
	for _, line := range lines {
		at := slices.IndexFunc(h.commits, func(c *commit) bool { return c.id == line.commit })
		if at < 0 {
			h.truncated = true
			continue
		}
		h.commits[at].blamed = append(h.commits[at].blamed, line)
	}
	h.asked = slices.DeleteFunc(slices.Clone(h.commits), func(c *commit) bool { return len(c.blamed) == 0 })
	return nil
}

// readOlder adds the commits of lines that the log did not reach, or passed over as merges.
func (h *history) readOlder(ctx context.Context, lines []blamedLine) error {
	var ids, paths []string
	for _, line := range lines {
		known := slices.ContainsFunc(h.commits, func(c *commit) bool { return c.id == line.commit })
		switch {
		case known:
		case line.commit == "": // blame can see a change that diff, with its filters, does not
			h.commits = slices.Insert(h.commits, 0, uncommitted())
		default:
			ids = append(ids, line.commit)
			paths = append(paths, line.path)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	slices.Sort(paths)
	args := append([]string{"--no-walk", "--no-follow", "-m", "--first-parent", "--stdin", "--"}, slices.Compact(paths)...)
	older, _, err := readLog(ctx, h.repo, strings.Join(ids, "\n")+"\n", args...)
	h.commits = append(h.commits, older...)
	slices.SortStableFunc(h.commits, func(a, b *commit) int { return b.committed.Compare(a.committed) })
	return err
}

var tooShort = text.Pattern(`has only (\d+) line`)

// blameLines returns at least one line. It does not look for moved or copied ones,
// as a line that a person wrote may well be like one that an agent did.
func (h *history) blameLines(ctx context.Context) (lines []blamedLine, err error) {
	asked := h.target.Lines
	if h.untracked {
		for number := asked.From; number <= min(asked.To, len(h.fresh)); number++ {
			lines = append(lines, blamedLine{number: number, text: h.fresh[number-1], original: number})
		}
		if len(lines) == 0 {
			return nil, h.beyondEnd(len(h.fresh))
		}
		return lines, nil
	}
	args := []string{"blame", "--line-porcelain", "-w", "--no-textconv", fmt.Sprintf("-L%d,%d", asked.From, asked.To)}
	if h.deletedBy != "" {
		args = append(args, h.deletedBy+"^")
	} else if h.onDisk() == nil {
		args = append(args, "HEAD")
	}
	out, _, err := runBounded(ctx, h.repo, "", append(args, "--", h.target.Path))
	if err != nil {
		if found := tooShort().FindStringSubmatch(err.Error()); found != nil {
			count, _ := strconv.Atoi(found[1]) // the pattern allows only digits
			return nil, h.beyondEnd(count)
		}
		return nil, err
	}
	lines = parseBlame(out)
	if len(lines) == 0 {
		return nil, hint.With(errors.New("git blame took too long"), "ask about the whole file, or run `git commit-graph write --reachable --changed-paths`")
	}
	return lines, nil
}

func (h *history) beyondEnd(count int) error {
	return hint.With(fmt.Errorf("%s has only %s", h.target.Path, text.Count(count, "line")), "give one of them, or no line for the whole file")
}

func parseBlame(out string) (lines []blamedLine) {
	var next blamedLine
	for line := range strings.Lines(out) {
		switch {
		case next.number == 0:
			_, _ = fmt.Sscan(line, &next.commit, &next.original, &next.number) // git wrote it
			if strings.Trim(next.commit, "0") == "" {
				next.commit = ""
			}
		case strings.HasPrefix(line, "filename "):
			next.path = unquote(strings.TrimPrefix(line, "filename "))
		case strings.HasPrefix(line, "\t"):
			next.text = line[1:]
			lines = append(lines, next)
			next = blamedLine{}
		}
	}
	return lines
}

// blamedLines returns the target's lines that are the commit's, as ranges.
func (c *commit) blamedLines() (ranges []Lines) {
	for _, line := range c.blamed {
		if last := len(ranges) - 1; last >= 0 && ranges[last].To+1 == line.number {
			ranges[last].To++
		} else {
			ranges = append(ranges, Lines{line.number, line.number})
		}
	}
	return ranges
}

// blamedHashes returns the hashes of the commit's lines in the target. If all are
// too short to have one, the nearest that were added with them stand in, and own is false.
func (c *commit) blamedHashes() (hashes []uint32, own bool) {
	for _, line := range c.blamed {
		if hash := archive.LineHash(line.text); hash != 0 {
			hashes = append(hashes, hash)
		}
	}
	if len(hashes) > 0 {
		return hashes, true
	}
	for _, line := range c.blamed {
		for _, step := range []int{-1, 1} {
			if hash := c.nearestHash(line.original, step); hash != 0 {
				hashes = append(hashes, hash)
			}
		}
	}
	return hashes, false
}

// nearestHash returns the first hash in one direction from a line, within its run of added lines.
func (c *commit) nearestHash(number, step int) uint32 {
	for ; ; number += step {
		if hash, added := c.added[number]; hash != 0 || !added {
			return hash
		}
	}
}
