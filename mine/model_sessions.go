package mine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/insight"
)

// A job is a family with something that the model has yet to read.
type job struct {
	*family
	due     []*format.Session
	strikes int
}

// jobs returns what is to be read to a depth, latest first.
func (m *modelRun) jobs(families []*family, depth insight.Depth) (jobs []job) {
	for _, f := range families {
		j := job{f, m.queue.pending(f, m.opts.Model, depth, m.records), m.queue.Families[f.key].Strikes}
		forHooks := !f.modified.Before(m.since) && j.strikes < mostStrikes
		if len(j.due) > 0 && (m.opts.Model == Backlog || forHooks) {
			jobs = append(jobs, j)
		}
	}
	// One that the model could not answer for must not hold up the rest.
	slices.SortStableFunc(jobs, func(a, b job) int { return cmp.Or(a.strikes-b.strikes, b.due[0].Ended.Compare(a.due[0].Ended)) })
	return jobs
}

// moments has the model read the moments of all that is due, several sessions in a call.
func (m *modelRun) moments(ctx context.Context, families []*family) error {
	jobs := m.jobs(families, insight.Skimmed)
	backlog := 0
	for _, j := range jobs {
		for _, record := range j.due {
			m.Pending++
			if m.inBacklog(record) {
				backlog++
			}
		}
	}
	if backlog > 0 {
		m.announce("Sending %s to %s, %d of them the backlog from before it was turned on.", text.Count(m.Pending, "session"), m.Name, backlog)
	} else if m.Pending > 0 {
		m.announce("Sending what is new in %s to %s.", text.Count(m.Pending, "session"), m.Name)
	}
	return m.work(ctx, jobs, insight.Skimmed)
}

// rest has the model read sessions whole, as far as their share of the budget goes.
func (m *modelRun) rest(ctx context.Context, families []*family) error {
	m.whole = true
	jobs := m.jobs(families, insight.Whole)
	if len(jobs) > 0 && m.affordsWhole() {
		m.announce("Sending whole sessions to %s, the latest first, for up to %d tokens a day.", m.Name, m.config.WholeBudget)
	}
	err := m.work(ctx, jobs, insight.Whole)
	if errors.Is(err, model.ErrBudget) {
		return nil
	}
	return err
}

func (m *modelRun) affordsWhole() bool { return m.queue.wholeOn(m.meter.Day) < m.config.WholeBudget }

func (m *modelRun) spent(tokens int) {
	if m.whole {
		m.queue.Day, m.queue.Whole = m.meter.Day, m.queue.wholeOn(m.meter.Day)+tokens
	}
}

// countSkimmed returns how many sessions wait to be read whole.
func (m *modelRun) countSkimmed(families []*family) (n int) {
	for _, s := range m.members(families) {
		if slices.ContainsFunc(s.ModelRead, func(span format.Span) bool { return span.Moments }) {
			n++
		}
	}
	return n
}

// work reads the jobs to a depth. When the model cannot answer for a group, a typed run tries each alone.
func (m *modelRun) work(ctx context.Context, jobs []job, depth insight.Depth) error {
	total := len(jobs)
	progress := func(done int) {
		if m.opts.Progress != nil && total > 0 {
			m.opts.Progress(done, total)
		}
	}
	defer progress(total)
	for failures := 0; len(jobs) > 0; {
		if depth == insight.Whole && !m.affordsWhole() {
			return nil
		}
		progress(total - len(jobs))
		group := m.nextGroup(jobs, depth)
		err := m.readGroup(ctx, group, depth)
		if model.Particular(err) {
			failures++
			for i := range group {
				group[i].strikes++
				if len(group) == 1 || m.opts.Model == Recent { // else the tries that follow tell whose fault it is
					m.queue.strike(group[i].family)
				}
			}
		}
		switch {
		case err == nil:
			failures = 0
		case m.opts.Model == Recent || !model.Particular(err) || failures >= mostStrikes:
			return err
		case len(group) > 1:
			continue
		default:
			m.fail(err)
		}
		jobs = jobs[len(group):]
	}
	return nil
}

// nextGroup returns the first jobs, as many as go in one call. One that has failed goes alone.
func (m *modelRun) nextGroup(jobs []job, depth insight.Depth) []job {
	n, sessions := 1, len(jobs[0].due)
	for ; depth == insight.Skimmed && n < len(jobs) && jobs[0].strikes+jobs[n].strikes == 0; n++ {
		if sessions += len(jobs[n].due); sessions > m.reader.SessionsInACall() {
			break
		}
	}
	return jobs[:n]
}

