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

// sessions makes the session pass over what is due, latest first.
func (m *modelRun) sessions(ctx context.Context, families []*family) error {
	use := m.opts.Model
	due := map[*family][]*format.Session{}
	families = slices.DeleteFunc(slices.Clone(families), func(f *family) bool {
		forHooks := !f.modified.Before(m.since) && m.queue.Families[f.key].Strikes < mostStrikes
		if use == Backlog || forHooks {
			due[f] = m.queue.pending(f, use, m.records)
		}
		return len(due[f]) == 0
	})
	backlog := 0
	for _, f := range families {
		for _, record := range due[f] {
			m.Pending++
			if m.inBacklog(record) {
				backlog++
			}
		}
	}
	// One that the model could not answer for must not hold up the rest.
	slices.SortStableFunc(families, func(a, b *family) int {
		return cmp.Or(m.queue.Families[a.key].Strikes-m.queue.Families[b.key].Strikes, due[b][0].Ended.Compare(due[a][0].Ended))
	})
	if backlog > 0 {
		m.announce("Sending %s to %s, %d of them the backlog from before it was turned on.", text.Count(m.Pending, "session"), m.Name, backlog)
	} else if m.Pending > 0 {
		m.announce("Sending what is new in %s to %s.", text.Count(m.Pending, "session"), m.Name)
	}
	progress := func(done int) {
		if m.opts.Progress != nil && len(families) > 0 {
			m.opts.Progress(done, len(families))
		}
	}
	defer progress(len(families))
	failures := 0
	for n, f := range families {
		progress(n)
		read, err := m.readFamily(ctx, f)
		state := m.queue.Families[f.key]
		switch {
		case err == nil:
			state = familyState{Stamp: f.stamp, Read: read}
			failures = 0
			m.Pending -= len(due[f])
		case errors.Is(err, errUnreadable):
			continue // the rules have warned of it
		case model.Particular(err):
			state.Strikes++
			failures++
			m.fail(err)
		}
		m.queue.Families[f.key] = state
		tryNext := use != Recent && model.Particular(err) && failures < mostStrikes
		if err != nil && !tryNext {
			return err
		}
	}
	return nil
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

// readFamily returns the widest use that has nothing left to send of the family.
func (m *modelRun) readFamily(ctx context.Context, f *family) (ModelUse, error) {
	if err := m.prime(ctx); err != nil {
		return NoModel, err
	}
	sessions, errs := f.read(m.project)
	finished := Backlog
	for _, s := range sessions {
		if record := m.records[s.Name()]; record != nil {
			read, err := m.readSession(ctx, s, record)
			if err != nil {
				return NoModel, err
			}
			if slices.Contains(read, false) {
				finished = Recent
			}
		}
	}
	if len(errs) > 0 {
		return NoModel, errUnreadable
	}
	return finished, nil
}

func (m *modelRun) readSession(ctx context.Context, s *transcript.Session, record *format.Session) (insight.Coverage, error) {
	var earlier []format.ID
	for _, o := range record.Observed {
		if o.By == format.ByModel && !o.Failed {
			earlier = append(earlier, o.ID)
		}
	}
	before := insight.Covered(s, record.ModelRead)
	account, readErr := m.reader.Session(ctx, s, slices.Clone(before), m.wanted(m.opts.Model, record), earlier)
	if slices.Equal(account.Read, before) && len(account.Sightings) == 0 {
		return before, readErr
	}
	m.Sessions++
	if m.opts.Model == Backlog && m.inBacklog(record) {
		m.Backlog++
	}
	written, err := m.commit(ctx, &harvest{subject: "1 session", sightings: account.Sightings,
		session: s.Name(), read: account.Read.Spans(s), withdrawn: account.Withdrawn})
	m.learned = append(m.learned, written.findings...)
	m.again += written.reinforced
	return account.Read, cmp.Or(err, readErr)
}
