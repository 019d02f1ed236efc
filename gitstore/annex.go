package gitstore

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// An Annex is the remote's ref of shared conversations. This clone has no ref for it, and keeps
// its objects in the archive's cache. So no plain push sends them, no clone of this
// one copies them, and no other user reads them. It holds a lock until it is closed.
type Annex struct {
	main   *Store
	store  *Store // of the annex's objects, which see the repository's too
	dir    local.Dir
	state  annexState
	unlock func()
}

// annexState lies among the objects, so that it goes when they do.
type annexState struct {
	Tip     string // the last commit that was fetched or sent; all that it leads to is here
	Changes int    // of Tip, since the objects were packed
}

const annexFolder, annexFile, annexVersion = "shared", "state", 1

// The file that says that a ref is an annex, and its version.
const annexFormatFile, annexFormat, annexFormatVersion = "format", "git-knowledge conversations ", 1

// AnnexRef returns the name that the annex has on the remote.
func (s *Store) AnnexRef() string {
	return "refs/knowledge-conversations/" + strings.TrimPrefix(strings.TrimPrefix(s.ref, "refs/"), "heads/")
}

// Author returns the name and the address under which this user shares.
func (s *Store) Author() (name, email string) { return s.author().name, s.author().email }

// OpenAnnex waits until nobody else in this clone uses the annex.
func (s *Store) OpenAnnex(ctx context.Context) (*Annex, error) {
	kept := archive.Of(s.repo)
	if err := kept.MakeCache(); err != nil {
		return nil, err
	}
	unlock, err := kept.Cache().Lock(ctx, annexFolder)
	if err != nil {
		return nil, err
	}
	a := &Annex{main: s, dir: local.Dir(kept.Cache().Path(annexFolder)), unlock: unlock}
	repo := s.repo.WithObjects(string(a.dir))
	a.store = &Store{repo: repo, ref: s.AnnexRef(), objects: &objects{repo: repo, ctx: ctx}}
	a.state, _ = local.Load[annexState](a.dir, annexFile, annexVersion)
	if a.state.Tip == "" {
		err = a.Reset()
	} else {
		err = a.makeFolder(a.dir) // the repository may have moved
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// Close releases the lock.
func (a *Annex) Close() {
	a.store.Close()
	a.unlock()
}

// Reset drops all objects, so that the next fetch brings them anew.
func (a *Annex) Reset() error {
	a.store.Close()
	a.state = annexState{}
	_ = os.Remove(a.dir.Path(annexFile)) // first, as it vouches for the rest
	return errors.Join(os.RemoveAll(string(a.dir)), os.RemoveAll(string(a.dir)+".new"), a.makeFolder(a.dir))
}

// makeFolder lends a folder the repository's objects, as git expects to find those of all its refs.
func (a *Annex) makeFolder(dir local.Dir) error {
	if err := dir.Make("info", "pack"); err != nil {
		return err
	}
	return dir.Write(filepath.Join("info", "alternates"), []byte(filepath.Join(a.main.repo.CommonDir, "objects")+"\n"))
}

// reach notes that all of a commit is here. It packs the objects now and then,
// and at once if history was rewritten, so that what was purged goes.
func (a *Annex) reach(ctx context.Context, tip string) error {
	const changesToPack = 100
	rewritten := a.state.Tip != "" && !a.store.isAncestor(ctx, a.state.Tip, tip)
	a.state = annexState{tip, a.state.Changes + 1}
	if !rewritten && a.state.Changes < changesToPack {
		return a.dir.Save(annexFile, annexVersion, a.state)
	}
	packed := a.dir + ".new"
	if err := errors.Join(os.RemoveAll(string(packed)), a.makeFolder(packed)); err != nil {
		return err
	}
	_, err := a.store.repo.Feed(ctx, strings.NewReader(tip+"\n"), "pack-objects", "--quiet", "--revs", "--local", "--delta-base-offset", filepath.Join(packed.Path("pack"), "pack"))
	if err != nil {
		return err
	}
	a.store.Close()
	a.state.Changes = 0
	_ = os.Remove(a.dir.Path(annexFile)) // as in [Annex.Reset]
	if err := errors.Join(packed.Save(annexFile, annexVersion, a.state), os.RemoveAll(string(a.dir))); err != nil {
		return err
	}
	return os.Rename(string(packed), string(a.dir))
}

var errUnreadable = errors.New("read the local copy of the shared conversations")

// Damaged reports whether an error may come of a fault in the local copy, which [Annex.Reset] mends.
// That borrows what the repository had already, and git may since have pruned it.
func (a *Annex) Damaged(ctx context.Context, err error) bool {
	return errors.Is(err, errUnreadable) || a.state.Tip != "" && a.store.lacksObjects(ctx, a.state.Tip)
}

// Has reports whether a blob is here. One that was written and never sent may go with any fetch.
func (a *Annex) Has(blob string) bool {
	found, _ := a.store.resolve(blob) // what cannot be read is as good as missing
	return found != ""
}

// Read returns a file's content, or nil if it has more than limit bytes.
func (a *Annex) Read(blob string, limit int) ([]byte, error) {
	obj, err := a.store.objects.read(blob, limit)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	return obj.data, nil
}

// Files returns the blob of each regular file in a commit, by its path. It
// refuses a commit that is no annex, has a newer format, or is too large to list.
func (a *Annex) Files(ctx context.Context, commit string) (map[string]string, error) {
	files := map[string]string{}
	if commit == "" {
		return files, nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := a.store.repo.Command(ctx, "ls-tree", "-r", "-t", "-z", "--full-tree", commit)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start git ls-tree: %w", err)
	}
	const mostEntries, longestEntry = 1_000_000, 512
	entries := bufio.NewReaderSize(out, longestEntry)
	for n := 0; ; n++ {
		entry, err := entries.ReadSlice(0)
		if n > mostEntries || errors.Is(err, bufio.ErrBufferFull) {
			_ = out.Close() // killing a wrapper script would leave git running
			cancel()
			_ = cmd.Wait()
			return nil, a.refuse(fmt.Errorf("%w: it has over %d entries, or too long a path", errUnsafe, mostEntries))
		}
		if err != nil {
			break
		}
		if about, ok := bytes.CutPrefix(entry[:len(entry)-1], []byte("100644 blob ")); ok {
			blob, path, _ := strings.Cut(string(about), "\t")
			files[path] = blob
		}
	}
	if err := cmd.Wait(); err != nil {
		return nil, fmt.Errorf("%w: git ls-tree: %w", errUnreadable, err)
	}
	err = a.checkFormat(files[annexFormatFile])
	delete(files, annexFormatFile)
	return files, err
}

func (a *Annex) checkFormat(blob string) (err error) {
	const longest = 64
	var data []byte
	if blob != "" {
		data, err = a.Read(blob, longest)
	}
	number, ours := strings.CutPrefix(strings.TrimSpace(string(data)), annexFormat)
	switch version, _ := strconv.Atoi(number); {
	case err != nil:
		return err
	case !ours || version < 1:
		return a.refuse(errors.New("was not made by git-knowledge"))
	case version > annexFormatVersion:
		return hint.With(fmt.Errorf("%s holds format %d; this build reads up to %d", a.name(), version, annexFormatVersion), "upgrade git-knowledge")
	}
	return nil
}

func (a *Annex) name() string { return a.main.Remote() + "'s " + a.store.ref }

func (a *Annex) refuse(why error) error {
	return hint.With(fmt.Errorf("%s %w", a.name(), why), "have whoever pushed it take it back; no conversation here has changed")
}

// Write stores files that are yet to be sent, and returns their blobs.
func (a *Annex) Write(ctx context.Context, contents ...[]byte) ([]string, error) {
	if len(contents) == 0 {
		return nil, nil
	}
	var stream bytes.Buffer
	for _, content := range contents {
		fmt.Fprintf(&stream, "blob\nmark :1\ndata %d\n%s\nget-mark :1\n", len(content), content)
	}
	out, err := a.store.repo.Feed(ctx, &stream, "fast-import", "--quiet", "--depth=0")
	return strings.Fields(out), a.store.unwritable(err)
}

// commit returns a commit on parent, which may be "", in which each path has a blob or, for "", is deleted.
func (a *Annex) commit(ctx context.Context, parent, message string, files map[string]string) (string, error) {
	d := draft{message: message, entries: map[string]entry{}}
	for path, blob := range files {
		d.entries[path] = entry{}
		if blob != "" {
			d.entries[path] = entry{mode: filemode.Regular, blob: a.store.objects.shorten(blob)}
		}
	}
	if parent == "" {
		d.writes = map[string][]byte{annexFormatFile: fmt.Appendf(nil, "%s%d\n", annexFormat, annexFormatVersion)}
	}
	written, err := a.store.repo.Feed(ctx, a.store.stream(parent, []draft{d}), "fast-import", "--quiet", "--done")
	if err != nil {
		return "", a.store.unwritable(err)
	}
	return a.store.seal(ctx, written, message, parent)
}
