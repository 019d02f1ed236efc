package mine

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
	"github.com/git-knowledge/git-knowledge/mine/internal/insight"
)

// A harvest is what one pass has to write.
type harvest struct {
	subject   string // what was read, for the commit message
	sightings []*insight.Sighting
	readings  []*insight.Reading // unless it is of a campaign
}

// A modelWriter makes one attempt at the commit for a harvest.
type modelWriter struct {
	writer
	kept []*format.Finding // new and known
}

// commit writes a harvest, even if the run has been interrupted.
func (m *modelRun) commit(ctx context.Context, h *harvest) (*modelWriter, error) {
	w := new(modelWriter)
	if m.dry != nil {
		return w, nil
	}
	ctx = context.WithoutCancel(ctx)
	err := m.store.Update(ctx, func(change *gitstore.Change) error {
		w = &modelWriter{writer: writer{Change: change, records: map[string]*format.Session{}, suppressed: map[format.ID]bool{},
			gate: gate.New(ctx, m.store.Repo(), change.Catalog)}}
		err := w.apply(h)
		w.Message = m.message(h.subject, "", w.findings, w.reinforced)
		return err
	})
	if err != nil {
		return new(modelWriter), err
	}
	m.report.New += len(w.findings)
	m.report.Reinforced += w.reinforced
	m.report.Suppressed += len(w.suppressed)
	notice, err := m.forgetWithdrawn(ctx, &w.writer)
	if notice != "" {
		m.notices = append(m.notices, notice)
	}
	return w, err
}

// record returns the record to edit, or nil if the session has been forgotten meanwhile.
func (w *modelWriter) record(name string) (*format.Session, error) {
	if record := w.records[name]; record != nil {
		return record, nil
	}
	record, err := w.Session(name)
	if record != nil {
		w.records[name] = record
	}
	return record, err
}

func observe(record *format.Session, o format.Observation) {
	i := slices.IndexFunc(record.Observed, func(known format.Observation) bool { return known.ID == o.ID && known.By == o.By })
	if i < 0 {
		record.Observed = append(record.Observed, o)
	} else if record.Observed[i].Failed != o.Failed {
		record.Observed[i] = o
	}
}

func (w *modelWriter) apply(h *harvest) error {
	var withdrawn []format.Observation
	for _, r := range h.readings {
		record, err := w.record(r.Name())
		if err != nil {
			return err
		}
		if record == nil {
			continue
		}
		record.ModelRead = r.Read.Spans(r.Session)
		for _, o := range r.Withdrawn {
			observe(record, o)
		}
		withdrawn = append(withdrawn, r.Withdrawn...)
	}
	for _, s := range h.sightings {
		if err := w.sight(s); err != nil {
			return err
		}
	}
	stored := w.Sessions()
	edited := slices.Clone(stored)
	for i, s := range edited {
		if record := w.records[s.Name]; record != nil {
			edited[i] = record
		}
	}
	before, after := tally.New(stored), tally.New(edited)
	for _, f := range w.kept {
		if w.Has(f.ID) && after.Support(f.ID) > before.Support(f.ID) {
			w.reinforced++
		}
	}
	for _, o := range withdrawn {
		w.noteWithdrawn(o.ID, after)
	}
	for _, name := range slices.Sorted(maps.Keys(w.records)) {
		if _, err := w.putRecord(w.records[name]); err != nil {
			return err
		}
	}
	return nil
}

// sight notes a sighting in the records of its sessions, and writes its finding if that is new.
func (w *modelWriter) sight(s *insight.Sighting) (err error) {
	f := s.Finding
	if !w.Has(f.ID) && !w.Rejected(f.ID) {
		f.ID, err = w.Identify(f.Content)
		if err != nil {
			return err
		}
	}
	f.Evidence = nil
	for _, e := range s.Evidence {
		record, err := w.record(e.Session)
		if err != nil {
			return err
		}
		if record == nil {
			continue
		}
		observe(record, format.Observation{ID: f.ID, At: e.At, By: format.ByModel})
		f.Evidence = append(f.Evidence, e)
	}
	if w.Rejected(f.ID) {
		w.suppressed[f.ID] = true
		return nil
	}
	if len(f.Evidence) == 0 || slices.ContainsFunc(w.kept, func(other *format.Finding) bool { return other.ID == f.ID }) {
		return nil
	}
	w.kept = append(w.kept, &f)
	if w.Has(f.ID) {
		return nil
	}
	const mostQuoted = 3
	stored := f
	stored.Evidence = f.Evidence[:min(len(f.Evidence), mostQuoted)]
	err = w.AddFinding(&stored)
	if errors.Is(err, gitstore.ErrUnfit) { // the others were paid for too
		return nil
	}
	if err != nil {
		return err
	}
	w.findings = append(w.findings, &stored)
	return w.inherit(&stored)
}

// inherit gives a finding the sources of the rule's finding that it puts in better words.
func (w *modelWriter) inherit(f *format.Finding) error {
	for _, id := range f.Supersedes {
		if old, err := w.Finding(id); err != nil || !old.Miner.IsRule() {
			continue
		}
		for _, s := range w.Sessions() {
			i := slices.IndexFunc(s.Observed, func(o format.Observation) bool { return o.ID == id && !o.Failed })
			if i < 0 {
				continue
			}
			record, err := w.record(s.Name)
			if err != nil {
				return err
			}
			if record != nil {
				observe(record, format.Observation{ID: f.ID, At: s.Observed[i].At, By: format.ByModel})
			}
		}
	}
	return nil
}
