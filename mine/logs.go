package mine

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Raise cacheVersion when a reader or a rule changes what it finds, so that
// every log is mined again.
const logsFile, cacheVersion = "logs", 2

// logCache remembers each log file, so that an unchanged one is never opened.
// It holds no paths: those of other repositories are none of our business.
type logCache struct {
	Slices  bool
	Place   pathHash // of the repository's folder and remotes, which decide what is ours
	Tip     string   // the commit whose records the waiting claims were last weighed against
	Entries map[pathHash]*logEntry
	Open    map[string][]touch // by session: recent work that a later commit may hold

	listed  map[pathHash]bool
	changed bool
}

type pathHash [12]byte

func hashPath(path string) pathHash {
	sum := sha256.Sum256([]byte(path))
	return pathHash(sum[:len(pathHash{})])
}

type logEntry struct {
	Size, Modified int64
	Agent          string   // empty if the file is not a log
	Empty          bool     // it may become one
	Links          []string // hashed
	Ours           bool
	Mined          bool
	Sessions       map[string]int64 // those of its family, and when each ended
	Source         string           // the name under which they count
}

func loadLogs(repo *git.Repo, slices bool) *logCache {
	cache, _ := local.Load[logCache](local.Of(repo), logsFile, cacheVersion)
	if cache.Slices != slices {
		cache.Slices = slices
		cache.mineAgain()
	}
	if place := hashPath(repo.CommonDir + "\n" + strings.Join(repo.RemoteURLs(), "\n")); cache.Place != place {
		cache.Place, cache.changed = place, true
		for _, entry := range cache.Entries {
			if entry.Agent != "" && !entry.Ours {
				entry.Size = -1 // so that it is identified again
			}
		}
	}
	if cache.Entries == nil {
		cache.Entries = map[pathHash]*logEntry{}
	}
	if cache.Open == nil {
		cache.Open = map[string][]touch{}
	}
	cache.listed = map[pathHash]bool{}
	return &cache
}

// mineAgain makes every log due.
func (c *logCache) mineAgain() {
	for _, entry := range c.Entries {
		entry.Mined, c.changed = false, true
	}
}

// stored reports whether the ref has all that the log gave. It may have been
// reset or deleted since the log was mined.
func (e *logEntry) stored(catalog *gitstore.Catalog) bool {
	for name, ended := range e.Sessions {
		id := format.SessionID(name)
		if reach, ok := catalog.Ended(name); ok && reach.Unix() < ended || !catalog.Has(id) && !catalog.Rejected(id) {
			return false
		}
	}
	return e.Mined
}

// entry returns what is known of a file, identifying it if it changed.
func (c *logCache) entry(project *extract.Project, file extract.File) (*logEntry, error) {
	key := hashPath(file.Path)
	c.listed[key] = true
	old := c.Entries[key]
	if old != nil && old.Size == file.Size && old.Modified == file.Modified.UnixNano() {
		return old, nil
	}
	log, err := extract.Identify(file.Path)
	empty := errors.Is(err, extract.ErrEmpty)
	if err != nil && !empty && !errors.Is(err, extract.ErrUnknownFormat) {
		return nil, err
	}
	entry := &logEntry{Size: file.Size, Modified: file.Modified.UnixNano(), Agent: log.Agent, Empty: empty, Ours: err == nil && project.Owns(log)}
	for _, link := range log.Links {
		entry.Links = append(entry.Links, string(format.KeyID(link)))
	}
	if old != nil && slices.Equal(old.Links, entry.Links) {
		entry.Ours, entry.Source = entry.Ours || old.Ours, old.Source // its worktree may have gone since
	}
	c.Entries[key], c.changed = entry, true
	return entry, nil
}

// roots maps the links of logs mined earlier to the source they count as.
func (c *logCache) roots() map[string]string {
	roots := map[string]string{}
	for _, entry := range c.Entries {
		for _, link := range entry.Links {
			if entry.Source != "" {
				roots[link] = max(roots[link], entry.Source)
			}
		}
	}
	return roots
}

// save writes the cache. If every home was listed, it drops what has gone.
func (c *logCache) save(dir local.Dir, listedAll bool) error {
	if !c.changed {
		return nil
	}
	longAgo := time.Now().AddDate(0, -6, 0).UnixNano()
	maps.DeleteFunc(c.Entries, func(key pathHash, entry *logEntry) bool {
		return listedAll && !c.listed[key] && (entry.Source == "" || entry.Modified < longAgo)
	})
	return dir.Save(logsFile, cacheVersion, c)
}

// plan returns the families to read, and how many files are logs of this repository.
func (r *run) plan(project *extract.Project, catalog *gitstore.Catalog) (families [][]extract.Log, usable int) {
	named := len(r.opts.Paths) > 0
	files, errs := project.Files(r.opts.Paths)
	for _, err := range errs {
		r.skip(err)
	}
	var logs []extract.Log
	due := map[string]bool{}
	for _, file := range files {
		known := r.logs.Entries[hashPath(file.Path)]
		switch entry, err := r.logs.entry(project, file); {
		case err != nil:
			r.skip(err)
		case entry.Empty && named:
			r.skip(fmt.Errorf("%s: %w", file.Path, extract.ErrEmpty))
			usable += min(1, int(file.Size)) // its first line may be half written
		case entry.Agent == "" && !entry.Empty && (named || entry != known):
			r.skip(fmt.Errorf("%s: %w", file.Path, extract.ErrUnknownFormat))
		case entry.Agent != "" && (named || entry.Ours):
			logs = append(logs, extract.Log{Path: file.Path, Agent: entry.Agent, Links: entry.Links})
			due[file.Path] = !entry.stored(catalog)
		}
	}
	for _, family := range extract.Families(logs) {
		if slices.ContainsFunc(family, func(log extract.Log) bool { return due[log.Path] }) {
			families = append(families, family)
		} else {
			r.report.Skipped += len(family)
		}
	}
	return families, usable + len(logs)
}

// finished notes that a family was read. It stays due if any of it failed.
func (r *run) finished(family []extract.Log, sessions []*mined, open map[string][]touch, errs []error) {
	for _, err := range errs {
		r.skip(err)
	}
	if len(sessions) == 0 && len(errs) > 0 {
		r.unreadable += len(family)
	}
	for _, log := range family {
		entry := r.logs.Entries[hashPath(log.Path)]
		entry.Mined, entry.Sessions = len(errs) == 0, map[string]int64{}
		for _, m := range sessions {
			entry.Sessions[m.record.Name], entry.Source = m.record.Ended.Unix(), m.record.Source()
		}
	}
	maps.Copy(r.logs.Open, open)
	r.logs.changed = true
}

func (r *run) skip(err error) {
	r.report.Skipped++
	r.report.Warnings = append(r.report.Warnings, err.Error())
}
