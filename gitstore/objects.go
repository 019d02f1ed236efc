package gitstore

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// objects gives go-git the repository's objects through one `git cat-file`.
// go-git's own storage misses objects in many layouts, and knows only SHA-1:
// here it sees the first 20 bytes of longer ids.
type objects struct {
	storer.EncodedObjectStorer // nil: go-git is only asked to read by id

	repo *git.Repo
	ctx  context.Context // go-git's interface passes none

	cmd    *exec.Cmd
	in     io.WriteCloser
	pipe   io.Closer // what out reads
	out    *bufio.Reader
	stderr bytes.Buffer
	long   map[plumbing.Hash]string

	ahead     map[string]rawObject // see [objects.readAhead]
	aheadSize int
}

type rawObject struct {
	id, kind string
	size     int
	data     []byte // nil if size is over the limit
}

func (o *objects) start() (err error) {
	o.stderr.Reset()
	cmd := o.repo.Command(o.ctx, "cat-file", "--batch")
	cmd.Stderr = &o.stderr
	o.in, err = cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start git cat-file: %w", err)
	}
	o.cmd = cmd
	o.pipe = out
	o.out = bufio.NewReaderSize(out, 64<<10)
	return nil
}

func (o *objects) close() {
	if o.cmd != nil {
		_, _ = o.in.Close(), o.pipe.Close() // killing a wrapper script would leave git running
		_ = o.cmd.Process.Kill()            // it only reads, and may be in the middle of a huge object
		_ = o.cmd.Wait()
		o.cmd = nil
	}
}

// read returns the object that name refers to, with its content if that has at
// most limit bytes. The error wraps [plumbing.ErrObjectNotFound] if there is none.
func (o *objects) read(name string, limit int) (obj rawObject, err error) {
	if obj, ok := o.ahead[name]; ok && obj.size <= limit {
		return obj, nil
	}
	if o.cmd == nil {
		if err := o.start(); err != nil {
			return obj, err
		}
	}
	obj, err = o.request(name, limit)
	if err != nil && !errors.Is(err, plumbing.ErrObjectNotFound) {
		o.close()
		if strings.Contains(o.stderr.String(), "promisor remote") {
			return obj, fmt.Errorf("%s: %w", name, plumbing.ErrObjectNotFound)
		}
		return obj, fmt.Errorf("git cat-file %s: %s (%w)", name, strings.TrimSpace(o.stderr.String()), err)
	}
	return obj, err
}

func (o *objects) request(name string, limit int) (obj rawObject, err error) {
	if _, err := io.WriteString(o.in, name+"\n"); err != nil {
		return obj, err
	}
	return o.answer(name, limit)
}

// readAhead asks for some objects at once, which costs a fraction of taking turns
// with git, and keeps them for [objects.read]. That reports any fault.
func (o *objects) readAhead(names []string, limit int) {
	const room, overhead = 40 << 20, 200
	names = slices.DeleteFunc(names, func(name string) bool { return o.ahead[name].data != nil })
	if len(names) < 2 || o.cmd == nil && o.start() != nil {
		return
	}
	if o.ahead == nil || o.aheadSize > room {
		o.ahead, o.aheadSize = map[string]rawObject{}, 0
	}
	asked := make(chan struct{})
	go func(in io.Writer) { // git stops reading while its answers are unread
		defer close(asked)
		_, _ = io.WriteString(in, strings.Join(names, "\n")+"\n") // then the answers fail too
	}(o.in)
	defer func() { <-asked }()
	for _, name := range names {
		obj, err := o.answer(name, limit)
		if err != nil || obj.data == nil {
			o.close()
			return
		}
		o.ahead[name] = obj
		o.aheadSize += obj.size + overhead
	}
}

func (o *objects) answer(name string, limit int) (obj rawObject, err error) {
	line, err := o.out.ReadString('\n')
	if err != nil {
		return obj, err
	}
	fields := strings.Fields(line)
	if len(fields) != 3 {
		return obj, fmt.Errorf("%s: %w", name, plumbing.ErrObjectNotFound)
	}
	obj.id = fields[0]
	obj.kind = fields[1]
	obj.size, err = strconv.Atoi(fields[2])
	if err != nil {
		return obj, err
	}
	const worthSkipping = 8 << 20
	switch {
	case obj.size <= limit:
		obj.data = make([]byte, obj.size+1)
		_, err = io.ReadFull(o.out, obj.data)
		obj.data = obj.data[:obj.size]
	case obj.size < worthSkipping:
		_, err = o.out.Discard(obj.size + 1)
	default:
		o.close()
	}
	return obj, err
}

func (o *objects) shorten(id string) plumbing.Hash {
	var short plumbing.Hash
	short = plumbing.NewHash(id[:2*len(short)])
	if len(id) > 2*len(short) {
		if o.long == nil {
			o.long = map[plumbing.Hash]string{}
		}
		o.long[short] = id
	}
	return short
}

func (o *objects) name(short plumbing.Hash) string {
	if id, ok := o.long[short]; ok {
		return id
	}
	return short.String()
}

// fullName is for commands that take no abbreviation. The catalog's cache knows
// only the short form of an id.
func (o *objects) fullName(short plumbing.Hash) string {
	if _, known := o.long[short]; !known && o.long != nil {
		if obj, err := o.read(short.String(), 0); err == nil { // else the command names what is missing
			return obj.id
		}
	}
	return o.name(short)
}

// maxTree allows a folder of some 600,000 files.
const maxTree = 64 << 20

var errNotTree = errors.New("is not a tree")

// EncodedObject implements [storer.EncodedObjectStorer] for trees.
func (o *objects) EncodedObject(_ plumbing.ObjectType, id plumbing.Hash) (plumbing.EncodedObject, error) {
	obj, err := o.read(o.name(id), maxTree)
	if err != nil {
		return nil, err
	}
	if obj.kind != "tree" || obj.data == nil {
		return nil, fmt.Errorf("%s %w of at most %d bytes", obj.id, errNotTree, maxTree)
	}
	if width := len(obj.id) / 2; width > len(id) {
		obj.data = o.shortenTree(obj.data, width)
	}
	encoded := &knownObject{id: id}
	encoded.SetType(plumbing.TreeObject)
	_, err = encoded.Write(obj.data)
	return encoded, err
}

// shortenTree rewrites entries, each "mode name\x00id", with 20-byte ids.
func (o *objects) shortenTree(data []byte, width int) (out []byte) {
	for {
		end := bytes.IndexByte(data, 0) + 1
		if end == 0 || len(data) < end+width {
			return out
		}
		short := o.shorten(hex.EncodeToString(data[end : end+width]))
		out = append(out, data[:end]...)
		out = append(out, short[:]...)
		data = data[end+width:]
	}
}

// knownObject keeps the id that git gave it, instead of hashing its content.
type knownObject struct {
	plumbing.MemoryObject
	id plumbing.Hash
}

func (k *knownObject) Hash() plumbing.Hash { return k.id }