// inBacklog reports whether a session is from before the model was turned on, and unread.
func (m *modelRun) inBacklog(record *format.Session) bool {
	return record.Started.Before(m.since) && len(record.ModelRead) == 0
}

var errUnreadable = errors.New("a log could not be read")

// wanted returns a test of whether a use of the model may send an event.
func (m *modelRun) wanted(use ModelUse, record *format.Session) func(*transcript.Event) bool {
	return func(e *transcript.Event) bool {
		return use == Backlog || !cmp.Or(e.Time, record.Started).Before(m.since)
	}
}

// readGroup reads some jobs to a depth, and notes in the queue how far each has got.
func (m *modelRun) readGroup(ctx context.Context, group []job, depth insight.Depth) error {
	if err := m.prime(ctx); err != nil {
		return err
	}
	readings := make([][]*insight.Reading, len(group))
	readable := make([]bool, len(group)) // the rules have warned of one that is not
	for i, j := range group {
		sessions, errs := j.read(m.project)
		readable[i] = len(errs) == 0
		for _, s := range sessions {
			if record := m.records[s.Name()]; record != nil {
				readings[i] = append(readings[i], m.readingOf(s, record))
			}
		}
	}
	due := slices.DeleteFunc(slices.Concat(readings...), func(r *insight.Reading) bool { return !r.Lacks(depth) })
	size := 1
	if depth == insight.Skimmed {
		size = m.reader.SessionsInACall()
	}
	for some := range slices.Chunk(due, size) {
		if err := m.readSessions(ctx, some, depth); err != nil {
			return err
		}
	}
	for i, j := range group {
		if !readable[i] {
			continue
		}
		m.queue.Families[j.key] = familyState{Stamp: j.stamp, Skimmed: m.finished(readings[i], insight.Skimmed), Read: m.finished(readings[i], insight.Whole)}
		if depth == insight.Skimmed {
			m.Pending -= len(j.due)
		}
	}
	return nil
}

func (m *modelRun) readingOf(s *transcript.Session, record *format.Session) *insight.Reading {
	r := &insight.Reading{Session: s, Read: insight.Covered(s, record.ModelRead), Wanted: m.wanted(m.opts.Model, record)}
	for _, o := range record.Observed {
		if o.By == format.ByModel && !o.Failed {
			r.Earlier = append(r.Earlier, o.ID)
		}
	}
	return r
}

// finished returns the widest use that has nothing left to send of some sessions at a depth.
func (m *modelRun) finished(readings []*insight.Reading, depth insight.Depth) ModelUse {
	use := Backlog
	for _, r := range readings {
		if r.Lacks(depth) {
			return NoModel
		}
		if !r.Read.Reaches(depth) {
			use = Recent
		}
	}
	return use
}

// readSessions reads the moments of some sessions or the rest of one, and commits what that gave.
func (m *modelRun) readSessions(ctx context.Context, readings []*insight.Reading, depth insight.Depth) (readErr error) {
	h := new(harvest)
	if depth == insight.Skimmed {
		h.sightings, readErr = m.reader.Moments(ctx, readings, m.history)
	} else {
		h.sightings, readErr = m.reader.Rest(ctx, readings[0])
	}
	for _, r := range readings {
		record := *m.records[r.Name()]
		if slices.Equal(r.Read, insight.Covered(r.Session, record.ModelRead)) {
			continue
		}
		if m.opts.Model == Backlog && m.inBacklog(&record) {
			m.Backlog++
		}
		record.ModelRead = r.Read.Spans(r.Session)
		m.records[r.Name()] = &record
		m.read[r.Name()] = true
		h.readings = append(h.readings, r)
	}
	if len(h.readings)+len(h.sightings) == 0 {
		return readErr
	}
	m.Sessions = len(m.read)
	h.subject = text.Count(max(1, len(h.readings)), "session")
	written, err := m.commit(ctx, h)
	for name, record := range written.records {
		m.records[name] = record
	}
	m.learned = append(m.learned, written.findings...)
	m.again += written.reinforced
	return cmp.Or(err, readErr)
}

// history counts the sessions that saw one of some claims, and those of them that the model has read.
func (m *modelRun) history(claims []format.ID) (met, read int) {
	for _, record := range m.records {
		if slices.ContainsFunc(record.Observed, func(o format.Observation) bool { return !o.Failed && slices.Contains(claims, o.ID) }) {
			met++
			if len(record.ModelRead) > 0 {
				read++
			}
		}
	}
	return met, read
}
