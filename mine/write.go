package mine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
	"github.com/git-knowledge/git-knowledge/mine/internal/rules"
)

// write commits the sessions that were read and the findings they justify.
func (r *run) write(ctx context.Context) error {
	r.expand(ctx)
	links := r.links(ctx)
	tip, err := r.store.Tip()
	if err != nil {
		return err
	}
	if len(r.mined)+len(links) == 0 && tip == r.logs.Tip {
		return nil
	}
	earlier, _ := loadWaiting(r.store.Repo()) // without them, every log has been read again
	var w *writer
	err = r.store.Update(ctx, func(change *gitstore.Change) error {
		w = &writer{Change: change, links: maps.Clone(links), fresh: map[string]*format.Session{},
			suppressed: map[format.ID]bool{}, gate: gate.New(ctx, r.store.Repo(), change.Catalog)}
		return w.apply(r.mined, slices.Clone(earlier))
	})
	if err != nil {
		return err
	}
	r.report.Sessions = w.written
	r.report.New = len(w.findings)
	r.report.Reinforced = w.reinforced
	r.report.Suppressed = len(w.suppressed)
	r.report.Warnings = append(r.report.Warnings, w.unfit...)
	if !w.Empty() {
		r.report.Notice = w.Message
	}
	forgot, err := r.forgetWithdrawn(ctx, w)
	if err != nil {
		return err
	}
	r.report.Notice = strings.TrimSpace(r.report.Notice + "\n\n" + forgot)
	// Not the tip as it is now, which may hold a teammate's records already.
	r.logs.Tip = w.Tip
	r.logs.changed = true
	r.keeper.fail(saveWaiting(r.store.Repo(), w.waiting))
	return nil
}

// A writer makes one attempt at the commit, and is thrown away if the ref moves.
type writer struct {
	*gitstore.Change
	gate    *gate.Gate
	links   map[string][]string
	records map[string]*format.Session // as they will be
	fresh   map[string]*format.Session // of those, the ones read in this run

	written, linked, reinforced int
	suppressed                  map[format.ID]bool
	findings                    []*format.Finding
	baseless                    []string // the ids of findings that were withdrawn by their only source
	waiting                     []rules.Candidate
	unfit                       []string // why each record was left out that could not be stored
}

func (w *writer) apply(sessions []*mined, earlier []rules.Candidate) error {
	stored := w.Sessions()
	w.records = make(map[string]*format.Session, len(stored)+len(sessions))
	for _, s := range stored {
		w.records[s.Name] = s
	}
	var candidates [][]rules.Candidate
	for _, m := range sessions {
		candidates = append(candidates, m.Candidates)
	}
	if err := rules.Unite(candidates, earlier, w.records, w.gate); err != nil {
		return err
	}
	var sightings []rules.Candidate
	reread := map[string]bool{}
	for _, m := range sessions {
		fresh, err := w.putSession(m)
		if err != nil {
			return err
		}
		sightings = append(sightings, fresh...)
		reread[m.Record.Name] = fresh != nil
	}
	if err := w.putLinks(); err != nil {
		return err
	}
	for _, c := range earlier {
		session := c.Evidence[0].Session
		if !reread[session] && w.records[session] != nil {
			sightings = append(sightings, c)
		}
	}
	before, after := w.tallies(stored, sightings)
	for _, id := range w.observed() {
		if after.Support(id) > before.Support(id) {
			w.reinforced++
		}
	}
	for _, c := range sightings {
		if c.Failed && c.Key == "" {
			w.noteWithdrawn(c.ID, after)
		}
	}
	findings, err := rules.Weigh(sightings, after, w.Catalog, w.gate)
	if err != nil {
		return err
	}
	if err := w.putOutcomes(sessions, findings); err != nil {
		return err
	}
	if len(findings) > 0 { // what was over before it was ever mined is no news
		_, after = w.tallies(stored, sightings)
		findings = slices.DeleteFunc(findings, after.Retired)
	}
	for _, f := range findings {
		switch err := w.AddFinding(f); {
		case errors.Is(err, gitstore.ErrUnfit):
			w.unfit = append(w.unfit, err.Error())
		case err != nil:
			return err
		default:
			w.findings = append(w.findings, f)
		}
	}
	w.keepWaiting(sightings)
	w.Message = w.notice()
	if w.Empty() { // names alone are worth no commit
		return nil
	}
	return w.NameWhatWasPushed()
}

