package gitstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// Catalog is what the ref holds at one commit: every id, and enough of every
// session record to count sources. Whole files are read on demand.
type Catalog struct {
	Tip      string    // "" if there is no ref yet
	Problems []Problem // files that cannot be read; they count as present

	store    *Store
	cache    catalogCache
	findings map[format.ID][]file // the file that readers see comes first
	sessions map[format.ID][]file
	markers  map[format.ID]plumbing.Hash
	replaced map[format.ID]bool
	disputes map[format.ID][]format.ID
	sketches map[plumbing.Hash]format.Sketch // the markers read so far
}

// Problem is a file on the ref that cannot be read.
type Problem struct {
	Path  string `json:"path"`
	Error string `json:"error"`
}

type file struct {
	summary
	entry
	path string
}

// summary is the cached part of a file.
type summary struct {
	ID          format.ID
	Key         string
	Edited      bool
	Wording     format.Sketch
	Supersedes  []format.ID
	Contradicts []format.ID
	Session     *format.Session // without its texts
	Error       string
}

type catalogCache struct {
	Tip     string
	Files   map[string]summary // by blob id and path
	Deleted map[format.ID]bool // ids whose files were deleted in Tip's history
}

const catalogFile, catalogVersion = "catalog", 4

func isFinding(path string) bool { return strings.HasPrefix(path, format.FindingsDir+"/") }

func isRecord(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return (isFinding(path) || strings.HasPrefix(path, format.SessionsDir+"/")) && (extension == ".yaml" || extension == ".yml")
}

// Catalog reads the ref, after a [Store.Refresh]. Only files that changed since
// the last call, in any process, are parsed again.
func (s *Store) Catalog(ctx context.Context) (*Catalog, error) {
	s.Refresh(ctx)
	return s.current(ctx)
}

