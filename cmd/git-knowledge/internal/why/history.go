package why

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/checkout"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// deepest is how many of a file's commits are read, unless more are asked for.
// A line's own commit is read however old it is.
const deepest = 200

// history is what git knows of a target.
type history struct {
	repo      *git.Repo
	target    Target // under its present name
	folder    bool
	untracked bool     // HEAD does not have it, under any name
	fresh     []string // its lines, if so
	deletedBy string   // the commit that removed it
	names     []string // all that it has had

	commits   []*commit // all that changed it, latest first
	asked     []*commit // those that wrote the target's lines, or else all
	truncated bool
	files     map[string][]string // all that each commit changed, once needed
}

func readHistory(ctx context.Context, repo *git.Repo, target Target, depth int) (*history, error) {
	h := &history{repo: repo, target: target}
	if strings.ContainsAny(target.Path, "\x00\n") {
		return nil, h.unknown()
	}
	committedAs := h.locate(ctx)
	if h.folder && target.Lines.From > 0 {
		return nil, hint.With(fmt.Errorf("%s is a folder, and has no lines", target.Path), forms)
	}
	if err := h.readCommits(ctx, committedAs, depth); err != nil {
		return nil, err
	}
	if h.onDisk() == nil && len(h.commits) == 0 {
		return nil, h.unknown()
	}
	if h.onDisk() == nil && h.kindInHead(ctx, committedAs) == "" {
		h.deletedBy = h.commits[0].id
	}
	if err := h.readUncommitted(ctx, committedAs); err != nil {
		return nil, err
	}
	h.asked = h.commits
	h.names = []string{h.target.Path, committedAs}
	if target.Lines.From > 0 {
		if err := h.blame(ctx); err != nil {
			return nil, err
		}
	}
	for i := 0; !h.folder && i < len(h.commits); i++ {
		h.names = append(h.names, h.commits[i].paths...)
	}
	slices.Sort(h.names)
	h.names = slices.Compact(h.names)
	return h, nil
}

func (h *history) unknown() error {
	return hint.With(fmt.Errorf("%q is not in the checkout or in its history", h.target.Path), forms)
}

// onDisk describes the target in the work tree. It is nil if that has none.
func (h *history) onDisk() os.FileInfo {
	info, err := os.Lstat(filepath.Join(h.repo.Top, h.target.Path))
	if err != nil || h.repo.Top == "" {
		return nil
	}
	return info
}

// kindInHead returns "blob", "tree" or "".
func (h *history) kindInHead(ctx context.Context, path string) string {
	if path == "." {
		path = ""
	}
	kind, _ := h.repo.Run(ctx, "cat-file", "-t", "HEAD:"+path)
	return kind
}

// locate follows the target to its present name, and returns the one that it has in HEAD.
func (h *history) locate(ctx context.Context) (committedAs string) {
	if h.onDisk() == nil {
		state := checkout.New(ctx, h.repo).Check([]*format.Finding{{Paths: []string{h.target.Path}}})[0]
		h.target.Path = cmp.Or(state.Renamed[h.target.Path], h.target.Path)
	}
	kind, info := h.kindInHead(ctx, h.target.Path), h.onDisk()
	h.folder = kind == "tree" || info != nil && info.IsDir()
	if kind != "" {
		return h.target.Path
	}
	staged, _ := h.repo.Run(ctx, "diff", "--cached", "-z", "--name-status", "--find-renames", "--diff-filter=R", "--no-relative") // a bare clone has none
	for rename := range slices.Chunk(git.SplitNUL(staged), 3) {
		if len(rename) == 3 && rename[2] == h.target.Path {
			return rename[1]
		}
	}
	return h.target.Path
}

func (h *history) readCommits(ctx context.Context, path string, depth int) (err error) {
	follow := "--follow"
	if h.folder {
		follow = "--no-follow"
	}
	// Before the first commit HEAD is missing.
	h.commits, h.truncated, err = readLog(ctx, h.repo, "", follow, "--no-merges", "--max-count="+strconv.Itoa(depth+1), "--ignore-missing", "HEAD", "--", path)
	if len(h.commits) > depth {
		h.commits = h.commits[:depth]
		h.truncated = true
	}
	if err != nil && len(h.commits) > 0 { // as in a partial clone, which lacks older contents
		h.truncated = true
		return nil
	}
	return err
}

// readUncommitted puts what the work tree has changed before the commits.
func (h *history) readUncommitted(ctx context.Context, committedAs string) error {
	info := h.onDisk()
	if info == nil {
		return nil
	}
	c := uncommitted()
	fresh := h.kindInHead(ctx, committedAs) == ""
	switch {
	case fresh && info.Mode().IsRegular() && info.Size() <= mostOutput:
		content, err := os.ReadFile(filepath.Join(h.repo.Top, h.target.Path))
		if err != nil {
			return err
		}
		for i, line := range slices.Collect(strings.Lines(string(content))) {
			c.add(i+1, line)
			h.fresh = append(h.fresh, line)
		}
	case !fresh:
		patch, _, err := runBounded(ctx, h.repo, "", slices.Concat([]string{"diff"}, patchFlags, []string{"HEAD", "--", committedAs, h.target.Path}))
		if err != nil {
			return err
		}
		c.readPatch(patch)
	}
	h.untracked = fresh
	if fresh || len(c.paths) > 0 {
		h.commits = slices.Insert(h.commits, 0, c)
	}
	return nil
}

func uncommitted() *commit {
	c := newCommit("")
	c.authored = time.Now()
	c.committed = c.authored
	return c
}

// covers reports whether a path is, or once was, the target or in it.
func (h *history) covers(path string) bool {
	return slices.ContainsFunc(h.names, func(name string) bool { return name == "." || strings.HasPrefix(path+"/", name+"/") })
}

// filesOf returns all the files that a commit changed, and nil for what is not committed.
func (h *history) filesOf(ctx context.Context, c *commit) []string {
	if h.files != nil {
		return h.files[c.id]
	}
	var ids strings.Builder
	for _, c := range h.commits {
		if c.id != "" {
			ids.WriteString(c.id + "\n")
		}
	}
	h.files = map[string][]string{}
	// Without them there are only fewer guesses.
	out, _, _ := runBounded(ctx, h.repo, ids.String(), []string{"diff-tree", "--stdin", "-r", "-z", "--root", "--no-renames", "--name-only", "--format=%x01%H"})
	for _, entry := range strings.Split(out, "\x01")[1:] {
		id, names, _ := strings.Cut(entry, "\x00")
		h.files[id] = git.SplitNUL(strings.TrimPrefix(names, "\n"))
	}
	return h.files[c.id]
}
