package mine

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/mine/internal/insight"
)

// queue is the model's local state. How far it has read each session is on the
// ref; this spares opening the logs to find that out.
type queue struct {
	Families   map[pathHash]familyState
	Campaigns  map[pathHash]progress // by their sessions
	Campaigned map[string]bool       // the sessions of finished campaigns
	Unlanded   map[string]pathHash   // by branch: the tips at which it had not landed

	Day   string // as the meter names it
	Whole int    // tokens spent that day on reading sessions whole
}

type familyState struct {
	Stamp   pathHash // of the logs when they were last read to the end
	Skimmed ModelUse // the widest use that then had no moments left to send
	Read    ModelUse // and the widest that had nothing at all
	Strikes int      // runs in a row in which the model could not answer for them
}

type progress struct {
	Done, Strikes int
	Summary       string
}

// mostStrikes is when hooks give up on something, and leave it to a typed run.
const mostStrikes = 3

const queueFile, queueVersion = "model-queue", 1

func loadQueue(dir local.Dir) *queue {
	q := &queue{
		Families:   map[pathHash]familyState{},
		Campaigns:  map[pathHash]progress{},
		Campaigned: map[string]bool{},
		Unlanded:   map[string]pathHash{},
	}
	saved, _ := local.Load[queue](dir, queueFile, queueVersion)
	q.Day, q.Whole = saved.Day, saved.Whole
	maps.Copy(q.Families, saved.Families)
	maps.Copy(q.Campaigns, saved.Campaigns)
	maps.Copy(q.Campaigned, saved.Campaigned)
	maps.Copy(q.Unlanded, saved.Unlanded)
	return q
}

func (q *queue) save(dir local.Dir) error { return dir.Save(queueFile, queueVersion, q) }

func (q *queue) strike(f *family) {
	state := q.Families[f.key]
	state.Strikes++
	q.Families[f.key] = state
}

// wholeOn returns the tokens spent on a day on reading sessions whole.
func (q *queue) wholeOn(day string) int {
	if q.Day != day {
		return 0
	}
	return q.Whole
}

// A family is some logs that share history, which the rules have read.
type family struct {
	logs       []logfile.Log
	sessions   []string
	key, stamp pathHash
	modified   time.Time
}

// families groups the repository's logs among the files, or all of them if they were named.
func (c *logCache) families(files []logfile.File, named bool) (families []*family) {
	var logs []logfile.Log
	for _, file := range files {
		if entry := c.Entries[hashPath(file.Path)]; entry != nil {
			logs = append(logs, entry.logsOf(file, named)...)
		}
	}
	for _, group := range extract.Families(logs) {
		f := &family{logs: group}
		stamp := ""
		for _, log := range group {
			entry := c.Entries[hashPath(log.Path)].Logs[log.Part]
			stamp += entry.Stamp
			if log.Part == "" {
				stamp += fmt.Sprint(log.Size, log.Modified.UnixNano())
			}
			f.sessions = slices.AppendSeq(f.sessions, maps.Keys(entry.Sessions))
			if log.Modified.After(f.modified) {
				f.modified = log.Modified
			}
		}
		slices.Sort(f.sessions)
		f.sessions = slices.Compact(f.sessions)
		if len(f.sessions) > 0 {
			f.key = hashPath(f.sessions[0])
			f.stamp = hashPath(stamp)
			families = append(families, f)
		}
	}
	return families
}

// pending returns the records of a family's sessions if it may hold something
// that this use of the model is to read to a depth.
func (q *queue) pending(f *family, use ModelUse, depth insight.Depth, records map[string]*format.Session) (due []*format.Session) {
	state := q.Families[f.key]
	settled := state.Stamp == f.stamp && (state.Read >= use || depth == insight.Skimmed && state.Skimmed >= use)
	for _, name := range f.sessions {
		record := records[name]
		if record == nil {
			continue
		}
		// A record that the model has not touched was made anew, as after a reset of the ref.
		madeAnew := use == Backlog && len(record.ModelRead) == 0
		if !settled || madeAnew {
			due = append(due, record)
		}
	}
	return due
}

// read reads a family's sessions again.
func (f *family) read(project *extract.Project) (sessions []*transcript.Session, errs []error) {
	sessions, errs = extract.Read(f.logs)
	for _, s := range sessions {
		project.Locate(s)
	}
	return slices.DeleteFunc(sessions, func(s *transcript.Session) bool { return !slices.Contains(f.sessions, s.Name()) }), errs
}

const turnedOnFile, turnedOnVersion = "model-since", 1

// turnedOn returns the time from which hooks may send sessions to where the
// settings now lead. git does not date a setting, so on first sight of one this
// is when any of its files last changed, which cannot be earlier.
func turnedOn(ctx context.Context, repo *git.Repo, config model.Config, save bool) time.Time {
	type state struct {
		Destination pathHash
		Since       time.Time
	}
	dir := local.Of(repo)
	destination := hashPath(config.Provider + "\n" + config.URL + "\n" + config.Command)
	if known, _ := local.Load[state](dir, turnedOnFile, turnedOnVersion); known.Destination == destination {
		return known.Since
	}
	since := settingsChanged(ctx, repo).Truncate(time.Second)
	if save {
		_ = dir.Save(turnedOnFile, turnedOnVersion, state{destination, since}) // else it is worked out again, and is no earlier
	}
	return since
}

func forgetTurnedOn(dir local.Dir) { _ = os.Remove(dir.Path(turnedOnFile)) } // there is usually none

func settingsChanged(ctx context.Context, repo *git.Repo) (latest time.Time) {
	now := time.Now()
	out, _ := repo.Run(ctx, "config", "--list", "--show-origin", "--name-only", "-z") // without it, the answer is now
	for fields := git.SplitNUL(out); len(fields) >= 2; fields = fields[2:] {
		path, inFile := strings.CutPrefix(fields[0], "file:")
		if !filepath.IsAbs(path) {
			path = filepath.Join(repo.Top, path)
		}
		info, err := os.Stat(path)
		dated := inFile && err == nil
		if !dated && strings.HasPrefix(fields[1], "knowledge.model.") {
			return now
		}
		if dated && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	if latest.IsZero() || latest.After(now) {
		return now
	}
	return latest
}