// current is [Store.Catalog] for those who hold the ref's lock.
func (s *Store) current(ctx context.Context) (*Catalog, error) {
	tip, err := s.Tip()
	if err != nil {
		return nil, err
	}
	if s.catalog != nil && s.catalog.Tip == tip {
		return s.catalog, nil
	}
	c := &Catalog{Tip: tip, store: s, findings: map[format.ID][]file{}, sessions: map[format.ID][]file{},
		markers: map[format.ID]plumbing.Hash{}, replaced: map[format.ID]bool{}, disputes: map[format.ID][]format.ID{},
		sketches: map[plumbing.Hash]format.Sketch{}}
	if s.catalog != nil {
		c.cache = s.catalog.cache
	} else {
		c.cache, _ = local.Load[catalogCache](local.Of(s.repo), catalogFile, catalogVersion)
	}
	fresh := catalogCache{Tip: tip, Files: map[string]summary{}}
	root, err := s.tree(tip)
	if err == nil {
		err = c.walk(root, "", fresh.Files)
	}
	if err == nil {
		fresh.Deleted, err = c.deletedIDs(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", s.ref, err)
	}
	if tip != c.cache.Tip {
		_ = local.Of(s.repo).Save(catalogFile, catalogVersion, fresh) // where .git is read-only, go without
	}
	c.cache, s.catalog = fresh, c
	c.choose()
	return c, nil
}

// maxDepth is well beyond the layout's, and stops a tree that repeats itself.
const maxDepth = 8

func (c *Catalog) walk(tree *object.Tree, dir string, summaries map[string]summary) error {
	for _, entry := range tree.Entries {
		switch path := dir + entry.Name; {
		case entry.Mode == filemode.Dir && strings.HasPrefix(path+"/", ".knowledge/") && strings.Count(path, "/") < maxDepth:
			sub, err := object.GetTree(c.store.objects, entry.Hash)
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			if err := c.walk(sub, path+"/", summaries); err != nil {
				return err
			}
		case strings.HasPrefix(path, format.SeenDir+"/") && format.ID(entry.Name).Valid():
			c.markers[format.ID(entry.Name)] = entry.Hash
		case isRecord(path):
			f, err := c.describe(path, entryOf(&entry))
			if err != nil {
				return err
			}
			summaries[cacheKey(path, entry.Hash)] = f.summary
			if f.Error != "" {
				c.Problems = append(c.Problems, Problem{path, f.Error})
			}
			if group := c.group(path); f.ID != "" {
				group[f.ID] = append(group[f.ID], f)
			}
		case isFinding(path) && !strings.HasPrefix(entry.Name, ".") && entry.Name != "README.md":
			c.Problems = append(c.Problems, Problem{path, "its name does not end in .yaml"})
		}
	}
	return nil
}

func (c *Catalog) group(path string) map[format.ID][]file {
	if isFinding(path) {
		return c.findings
	}
	return c.sessions
}

func cacheKey(path string, blob plumbing.Hash) string { return string(blob[:]) + path }

func (c *Catalog) describe(path string, at entry) (file, error) {
	f := file{summary{ID: format.PathID(path)}, at, path}
	if !at.regular() {
		f.Error = "not a regular file"
		return f, nil
	}
	if known, ok := c.cache.Files[cacheKey(path, at.blob)]; ok {
		f.summary = known
		return f, nil
	}
	data, err := c.read(f)
	if errors.Is(err, format.ErrTooLarge) {
		f.Error = err.Error()
		return f, nil
	}
	if err != nil {
		return f, err
	}
	if err := f.parse(data); err != nil {
		f.Error = redact.String(err.Error())
	}
	return f, nil
}

func (f *file) parse(data []byte) error {
	if isFinding(f.path) {
		finding, err := format.DecodeFinding(f.path, data)
		if err == nil {
			f.summary = summary{ID: finding.ID, Key: finding.Key, Edited: format.Edited(f.path, data),
				Wording: format.NewSketch(finding.Content), Supersedes: finding.Supersedes, Contradicts: finding.Contradicts}
		}
		return err
	}
	session, err := format.DecodeSession(data)
	if err == nil {
		session.Task, session.Slices, session.Tools = "", nil, nil
		f.summary = summary{ID: format.SessionID(session.Name), Session: session, Edited: format.Edited(f.path, data)}
	}
	return err
}

func (c *Catalog) read(f file) ([]byte, error) {
	obj, err := c.store.objects.read(c.store.objects.name(f.blob), format.MaxSessionSize)
	switch {
	case errors.Is(err, plumbing.ErrObjectNotFound):
		return nil, incomplete(f.path)
	case err == nil && obj.size > format.MaxSessionSize:
		return nil, fmt.Errorf("%w: %d bytes", format.ErrTooLarge, obj.size)
	}
	return obj.data, err
}

// rank orders the files of one id: a readable one, then one that a person
// edited or the record that reaches furthest, then by name.
func rank(files []file) {
	worth := func(f file) (n int64) {
		switch {
		case f.Error != "":
			return -1 << 60
		case f.Session != nil:
			return f.Session.Ended.Unix()
		case f.Edited:
			return 1
		}
		return 0
	}
	slices.SortFunc(files, func(a, b file) int { return cmp.Or(cmp.Compare(worth(b), worth(a)), cmp.Compare(a.path, b.path)) })
}

// choose settles which file of each id readers see.
func (c *Catalog) choose() {
	for _, group := range []map[format.ID][]file{c.findings, c.sessions} {
		for _, files := range group {
			rank(files)
			for _, id := range files[0].Supersedes {
				c.replaced[id] = c.replaced[id] || id != files[0].ID
			}
			for _, id := range files[0].Contradicts {
				c.disputes[id], c.disputes[files[0].ID] = append(c.disputes[id], files[0].ID), append(c.disputes[files[0].ID], id)
			}
		}
	}
}

// deletedIDs finds the ids that are known only from the ref's log, reading
// just the commits since the cached tip if that is an ancestor.
func (c *Catalog) deletedIDs(ctx context.Context) (map[format.ID]bool, error) {
	if c.Tip == "" {
		return nil, nil
	}
	if c.Tip == c.cache.Tip {
		return c.cache.Deleted, nil
	}
	deleted := map[format.ID]bool{}
	since := ""
	if c.cache.Tip != "" && c.store.isAncestor(ctx, c.cache.Tip, c.Tip) {
		maps.Copy(deleted, c.cache.Deleted)
		since = c.cache.Tip
	}
	return deleted, c.store.addDeleted(ctx, deleted, since, c.Tip)
}

// addDeleted adds the ids whose files were deleted after one commit, up to another.
func (s *Store) addDeleted(ctx context.Context, deleted map[format.ID]bool, since, until string) error {
	args := []string{"-c", "log.diffMerges=separate", "log", "-m", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature", "--diff-filter=D"}
	out, err := s.repo.Run(ctx, append(args, between(since, until)...)...)
	for _, path := range git.SplitNUL(out) {
		id := format.PathID(path)
		if id != "" && (isRecord(path) || strings.HasPrefix(path, format.SeenDir+"/")) {
			deleted[id] = true
		}
	}
	return err
}
