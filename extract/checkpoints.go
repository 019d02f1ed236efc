package extract

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// RefFiles lists the transcripts that Entire keeps on a branch, such as
// entire/checkpoints/v1: a full.jsonl in each checkpoint. Every checkpoint holds
// its session up to then, and [Read] takes the longest. Entire splits a very
// long one into numbered pieces, which are joined here.
func (p *Project) RefFiles(ctx context.Context, ref string) ([]logfile.File, error) {
	out, err := p.repo.Run(ctx, "ls-tree", "-r", "-l", "-z", "--full-tree", "--end-of-options", ref)
	if err != nil {
		return nil, hint.With(fmt.Errorf("read %s: %w", ref, err), "fetch the branch first; `git branch -a` lists those you have")
	}
	var files []logfile.File
	var pieces []*[]string
	for _, entry := range git.SplitNUL(out) {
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
	if len(files) == 0 {
		return nil, hint.With(fmt.Errorf("%s holds no full.jsonl", ref), "name Entire's branch, usually entire/checkpoints/v1")
	}
	return files, nil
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
