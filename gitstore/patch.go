package gitstore

import (
	"errors"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/diff"
	linediff "github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// WritePatch writes every file's change, markers included, as a unified diff
// that `git apply` accepts. Its text is as stored, and not safe for a terminal.
func (d *Diff) WritePatch(w io.Writer) error {
	var files patch
	for _, c := range d.changes {
		p := filePatch{change: c}
		var texts [2]string
		for i, at := range []entry{c.from, c.to} {
			if at.exists() && at.mode != filemode.Submodule {
				data, err := d.scene.catalog.read(file{entry: at, path: c.path})
				p.binary = p.binary || errors.Is(err, format.ErrTooLarge)
				if err != nil && !p.binary {
					return err
				}
				texts[i] = string(data)
			}
		}
		for _, part := range linediff.Do(texts[0], texts[1]) {
			if !p.binary && part.Text != "" {
				p.chunks = append(p.chunks, chunk{part})
			}
		}
		files = append(files, p)
	}
	return diff.NewUnifiedEncoder(w, diff.DefaultContextLines).Encode(files)
}

// The types below implement go-git's interfaces for a patch.

type patch []diff.FilePatch

func (p patch) FilePatches() []diff.FilePatch { return p }
func (patch) Message() string                 { return "" }

type filePatch struct {
	change pathChange
	binary bool
	chunks []diff.Chunk
}

func (p filePatch) IsBinary() bool       { return p.binary }
func (p filePatch) Chunks() []diff.Chunk { return p.chunks }

func (p filePatch) Files() (from, to diff.File) {
	if p.change.from.exists() {
		from = side{p.change.from, p.change.path}
	}
	if p.change.to.exists() {
		to = side{p.change.to, p.change.path}
	}
	return from, to
}

type side struct {
	entry
	path string
}

func (s side) Hash() plumbing.Hash     { return s.blob }
func (s side) Mode() filemode.FileMode { return s.mode }
func (s side) Path() string            { return s.path }

type chunk struct{ part diffmatchpatch.Diff }

func (c chunk) Content() string { return c.part.Text }

func (c chunk) Type() diff.Operation {
	switch c.part.Type {
	case diffmatchpatch.DiffInsert:
		return diff.Add
	case diffmatchpatch.DiffDelete:
		return diff.Delete
	}
	return diff.Equal
}
