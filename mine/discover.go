package mine

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

// A listedFile is what a file turned out to be.
type listedFile struct {
	entry *fileEntry // nil if the file is one log of another repository, or on an error
	fresh bool       // it is new or has changed
	err   error

	// Of a log of another repository.
	agent string
	why   extract.Reason
}

// identify returns a listedFile for each file that a person named.
func (c *logCache) identify(_ context.Context, project *extract.Project, files []logfile.File) []listedFile {
	found := make([]listedFile, len(files))
	for i, file := range files {
		found[i] = c.list(project, file)
	}
	return found
}

func (c *logCache) list(project *extract.Project, file logfile.File) listedFile {
	known := c.Entries[hashPath(file.Path)]
	entry, err := c.entry(project, file)
	return listedFile{entry: entry, fresh: entry != known, err: err}
}

// discover returns a listedFile for each file in the agents' homes, and decides which logs are ours.
func (c *logCache) discover(ctx context.Context, project *extract.Project, files []logfile.File) []listedFile {
	c.rememberRoots(project)
	found := make([]listedFile, len(files))
	marks := make([]uint64, len(files))
	for i, file := range files {
		key := hashPath(file.Path)
		marks[i] = fingerprint(key, file)
		agent, why := c.foreignAgent(marks[i]), c.Near[marks[i]]
		if agent == "" || c.Entries[key] != nil || c.worthAnotherLook(file, why) {
			found[i] = c.list(project, file)
		} else {
			found[i] = listedFile{agent: agent, why: why}
		}
	}
	c.adopt(ctx, project, files, found)
	for i := range found {
		l := &found[i]
		if l.entry != nil && l.entry.Logs[""] != nil && l.entry.Logs[""].foreign() {
			*l = listedFile{agent: l.entry.Agent, why: l.entry.Logs[""].Why}
			delete(c.Entries, hashPath(files[i].Path))
			c.changed = true
		}
		if l.agent != "" {
			c.foreign[l.agent] = append(c.foreign[l.agent], marks[i])
		}
		if l.why != extract.Far {
			c.near[marks[i]] = l.why
		}
	}
	c.changed = c.changed || c.Head != c.head
	c.Head = c.head
	return found
}

// foreignAgent returns the agent of a file that is known as another repository's log, or "".
func (c *logCache) foreignAgent(mark uint64) string {
	for agent, known := range c.Foreign {
		if _, ok := slices.BinarySearch(known, mark); ok {
			return agent
		}
	}
	return ""
}

// worthAnotherLook reports whether the commit may have come that ties a log to the repository.
func (c *logCache) worthAnotherLook(file logfile.File, why extract.Reason) bool {
	const patience = 14 * 24 * time.Hour
	return why == extract.Undecided && c.moved && time.Since(file.Modified) < patience
}

// rememberRoots notes where the worktrees are, for when they have been removed or moved.
func (c *logCache) rememberRoots(project *extract.Project) {
	const most = 100
	before := slices.Clone(c.Roots)
	live := project.Roots()
	c.Roots = slices.DeleteFunc(c.Roots, func(root string) bool { return slices.Contains(live, root) || project.Lost(root) })
	c.Roots = append(c.Roots[max(0, len(c.Roots)-most):], live...)
	c.changed = c.changed || !slices.Equal(before, c.Roots)
}

// parts returns the file's logs of which the test holds.
func (e *fileEntry) parts(file logfile.File, test func(*logEntry) bool) (logs []logfile.Log) {
	for _, part := range slices.Sorted(maps.Keys(e.Logs)) {
		if log := e.Logs[part]; test(log) {
			logs = append(logs, logfile.Log{File: file, Agent: e.Agent, Part: part, Links: log.Links})
		}
	}
	return logs
}

func (c *logCache) entryOf(log logfile.Log) *logEntry {
	return c.Entries[hashPath(log.Path)].Logs[log.Part]
}