// observed returns the present findings that the records written have seen.
func (w *writer) observed() (ids []format.ID) {
	for _, s := range w.fresh {
		for _, o := range s.Observed {
			if w.Has(o.ID) {
				ids = append(ids, o.ID)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// tallies counts the claims that this run bears on, without and with its records.
func (w *writer) tallies(stored []*format.Session, sightings []rules.Candidate) (before, after *tally.Tally) {
	ids := w.observed()
	before = tally.Of(stored, ids...)
	for _, c := range sightings {
		ids = append(ids, c.ID)
	}
	all := slices.DeleteFunc(slices.Clone(stored), func(s *format.Session) bool { return w.fresh[s.Name] != nil })
	all = slices.AppendSeq(all, maps.Values(w.fresh))
	slices.SortStableFunc(all, format.CompareSessions)
	return before, tally.Of(all, ids...)
}

// putSession writes a session's record and returns its sightings, or nil if the
// session was rejected or the stored record reaches further.
func (w *writer) putSession(m *mined) ([]rules.Candidate, error) {
	record := *m.Record
	old, err := w.Session(record.Name)
	if err != nil {
		return nil, err
	}
	// A log without times is dated by its file, as that was when it was first mined.
	if record.Started.IsZero() && old != nil {
		record.Started, record.Ended = old.Started, old.Ended
	} else if record.Started.IsZero() && !m.modified.IsZero() {
		record.Started = m.modified.UTC().Truncate(time.Second)
		record.Ended = record.Started
	}
	outdated := old != nil && old.Ended.After(record.Ended)
	if outdated || w.Rejected(format.SessionID(record.Name)) {
		return nil, nil
	}
	record.Root = w.rootOf(m)
	if old != nil {
		record.Root = old.Root
		record.ModelRead = old.ModelRead
		record.Commits = slices.Concat(record.Commits, old.Commits)
	}
	record.Commits = uniteCommits(record.Commits, w.links[record.Name])
	delete(w.links, record.Name)
	sightings := append([]rules.Candidate{}, m.Candidates...)
	for _, c := range sightings {
		if w.Rejected(c.ID) && !c.Failed {
			w.suppressed[c.ID] = true
		}
	}
	record.Observed = rules.Observations(sightings)
	if old != nil {
		keepOutcomes(&record, old)
		for _, o := range old.Observed {
			if o.By != "" {
				record.Observed = append(record.Observed, o)
			}
		}
	}
	changed, err := w.putRecord(&record)
	if errors.Is(err, gitstore.ErrUnfit) {
		w.unfit = append(w.unfit, err.Error())
		return nil, nil
	}
	if changed {
		w.written++
	}
	w.records[record.Name] = &record
	w.fresh[record.Name] = &record
	return sightings, err
}

// rootOf returns the root for a new record. If one of its family is stored,
// that decides, as a fork may have been mined before its origin.
func (w *writer) rootOf(m *mined) string {
	root := m.Record.Root
	for _, name := range append([]string{root}, m.family...) {
		if stored := w.records[name]; stored != nil {
			root = stored.Source()
			break
		}
	}
	if root == m.Record.Name {
		return ""
	}
	return root
}

// putRecord drops a record's last slices until it fits. Escaping can make its
// text several times longer, and one such session must not fail every run.
func (w *writer) putRecord(record *format.Session) (changed bool, err error) {
	for {
		changed, err = w.PutSession(record)
		if !errors.Is(err, format.ErrTooLarge) || len(record.Slices) == 0 {
			return changed, err
		}
		record.Slices = record.Slices[:len(record.Slices)*3/4]
	}
}

// putLinks adds new commits to the records of sessions that were not read.
func (w *writer) putLinks() error {
	for name, ids := range w.links {
		if known := w.records[name]; known == nil || slices.Equal(uniteCommits(known.Commits, ids), known.Commits) {
			continue
		}
		record, err := w.Session(name)
		if err != nil {
			return err
		}
		record.Commits = uniteCommits(record.Commits, ids)
		if _, err := w.putRecord(record); err != nil {
			return err
		}
		w.linked++
	}
	return nil
}

// notice says what was learned. It is also the commit message.
func (w *writer) notice() string {
	var b strings.Builder
	switch sessions := text.Count(w.written, "session"); {
	case len(w.findings) > 0 && w.written == 0:
		fmt.Fprintf(&b, "Learned %s from earlier sessions\n", text.Count(len(w.findings), "finding"))
	case len(w.findings) > 0:
		fmt.Fprintf(&b, "Learned %s from %s\n", text.Count(len(w.findings), "finding"), sessions)
	case w.written > 0:
		fmt.Fprintf(&b, "Recorded %s, no new findings\n", sessions)
	default:
		fmt.Fprintf(&b, "Linked %s to new commits\n", text.Count(w.linked, "session"))
	}
	return strings.TrimSpace(b.String() + listing(w.findings, w.reinforced))
}

// listing is the body of a notice. Each of its lines starts with a newline.
func listing(findings []*format.Finding, reinforced int) string {
	const mostListed = 8
	var b strings.Builder
	for _, f := range findings[:min(len(findings), mostListed)] {
		b.WriteString(quoteLine(f))
	}
	if more := len(findings) - mostListed; more > 0 {
		fmt.Fprintf(&b, "\n  and %d more", more)
	}
	if reinforced > 0 {
		fmt.Fprintf(&b, "\n  %s seen again", text.Count(reinforced, "known finding"))
	}
	return b.String()
}
