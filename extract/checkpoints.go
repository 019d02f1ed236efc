package extract

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Entire keeps its checkpoints in folders of one branch or, since 0.10, each on
// a ref of its own. A repository may have both.
const checkpointBranch, checkpointRefs = "entire/checkpoints/v1", "refs/entire/checkpoints"

// RefFiles lists the transcripts that Entire keeps on a branch or below a prefix
// of refs. The usual name of either stands for both. It also returns, by a
// transcript's path, the commits whose trailer names its checkpoint.
func (p *Project) RefFiles(ctx context.Context, name string) (files []logfile.File, commits map[string][]string, err error) {
	refs, err := p.refsFor(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	trailers := p.trailers(ctx)
	commits = map[string][]string{}
	for _, ref := range refs {
		out, err := p.repo.Run(ctx, "ls-tree", "-r", "-l", "-z", "--full-tree", "--end-of-options", ref)
		if err != nil {
			return nil, nil, hint.With(fmt.Errorf("read %s: %w", ref, err),
				"fetch the branch first, or Entire's refs: git fetch origin '%[1]s/*:%[1]s/*'", checkpointRefs)
		}
		for _, file := range p.transcriptsIn(ctx, ref, out) {
			files = append(files, file)
			// On the branch, a checkpoint's id is split over two folders.
			shard, rest, _ := strings.Cut(strings.TrimPrefix(file.Path, ref+":"), "/")
			rest, _, _ = strings.Cut(rest, "/")
			commits[file.Path] = slices.Concat(trailers[path.Base(ref)], trailers[shard+rest], trailers[rest])
		}
	}
	if len(files) == 0 {
		return nil, nil, hint.With(fmt.Errorf("%s holds no full.jsonl", name), "name Entire's branch, usually %s", checkpointBranch)
	}
	maps.DeleteFunc(commits, func(_ string, ids []string) bool { return len(ids) == 0 })
	return files, commits, nil
}

// refsFor returns the refs that a name stands for. One that matches none is left for git to make sense of.
func (p *Project) refsFor(ctx context.Context, name string) ([]string, error) {
	prefix := strings.TrimRight(name, "/*")
	patterns := []string{prefix, "refs/" + prefix}
	revision := name
	switch {
	case slices.Contains(patterns, checkpointRefs) || name == checkpointBranch:
		patterns = []string{checkpointRefs, "refs/remotes/*/" + checkpointBranch}
		revision = checkpointBranch
	case strings.HasSuffix(name, "/"+checkpointBranch):
		patterns = []string{checkpointRefs}
	}
	out, err := p.repo.Run(ctx, append([]string{"for-each-ref", "--format=%(refname)", "--"}, patterns...)...)
	refs := strings.Fields(out)
	_, missing := p.repo.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	switch {
	case len(refs) == 0 && missing != nil:
		return []string{name}, err
	case missing == nil && !slices.Contains(refs, name) && !slices.Contains(refs, "refs/"+name):
		return append(refs, revision), err
	}
	return refs, err
}

// checkpointTrailer also finds the trailers that a squash has moved into the body.
var checkpointTrailer = text.Pattern(`(?m)^[ \t]*Entire-Checkpoint:[ \t]*(\w+)`)

// trailers returns the commits that name each checkpoint.
func (p *Project) trailers(ctx context.Context) map[string][]string {
	out, _ := p.repo.Run(ctx, "log", "-z", "--no-show-signature", "--format=%H %B", "--fixed-strings", "--grep=Entire-Checkpoint:", "--ignore-missing", // links are a courtesy
		"--exclude=entire/*", "--branches", "--exclude=*/entire/*", "--remotes", "HEAD", "--")
	commits := map[string][]string{}
	for _, entry := range git.SplitNUL(out) {
		id, message, _ := strings.Cut(entry, " ")
		for _, match := range checkpointTrailer().FindAllStringSubmatch(message, -1) {
			commits[match[1]] = append(commits[match[1]], id)
		}
	}
	return commits
}

// transcriptsIn returns each full.jsonl in the listing of a ref. Every checkpoint
// holds its session up to then, and [Read] takes the longest. Entire splits a very
// long one into numbered pieces, which are joined here.
func (p *Project) transcriptsIn(ctx context.Context, ref, listing string) []logfile.File {
	var files []logfile.File
	var pieces []*[]string
	for _, entry := range git.SplitNUL(listing) {
		head, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(head)
		piece, ok := strings.CutPrefix(path.Base(name), "full.jsonl")
		named := ok && strings.Trim(piece, ".0123456789") == ""
		blob := len(fields) == 4 && fields[1] == "blob"
		if !named || !blob {
			continue
		}
		if piece == "" {
			blobs := new([]string)
			// The id in the name tells a changed transcript from the one before.
			label := fmt.Sprintf("%s:%s (%.8s)", ref, name, fields[2])
			files = append(files, logfile.Snapshot(label, func() (io.ReadCloser, error) { return p.openBlobs(ctx, *blobs) }))
			pieces = append(pieces, blobs)
		}
		if last := len(files) - 1; last >= 0 {
			size, _ := strconv.ParseInt(fields[3], 10, 64) // a blob that is missing fails when it is read
			*pieces[last] = append(*pieces[last], fields[2])
			files[last].Size += size
		}
	}
	return files
}

func (p *Project) openBlobs(ctx context.Context, ids []string) (io.ReadCloser, error) {
	ctx, cancel := context.WithCancel(ctx)
	out, in := io.Pipe()
	go func() {
		var err error
		for i := 0; i < len(ids) && err == nil; i++ {
			if i > 0 {
				_, _ = io.WriteString(in, "\n") // the next write fails too
			}
			cmd := p.repo.Command(ctx, "cat-file", "blob", ids[i])
			cmd.Stdout = in
			err = cmd.Run()
			if errors.As(err, new(*exec.ExitError)) {
				err = errors.New("git cannot read it; in a partial clone, fetch the branch with --no-filter")
			}
		}
		cancel()
		in.CloseWithError(err)
	}()
	return out, nil
}
