// Package mine turns a repository's sessions into findings and writes both to
// its store. [Run] does that once, by rules and then by any model; [Add] takes
// a person's word, and [Remember] an agent's.
// Everything is redacted before it is written, caches included.
package mine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/mine/internal/insight"
	"github.com/git-knowledge/git-knowledge/mine/internal/vouch"
)

// Options configure a run.
type Options struct {
	// Paths are logs, or folders of logs, that belong to this repository
	// wherever they were recorded. Without any, its logs are discovered.
	Paths []string
	// FromRef names a branch on which Entire keeps transcripts, to be mined like Paths.
	FromRef string
	// Progress, if set, is called as logs are read, by one goroutine at a time.
	Progress func(done, total int)

	// Model says what is sent to the model, if the repository's settings name one.
	Model ModelUse
	// Campaign, if set, is what the model reads, in place of each session alone.
	Campaign *CampaignOptions
	// Announce, if set, is told what is about to be sent to the model.
	Announce func(string)
}

func (o Options) named() bool { return len(o.Paths) > 0 || o.FromRef != "" }

// Report says what a run did.
type Report struct {
	Sessions   int `json:"sessions"`      // records written: new sessions, and ones that grew
	New        int `json:"new"`           // findings written
	Reinforced int `json:"reinforced"`    // known findings that gained a source
	Suppressed int `json:"suppressed"`    // claims seen again but rejected earlier
	Skipped    int `json:"skipped"`       // files not mined: unchanged, empty, unknown or unreadable
	Damaged    int `json:"damaged_lines"` // lines that could not be read
	Archived   int `json:"archived"`      // conversations that the archive lacked
	Removed    int `json:"removed"`       // conversations deleted, as their sessions were rejected
	Notes      int `json:"notes"`         // new ones from agents' memory, which wait for review

	Notice   string   `json:"notice"`   // what was learned; empty if no commit was made
	Warnings []string `json:"warnings"` // one for each file with a problem

	Model *ModelReport `json:"model,omitempty"` // nil if none was to be used
}

// Run mines the logs that changed since the last run by rules, in at most one
// commit. A model's findings follow in a commit for each session or campaign.
// It waits for any other run in the repository to end. A file that cannot be
// read is a warning, unless Paths were given and none of them could be.
// Cancelling ctx ends a model's call; what the model had read is still written.
func Run(ctx context.Context, store *gitstore.Store, opts Options) (*Report, error) {
	if err := opts.Campaign.check(store); err != nil {
		return nil, err
	}
	r := newRun(store, opts)
	if err := r.byRules(ctx); err != nil {
		return &r.report, err
	}
	return &r.report, r.byModel(ctx)
}

func newRun(store *gitstore.Store, opts Options) *run {
	return &run{store: store, dir: local.Of(store.Repo()), opts: opts, report: Report{Warnings: []string{}}}
}

const rulesLock = "mine"

// byRules holds the lock only for its own part, so a slow model keeps no later run's rules waiting.
func (r *run) byRules(ctx context.Context) error {
	unlock, err := r.dir.Lock(ctx, rulesLock)
	if err != nil {
		return err
	}
	defer unlock()
	err = r.gather(ctx)
	if err == nil {
		r.keeper.removeRejected()
		err = r.writeWithNotes(ctx)
	}
	if err == nil {
		err = r.settleClaims(ctx)
	}
	if err == nil {
		r.recordHabits()
	}
	// Git's answers may have been cut short, so the run leaves no account of the logs or of itself.
	if errors.Is(ctx.Err(), context.Canceled) {
		return hint.With(fmt.Errorf("interrupted: %w", ctx.Err()), "run it again to go on")
	}
	if err == nil { // only now may the logs count as mined
		err = r.logs.save(r.dir, !r.opts.named())
	}
	if err == nil {
		r.keeper.fillFromSlices(ctx)
	}
	r.keeper.account(&r.report)
	saveLastRun(r.dir, &r.report, err)
	return err
}

type run struct {
	store  *gitstore.Store
	dir    local.Dir
	opts   Options
	dry    bool            // nothing is to be stored
	again  map[string]bool // sessions that are to be read although they are stored
	since  time.Time       // if set, the logs written since then are read, and no others
	notes  []vouch.Note    // what agents remembered, to be held against each session
	slices bool
	logs   *logCache
	keeper keeper
	mined  []*mined
	report Report

	project  *extract.Project
	listed   []logfile.File
	trailers map[string][]string // by the path of a checkpoint's log, the commits that name it

	unreadable int // logs that were identified, and then could not be read
}

