package mine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/harm"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// ErrStated means that the repository's instructions already say what an agent would have remembered.
var ErrStated = errors.New("the repository's instructions already say this, so it was not stored")

// Remember is [Add] for an agent's word. That is stored as an unverified note, or
// a withheld one if it does harm, and looked up in the logs of the sessions under
// way. Later runs look again. quote, which may be empty, is the agent's evidence.
func Remember(ctx context.Context, store *gitstore.Store, f format.Finding, quote string) (id format.ID, added bool, err error) {
	f.Key, f.ID, f.Evidence = "", "", nil
	f.Miner, f.Confidence = format.AgentMiner, min(f.Confidence, format.AgentSaid)
	f.Date = format.DateOf(time.Now())
	f.Tags = withoutDoubt(f.Tags)
	f, err = cleaned(f)
	if err != nil {
		return "", false, err
	}
	open := false // to evidence
	err = store.Update(ctx, func(change *gitstore.Change) (err error) {
		id, added, err = admit(change, gate.New(ctx, store.Repo(), change.Catalog), f)
		open = added
		if err == nil && !added {
			known, unreadable := change.Finding(id)
			open = unreadable == nil && known.AwaitsPerson() && len(known.Evidence) == 0
		}
		return err
	})
	if err != nil || !open {
		return id, false, err
	}
	if archive.Skipping() { // its session is to be kept out, and so is not quoted
		return id, added, nil
	}
	if err := addClaim(ctx, store.Repo(), claim{ID: id, Quote: redact.String(quote), Made: time.Now()}); err != nil {
		return id, added, err
	}
	r := newRun(store, Options{})
	r.dry, r.since = true, time.Now().Add(-underWay)
	if r.gather(ctx) != nil { // the note stands, and the next run names the fault
		return id, added, nil
	}
	return id, added, r.settleClaims(ctx)
}

// admit adds an agent's note to a change, unless a finding says the same.
func admit(change *gitstore.Change, g *gate.Gate, f format.Finding) (id format.ID, added bool, err error) {
	f.ID, err = g.Identify(f.Content)
	switch {
	case err != nil || change.Has(f.ID):
		return f.ID, false, err
	case change.Rejected(f.ID):
		return f.ID, false, hint.With(fmt.Errorf("%w, as %.8s", ErrRejected, f.ID), "only a person can bring it back, with `git knowledge add --restore`")
	case f.Trigger == "" && g.Check(&f) == gate.Said: // an error shows that the instructions were not enough
		return f.ID, false, hint.With(ErrStated, "remember only what they leave out")
	}
	if _, err := g.Admit(&f); err != nil {
		return f.ID, false, err
	}
	// An agent's word replaces nothing: a person decides between the two.
	f.Contradicts, f.Supersedes = slices.Concat(f.Contradicts, f.Supersedes), nil
	if harm.OfFix(f.Fix, f.Trigger) != "" || gate.AdvisesHarm(f.Content) {
		withhold(&f, gate.Harmful)
	}
	change.Message = "Added a finding\n" + quoteLine(&f)
	return f.ID, true, change.AddFinding(&f)
}

// withhold keeps a note from agents, and from counting against other findings, until a person keeps it.
func withhold(f *format.Finding, doubt gate.Doubt) {
	f.Confidence, f.Evidence, f.Contradicts = min(f.Confidence, format.AgentDoubted), nil, nil
	f.Tags = append(withoutDoubt(f.Tags), format.DoubtTag+string(doubt))
}

func withoutDoubt(tags []string) []string {
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return strings.HasPrefix(tag, format.DoubtTag) })
}

// Keep records that a person stands by some findings, unless their words have changed since they were shown.
func Keep(ctx context.Context, store *gitstore.Store, shown []*format.Finding) error {
	if len(shown) == 0 {
		return nil
	}
	return store.Update(ctx, func(change *gitstore.Change) error {
		change.Message = "Kept findings in review"
		var kept []*format.Finding
		for _, seen := range shown {
			f, gone := change.Finding(seen.ID)
			switch {
			case gone != nil || !f.Edited && !f.SameWords(seen):
			case f.Miner == format.AgentMiner && (f.AwaitsPerson() || f.Doubt() != ""): // what spoke against it no longer counts
				f.Confidence, f.Tags = format.AgentKept, withoutDoubt(f.Tags)
				if err := change.Revise(f); err != nil {
					return err
				}
			default:
				kept = append(kept, f)
			}
		}
		return change.Keep(kept)
	})
}
