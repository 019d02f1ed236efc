package mine

import (
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/mine/internal/rules"
)

// putOutcomes lets the sessions just read speak against the findings about
// failures: one whose cure they ran in vain, and one whose command keeps passing.
func (w *writer) putOutcomes(sessions []*mined, fresh []*format.Finding) error {
	if len(w.fresh) == 0 {
		return nil
	}
	findings, err := w.failureFindings(fresh)
	if err != nil || len(findings) == 0 {
		return err
	}
	lastMet := map[format.ID]time.Time{}
	for _, record := range w.records {
		for _, o := range record.Observed {
			if !o.Failed && record.Ended.After(lastMet[o.ID]) {
				lastMet[o.ID] = record.Ended
			}
		}
	}
	for _, m := range sessions {
		record := w.fresh[m.Record.Name]
		if record == nil || !speakAgainst(record, m.Outcomes, findings, lastMet) {
			continue
		}
		if _, err := w.putRecord(record); err != nil {
			return err
		}
	}
	return nil
}

func speakAgainst(record *format.Session, outcomes rules.Outcomes, findings []*format.Finding, lastMet map[format.ID]time.Time) (spoke bool) {
	for _, f := range findings {
		met := slices.IndexFunc(record.Observed, func(o format.Observation) bool { return o.ID == f.ID })
		quiet := met < 0 && record.Started.After(lastMet[f.ID].Add(rules.Grace(f)))
		passes := quiet && slices.ContainsFunc(outcomes.Disproves(f), func(id format.ID) bool { return !lastMet[id].IsZero() })
		switch refutes := outcomes.Refutes(f); {
		case refutes && met >= 0:
			record.Observed[met].Failed = true
		case refutes || passes:
			record.Observed = append(record.Observed, format.Observation{ID: f.ID, Failed: true})
		default:
			continue
		}
		spoke = true
	}
	return spoke
}

// failureFindings returns those that are stored, and those among the fresh ones.
func (w *writer) failureFindings(fresh []*format.Finding) ([]*format.Finding, error) {
	findings := slices.DeleteFunc(slices.Clone(fresh), func(f *format.Finding) bool { return !rules.AboutFailure(f.Key) })
	for _, id := range w.Findings() {
		if !rules.AboutFailure(w.Key(id)) {
			continue
		}
		f, err := w.Finding(id)
		if err != nil {
			return nil, err
		}
		findings = append(findings, f)
	}
	return findings, nil
}

// keepOutcomes gives a record what its session was found to speak against, unless the session has gone on since.
func keepOutcomes(record, old *format.Session) {
	if !record.Ended.Equal(old.Ended) {
		return
	}
	for _, was := range old.Observed {
		at := slices.IndexFunc(record.Observed, func(o format.Observation) bool { return o.ID == was.ID })
		switch {
		case !was.Failed || was.By != "":
		case at >= 0:
			record.Observed[at].Failed = true
		default:
			record.Observed = append(record.Observed, was)
		}
	}
}