// mined is what remains of a session once it has been read.
type mined struct {
	gleaning
	turns    []archive.Turn // those that were read, until they are archived
	verdicts []verdict
	family   []string  // the sessions that share its history, itself included
	modified time.Time // of its log
	kept     bool      // the archive has all that it should of it
}

// gather reads the logs that are due, and writes nothing.
func (r *run) gather(ctx context.Context) (err error) {
	r.slices, err = r.store.SharesExcerpts()
	if err != nil {
		return err
	}
	catalog, err := r.store.Catalog(ctx)
	if err != nil {
		return err
	}
	if err := r.keeper.open(r.store.Repo(), catalog); err != nil {
		return err
	}
	r.keeper.on = r.keeper.on && !r.dry
	project := extract.ProjectOf(ctx, r.store.Repo())
	r.logs = loadLogs(r.store.Repo(), r.slices)
	if !hasWaiting(r.store.Repo()) {
		r.logs.mineAgain()
	}
	if r.logs.Noted && !notebook.Exists(r.store.Repo()) {
		r.logs.mineAgain()
	}
	r.logs.keepAgain(&r.keeper)
	files, err := r.files(ctx, project)
	if err != nil {
		return err
	}
	if !r.since.IsZero() {
		files = slices.DeleteFunc(files, func(file logfile.File) bool { return file.Modified.Before(r.since) })
		r.logs.mineAgain()
	}
	r.notes = openNotes(r.store.Repo(), catalog)
	r.project = project
	r.listed = files
	families, usable := r.plan(ctx, project, files, catalog)
	if err := r.read(ctx, project, families); err != nil {
		return err
	}
	if r.opts.named() && usable == r.unreadable {
		return hint.With(errors.New("nothing to mine in the given paths"),
			"name an agent's log, or a folder of them; `git knowledge status` says where they are kept")
	}
	return nil
}

func (r *run) read(ctx context.Context, project *extract.Project, families [][]logfile.Log) error {
	results := make([][]*mined, len(families))
	followers := make([]*follower, len(families))
	follow := func(n int) extract.Follower {
		followers[n] = &follower{run: r}
		return followers[n]
	}
	roots := r.logs.roots()
	var mu sync.Mutex
	done := 0
	err := r.readOwn(ctx, project, families, follow, func(n int, sessions []*transcript.Session, errs []error) {
		sessions = slices.DeleteFunc(sessions, insight.OwnCall)
		results[n] = r.mineFamily(families[n], sessions, followers[n], roots)
		followers[n] = nil
		mu.Lock()
		defer mu.Unlock()
		r.finished(families[n], results[n], errs)
		for _, s := range sessions {
			r.report.Damaged += s.Damaged
			if s.Damaged > 0 {
				r.report.Warnings = append(r.report.Warnings, s.Warning().Error())
			}
		}
		done++
		if r.opts.Progress != nil {
			r.opts.Progress(done, len(families))
		}
	})
	for _, family := range results {
		r.mined = append(r.mined, family...)
	}
	return err
}

// mineFamily mines a family's sessions, unless its follower has, and archives them.
// The follower may be nil, and roots is as from [logCache.roots].
func (r *run) mineFamily(logs []logfile.Log, sessions []*transcript.Session, f *follower, roots map[string]string) (family []*mined) {
	if len(sessions) > 0 && f.reachedEnd() {
		family = append(family, f.last)
	} else {
		for i, turns := range transcript.Conversations(sessions) { // all at once, for the secrets that they give away
			family = append(family, r.mineSession(sessions[i], turns, gleaning{}))
		}
	}
	var names []string
	for _, s := range sessions {
		names = append(names, s.Name())
	}
	for _, m := range family {
		m.family, m.modified = names, logs[0].Modified
		// A fork mined without its origin still counts as the same source.
		for _, link := range logs[0].Links {
			if root := roots[link]; root != "" && root != m.Record.Name {
				m.Record.Root = root
			}
		}
		m.kept = r.keeper.keep(m)
		m.turns = nil
	}
	if len(family) == 1 {
		f.leaveBookmark(family[0].kept && !r.keeper.rejected(names[0]))
	}
	return family
}
