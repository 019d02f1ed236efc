package mine

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Raise cacheVersion when a reader or a rule changes what it finds, so that
// every log is mined again. TestCacheVersion fails until then.
const logsFile, cacheVersion = "logs", 12

// logCache remembers each log file, so that an unchanged one is never opened.
// It holds no paths of other repositories, which are none of our business.
type logCache struct {
	Slices  bool
	Place   pathHash // of the repository's folder and remotes, which decide what is ours
	Tip     string   // the commit whose records the waiting claims were last weighed against
	Noted   bool     // there was a notebook
	Entries map[pathHash]*fileEntry
	Open    map[string][]touch // by session: recent work that a later commit may hold
	// Foreign has, by agent, the sorted fingerprints of the files that hold one
	// log of another repository. Most do, and need no entry.
	Foreign map[string][]uint64
	Near    map[uint64]extract.Reason // why those of them were passed over that a person may miss
	Roots   []string                  // where the repository's worktrees are and were, the latest last
	Head    pathHash                  // changes when HEAD moves

	head    pathHash
	moved   bool // HEAD has, since the last run that listed every home
	listed  map[pathHash]bool
	foreign map[string][]uint64 // those listed in this run
	near    map[uint64]extract.Reason
	changed bool
}

type pathHash [12]byte

func hashPath(path string) pathHash {
	sum := sha256.Sum256([]byte(path))
	return pathHash(sum[:len(pathHash{})])
}

// fingerprint changes when a file does.
func fingerprint(key pathHash, file logfile.File) uint64 {
	const odd = 0x9e3779b97f4a7c15
	return (binary.BigEndian.Uint64(key[:])+uint64(file.Size))*odd + uint64(file.Modified.UnixNano())
}

type fileEntry struct {
	Size, Modified int64
	Agent          string               // of its logs
	Empty          bool                 // it holds no log yet, but may come to
	Refusal        string               // the limit that it is over, if any
	Logs           map[string]*logEntry // by part; none if the file is not a log
}

// identifyAgain is a size that no file has.
const identifyAgain = -1

type logEntry struct {
	Stamp    string
	Barren   bool     // nothing in it could be read
	Links    []string // hashed
	Ours     bool
	Adopted  bool           // it is ours by its work, not by its folder
	Why      extract.Reason // if it is not ours
	Mined    bool
	Kept     bool             // its conversations are in the archive
	Sessions map[string]int64 // those of its family, and when each ended
	Source   string           // the name under which they count
}

func loadLogs(repo *git.Repo, slices bool) *logCache {
	cache, _ := local.Load[logCache](local.Of(repo), logsFile, cacheVersion)
	if cache.Slices != slices {
		cache.Slices = slices
		cache.mineAgain()
	}
	if place := hashPath(repo.CommonDir + "\n" + strings.Join(repo.RemoteURLs(), "\n")); cache.Place != place {
		cache.Place = place
		cache.Foreign, cache.Near = nil, nil
		cache.changed = true
		for _, entry := range cache.Entries {
			for _, log := range entry.Logs {
				if !log.Ours {
					entry.Size = identifyAgain
				}
			}
		}
	}
	head := headStamp(repo)
	cache.moved = head != cache.Head || head == pathHash{}
	cache.head = head
	if cache.Entries == nil {
		cache.Entries = map[pathHash]*fileEntry{}
	}
	if cache.Open == nil {
		cache.Open = map[string][]touch{}
	}
	cache.near = map[uint64]extract.Reason{}
	cache.listed = map[pathHash]bool{}
	cache.foreign = map[string][]uint64{}
	return &cache
}

