package agent

import (
	"path"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// PlaceByReading returns an [Agent.Place] that reads a log until its reader knows the folder.
func PlaceByReading(newReader func(*transcript.Builder) Reader) func(logfile.Log, []string) string {
	return func(log logfile.Log, _ []string) string {
		b := transcript.NewBuilder(log)
		r := newReader(b)
		_, _ = logfile.Scan(log.File, func(record []byte) error { // a log that cannot be read has no place
			if b.Dir != "" {
				return logfile.ErrStop
			}
			return r.Record(record)
		})
		r.Finish()
		return b.Dir
	}
}

// FolderOf returns where a call worked, or "" if that tells nothing of the project,
// as when it read a skill. A log that records no folder takes that of its first such
// call: any later one would move the session to another repository as the log grows.
func FolderOf(e *transcript.Event) string {
	dir := logpath.Slashed(e.Dir)
	if e.Path != "" {
		dir = path.Dir(logpath.Join(dir, e.Path))
	}
	hidden := strings.Contains(dir, "/.") || strings.Contains(dir, "/AppData/") || strings.Contains(dir, "/Application Support/")
	if !logpath.IsAbs(dir) || hidden && e.Kind == transcript.View {
		return ""
	}
	return dir
}
