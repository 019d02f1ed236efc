package mine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// LastRun is the outcome of the latest run in a repository.
type LastRun struct {
	Time     time.Time `json:"time"`
	Error    string    `json:"error,omitempty"`
	Hint     string    `json:"hint,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
	// Notice is from the latest run that learned anything.
	Notice string `json:"notice,omitempty"`
}

const lastRunFile, lastRunVersion = "last-run", 1

// Last returns the outcome of the latest run, or nil if there has been none.
func Last(ctx context.Context, store *gitstore.Store) *LastRun {
	last, _ := local.Load[*LastRun](local.Of(store.Repo()), lastRunFile, lastRunVersion)
	if last == nil {
		return nil
	}
	catalog, catalogErr := store.Catalog(ctx)
	last.Notice = listedLine().ReplaceAllStringFunc(last.Notice, func(line string) string {
		if catalogErr != nil {
			return ""
		}
		id, _ := catalog.Resolve(strings.Fields(line)[0])
		f, err := catalog.Finding(id)
		if err != nil {
			return ""
		}
		return quoteLine(f)
	})
	last.Notice = strings.TrimSpace(last.Notice)
	return last
}

// listedLine finds what [quoteLine] wrote. Only the id is stored, as the finding may yet be edited or forgotten.
var listedLine = text.Pattern(`(\n  [0-9a-f]{8}  ).*`)

func saveLastRun(dir local.Dir, report *Report, failure error) {
	last, _ := local.Load[LastRun](dir, lastRunFile, lastRunVersion)
	last = LastRun{Time: time.Now().UTC().Truncate(time.Second), Notice: last.Notice}
	if failure != nil {
		last.Error = redact.String(failure.Error())
		last.Hint = redact.String(hint.Of(failure))
	} else if report.Notice != "" {
		last.Notice = report.Notice
	}
	last.Notice = listedLine().ReplaceAllString(last.Notice, "$1")
	for _, warning := range SumUp(report.Warnings) {
		last.Warnings = append(last.Warnings, redact.String(warning))
	}
	_ = dir.Save(lastRunFile, lastRunVersion, last) // the run's own error matters more
}

// Logs counts the logs in one agent's home.
type Logs struct {
	Agent   string `json:"agent"`
	Home    string `json:"home"`
	Total   int    `json:"total"`   // of every repository
	Ours    int    `json:"ours"`    // of this one
	Pending int    `json:"pending"` // of ours, those changed since they were last mined
	// Unreadable counts the files in which nothing could be read, as happens
	// when an agent changes its format.
	Unreadable int `json:"unreadable"`
	// TooLarge names each file that is over a limit, and that limit.
	TooLarge []string `json:"too_large,omitempty"`
	// PassedOver has the logs near this repository that are not taken as its own.
	PassedOver []PassedOver `json:"passed_over,omitempty"`
}

// PassedOver lists the logs that were left out for one reason.
type PassedOver struct {
	Reason string   `json:"reason"`
	Paths  []string `json:"paths"` // a database is listed for each such session in it
}

// Files returns how many logs, and files that should be logs, there are.
func (l *Logs) Files() int { return l.Total + l.Unreadable + len(l.TooLarge) }

func (l *Logs) passOver(path string, why extract.Reason) {
	if why == extract.Far {
		return
	}
	at := slices.IndexFunc(l.PassedOver, func(p PassedOver) bool { return p.Reason == why.String() })
	if at < 0 {
		at = len(l.PassedOver)
		l.PassedOver = append(l.PassedOver, PassedOver{Reason: why.String()})
	}
	l.PassedOver[at].Paths = append(l.PassedOver[at].Paths, path)
}

func (l *Logs) add(path string, entry *fileEntry) {
	if entry.Refusal != "" {
		l.TooLarge = append(l.TooLarge, path+": "+entry.Refusal)
		return
	}
	if entry.unknownFormat() {
		l.Unreadable++
	}
	for _, log := range entry.Logs {
		l.Total++
		switch {
		case log.foreign():
			l.passOver(path, log.Why)
			continue
		case !log.Ours:
			continue
		case log.Barren:
			l.Unreadable++
		case !log.Mined:
			l.Pending++
		}
		l.Ours++
	}
}

// Survey counts the logs that a run would see. It writes nothing.
func Survey(ctx context.Context, store *gitstore.Store) ([]Logs, error) {
	project := extract.ProjectOf(ctx, store.Repo())
	excerpts, err := store.SharesExcerpts()
	if err != nil {
		return nil, err
	}
	cache := loadLogs(store.Repo(), excerpts)
	files, _ := project.Files(nil) // a run reports the folders that cannot be read
	counts := []Logs{}
	for _, home := range project.AllHomes() {
		counts = append(counts, Logs{Agent: home.Agent, Home: home.Dir})
	}
	for n, found := range cache.discover(ctx, project, files) {
		file, entry := files[n], found.entry
		if found.err != nil {
			continue
		}
		if entry == nil {
			entry = &fileEntry{Agent: found.agent, Logs: map[string]*logEntry{"": {Why: found.why}}}
		}
		agent := cmp.Or(entry.Agent, file.HomeOf)
		i := slices.IndexFunc(counts, func(l Logs) bool {
			return l.Agent == agent && strings.HasPrefix(file.Path, l.Home+string(filepath.Separator))
		})
		if i < 0 {
			i = slices.IndexFunc(counts, func(l Logs) bool { return l.Agent == agent })
		}
		if i < 0 && entry.Agent != "" { // an agent without a home
			i = len(counts)
			counts = append(counts, Logs{Agent: entry.Agent, Home: filepath.Dir(file.Path)})
		}
		if i >= 0 {
			counts[i].add(file.Path, entry)
		}
	}
	return counts, nil
}