// headStamp changes when HEAD moves, and starts no process. It is zero if there is no reflog file to tell by.
func headStamp(repo *git.Repo) pathHash {
	info, err := os.Stat(filepath.Join(repo.GitDir, "logs", "HEAD"))
	if err != nil {
		return pathHash{}
	}
	return hashPath(fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
}

// mineAgain makes every log due.
func (c *logCache) mineAgain() {
	for log := range c.logs {
		log.Mined = false
		c.changed = true
	}
}

// keepAgain makes the logs due whose conversations the archive has lost.
func (c *logCache) keepAgain(k *keeper) {
	for log := range c.logs {
		for name := range log.Sessions {
			if log.Kept && k.lacks(name) {
				log.Kept = false
				c.changed = true
			}
		}
	}
}

func (c *logCache) logs(yield func(*logEntry) bool) {
	for _, entry := range c.Entries {
		for _, log := range entry.Logs {
			if !yield(log) {
				return
			}
		}
	}
}

// stored reports whether the ref has all that the log gave. It may have been
// reset or deleted since the log was mined.
func (e *logEntry) stored(catalog *gitstore.Catalog) bool {
	for name, ended := range e.Sessions {
		id := format.SessionID(name)
		reach, recorded := catalog.Ended(name)
		cutShort := recorded && reach.Unix() < ended
		missing := !catalog.Has(id) && !catalog.Rejected(id)
		if cutShort || missing {
			return false
		}
	}
	return e.Mined
}

// foreign reports whether the log is another repository's, and was never mined here by name.
func (e *logEntry) foreign() bool { return !e.Ours && !e.Mined && e.Source == "" }

// entry returns what is known of a file, identifying it if it changed.
func (c *logCache) entry(project *extract.Project, file logfile.File) (*fileEntry, error) {
	key := hashPath(file.Path)
	c.listed[key] = true
	old := c.Entries[key]
	if old != nil && old.Size == file.Size && old.Modified == file.Modified.UnixNano() {
		return old, nil
	}
	logs, err := extract.Identify(file)
	empty := errors.Is(err, extract.ErrEmpty)
	if err != nil && !empty && !errors.Is(err, extract.ErrUnknownFormat) && !logfile.OverLimit(err) {
		return nil, err
	}
	entry := &fileEntry{Size: file.Size, Modified: file.Modified.UnixNano(), Empty: empty, Logs: map[string]*logEntry{}}
	entry.noteRefusal(file, err)
	for _, log := range logs {
		now := &logEntry{Stamp: string(format.KeyID(log.Stamp))}
		var before *logEntry
		if old != nil {
			before = old.Logs[log.Part]
		}
		unchanged := before != nil && log.Stamp != "" && before.Stamp == now.Stamp
		// Placing a session that records no directory means reading it, so that is done once.
		if unchanged && old.Size != identifyAgain {
			now.Ours, now.Why = before.Ours, before.Why
		} else if project.Owns(log) {
			now.Ours = true
		} else {
			now.Why = project.WhyNot(log)
		}
		for _, link := range log.Links {
			now.Links = append(now.Links, string(format.KeyID(link)))
		}
		if before != nil && slices.Equal(before.Links, now.Links) {
			if unchanged { // another session in the file changed
				now.Mined = before.Mined
				now.Kept = before.Kept
				now.Sessions = before.Sessions
			}
			now.Ours = now.Ours || before.Ours // its worktree may have gone since
			now.Adopted = before.Adopted
			now.Source = before.Source
		}
		entry.Agent = log.Agent
		entry.Logs[log.Part] = now
	}
	c.Entries[key] = entry
	c.changed = true
	return entry, nil
}

// noteRefusal keeps a file from being read again in vain, if err says that it is over a limit.
func (e *fileEntry) noteRefusal(file logfile.File, err error) {
	if logfile.OverLimit(err) {
		e.Refusal = strings.TrimPrefix(err.Error(), file.Path+": ")
	}
}

// roots maps the links of logs mined earlier to the source they count as.
func (c *logCache) roots() map[string]string {
	roots := map[string]string{}
	for entry := range c.logs {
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
	if listedAll {
		for _, marks := range c.foreign {
			slices.Sort(marks)
		}
		c.Foreign, c.Near = c.foreign, c.near
	}
	longAgo := time.Now().AddDate(0, -6, 0).UnixNano()
	maps.DeleteFunc(c.Entries, func(key pathHash, entry *fileEntry) bool {
		mined := slices.ContainsFunc(slices.Collect(maps.Values(entry.Logs)), func(log *logEntry) bool { return log.Source != "" })
		gone := listedAll && !c.listed[key]
		return gone && (!mined || entry.Modified < longAgo)
	})
	return dir.Save(logsFile, cacheVersion, c)
}
