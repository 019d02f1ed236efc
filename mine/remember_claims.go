package mine

import (
	"context"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
	"github.com/git-knowledge/git-knowledge/mine/internal/vouch"
)

// A claim is a note that an agent made in this clone, which its session may yet bear out or take back.
type claim struct {
	ID    format.ID
	Quote string
	Made  time.Time
}

// claimsFile is in the archive's cache, as a quote stays off the ref until it is found.
const claimsFile, claimsVersion = "remembered", 1

// underWay is how long before a note its session's log was last written, at most.
const underWay = time.Hour

func loadClaims(repo *git.Repo) []claim {
	claims, _ := local.Load[[]claim](archive.Of(repo).Cache(), claimsFile, claimsVersion)
	return claims
}

func changeClaims(ctx context.Context, repo *git.Repo, change func([]claim) ([]claim, error)) error {
	unlock, err := local.Of(repo).Lock(ctx, claimsFile)
	if err != nil {
		return err
	}
	defer unlock()
	claims, err := change(loadClaims(repo))
	if err != nil {
		return err
	}
	if err := archive.Of(repo).MakeCache(); err != nil {
		return err
	}
	return archive.Of(repo).Cache().Save(claimsFile, claimsVersion, claims)
}

func addClaim(ctx context.Context, repo *git.Repo, c claim) error {
	const most = 200
	return changeClaims(ctx, repo, func(claims []claim) ([]claim, error) {
		return append(claims[max(0, len(claims)-most+1):], c), nil
	})
}

// dropForgottenClaims removes the quotes of notes that are gone.
func dropForgottenClaims(ctx context.Context, store *gitstore.Store) error {
	if len(loadClaims(store.Repo())) == 0 {
		return nil
	}
	return changeClaims(ctx, store.Repo(), func(claims []claim) ([]claim, error) {
		catalog, err := store.Catalog(ctx)
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(claims, func(c claim) bool { return !catalog.Has(c.ID) }), nil
	})
}

// undecided reports whether a session's verdict can still change a note.
func undecided(f *format.Finding) bool { return f.AwaitsPerson() && f.Confidence >= format.AgentSaid }

// openNotes returns the notes of this clone's agents that are undecided.
func openNotes(repo *git.Repo, catalog *gitstore.Catalog) (notes []vouch.Note) {
	for _, c := range loadClaims(repo) {
		if f, gone := catalog.Finding(c.ID); gone == nil && undecided(f) {
			notes = append(notes, vouch.Note{Finding: f, Quote: c.Quote, Made: c.Made})
		}
	}
	return notes
}

// A verdict is what a session says of the note with an id.
type verdict struct {
	id format.ID
	vouch.Verdict
}

// judge returns a session's verdicts on the notes that were made while it may have been under way.
func judge(t *episode.Timeline, notes []vouch.Note) (verdicts []verdict) {
	for _, note := range notes {
		over := t.Log.Modified.Before(note.Made.Add(-underWay))
		if goesOn := t.Events[len(t.Events)-1].Context; goesOn { // the next stretch judges what was noted in it
			own := t.Own().Events
			over = len(own) == 0 || own[len(own)-1].Time.Before(note.Made)
		}
		if over || t.Start.After(note.Made.Add(underWay)) {
			continue
		}
		if v := vouch.Judge(t, note); v != (vouch.Verdict{}) {
			verdicts = append(verdicts, verdict{note.ID, v})
		}
	}
	return verdicts
}

// settleClaims commits the verdicts of the sessions that were read.
func (r *run) settleClaims(ctx context.Context) error {
	if !slices.ContainsFunc(r.mined, func(m *mined) bool { return len(m.verdicts) > 0 }) {
		return nil
	}
	return r.store.Update(ctx, func(change *gitstore.Change) error {
		change.Message = "Looked up what an agent remembered"
		// A doubt outweighs any evidence.
		best := map[format.ID]vouch.Verdict{}
		for _, m := range r.mined {
			for _, v := range m.verdicts {
				earlier, heard := best[v.id]
				outweighs := !heard || earlier.Doubt == "" && v.Doubt != ""
				if outweighs && !change.Rejected(format.SessionID(m.Record.Name)) {
					best[v.id] = v.Verdict
				}
			}
		}
		w := &modelWriter{writer: writer{Change: change, records: map[string]*format.Session{}}}
		for id, v := range best {
			if err := settle(w, id, v); err != nil {
				return err
			}
		}
		for _, record := range w.records {
			if _, err := w.putRecord(record); err != nil {
				return err
			}
		}
		return nil
	})
}

// settle writes a verdict into its note, and counts the session that the note cites as its source.
func settle(w *modelWriter, id format.ID, v vouch.Verdict) error {
	f, gone := w.Finding(id)
	if gone != nil || !undecided(f) {
		return nil
	}
	if v.Doubt != "" {
		withhold(f, v.Doubt)
		return w.Revise(f)
	}
	if len(f.Evidence) == 0 {
		f.Confidence, f.Evidence = format.AgentVerified, []format.Evidence{*v.Evidence}
		f.Tags = slices.DeleteFunc(f.Tags, func(tag string) bool { return tag == format.InstructionTag }) // it is not the agent's to give
		if v.Typed {
			f.Tags = append(f.Tags, format.InstructionTag)
		}
		if err := w.Revise(f); err != nil {
			return err
		}
	}
	record, err := w.record(f.Evidence[0].Session)
	if record != nil {
		observe(record, format.Observation{ID: id, At: f.Evidence[0].At, By: format.ByAgent})
	}
	return err
}
