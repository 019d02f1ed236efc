package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/promote"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

type reviewCmd struct {
	All bool `help:"Include the findings that you kept in an earlier review, and the shared ones that no person has kept."`
}

// keptFile remembers what was shown of each finding that was kept, as a checksum, so that it comes up again if that changes.
const keptFile, keptVersion = "reviewed", 1

type review struct {
	store  *gitstore.Store
	out    *printer
	kept   map[format.ID]uint32
	queue  []*index.Finding
	offers map[*index.Finding]*promote.Offer // those in the queue that are passages
	done   []decision                        // one for each finding passed
}

type decision struct {
	key           byte
	before, after []byte // the file, for an edit
}

func (c *reviewCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	if err := out.mayShow(store, nil); err != nil { // keeping is for a person
		return err
	}
	r := &review{store: store, out: out}
	r.kept, _ = local.Load[map[format.ID]uint32](local.Of(store.Repo()), keptFile, keptVersion)
	if r.kept == nil {
		r.kept = map[format.ID]uint32{}
	}
	if err := r.gather(ctx, c.All); err != nil {
		return err
	}
	if out.json || len(r.queue) == 0 {
		return out.result(r.awaiting(), func() { out.line("Nothing to review.") })
	}
	keys := newKeyboard(out)
	for len(r.done) < len(r.queue) || out.interactive {
		prompt := "All reviewed. [u]ndo [q]uit"
		if len(r.done) < len(r.queue) {
			if err := r.show(ctx); err != nil {
				return err
			}
			prompt = "[k]eep [e]dit [r]eject [s]kip [u]ndo [q]uit"
		}
		key := keys.choose(prompt)
		if key == 'q' {
			break
		}
		if err := r.decide(ctx, key); err != nil {
			out.fail(err) // the finding comes up again
		}
	}
	counts := map[byte]int{}
	var notes []format.ID
	var kept []*format.Finding
	for i, d := range r.done {
		counts[d.key]++
		switch f := r.queue[i]; {
		case d.key != 'k' && d.key != 'e':
		case f.Memory != "":
			notes = append(notes, f.ID)
		case r.offers[f] == nil:
			kept = append(kept, &f.Finding)
		}
	}
	if err := mine.Keep(ctx, store, kept); err != nil {
		return err
	}
	// Only now, as undoing would leave a note's marker on the ref.
	if err := mine.KeepNotes(ctx, store, notes); err != nil {
		return err
	}
	if err := r.storeOffers(ctx); err != nil {
		return err
	}
	out.line("Kept %d, edited %d, rejected %d; %d left. Share with `git knowledge push` or `git knowledge propose`.",
		counts['k'], counts['e'], counts['r'], len(r.queue)-len(r.done)+counts['s'])
	return nil
}

// gather queues the waiting notes, the unshared findings and those at odds with another, and
// any that agents are not told until a person keeps them: first the notes, then what an agent said, then contradictions, then what a model found.
func (r *review) gather(ctx context.Context, all bool) error {
	unshared, err := r.store.Diff(ctx, "", "")
	if err != nil {
		return err
	}
	keptOnly := errors.Is(index.MayTell(r.store, nil), index.ErrKeptOnly)
	changed := map[format.ID]bool{}
	for _, c := range unshared.Findings {
		changed[c.ID] = true
	}
	ix, _, err := openIndex(ctx, r.store, &filterFlags{}, r.out)
	if err != nil {
		return err
	}
	defer ix.Close()
	findings, err := ix.List(ctx, index.Filter{})
	stillKept := map[format.ID]uint32{}
	r.queue = slices.DeleteFunc(findings, func(f *index.Finding) bool {
		waits := f.Memory != "" || f.Unverified || (keptOnly || all) && !f.Trust.ByPerson()
		due := waits || changed[f.ID] || len(f.ContradictedBy) > 0
		if sum, kept := r.kept[f.ID]; due && kept && f.Trust.ByPerson() && sum == checksum(f) {
			stillKept[f.ID] = sum
			due = all
		}
		return !due
	})
	r.kept = stillKept
	urgency := func(f *index.Finding) int {
		return slices.Index([]bool{f.Memory != "", f.Miner == format.AgentMiner, len(f.ContradictedBy) > 0, f.Miner.IsModel(), true}, true)
	}
	slices.SortStableFunc(r.queue, func(a, b *index.Finding) int { return cmp.Compare(urgency(a), urgency(b)) })
	if err != nil {
		return err
	}
	return r.gatherOffers(ctx, ix)
}

func checksum(f *index.Finding) uint32 {
	return crc32.ChecksumIEEE(fmt.Append(nil, f.Content, f.Trigger, f.Fix, f.Match, f.ContradictedBy))
}

func (r *review) decide(ctx context.Context, key byte) (err error) {
	if key == 'u' {
		return r.undo(ctx)
	}
	f := r.queue[len(r.done)]
	if r.offers[f] != nil {
		return r.decideOffer(ctx, f, key)
	}
	d := decision{key: key}
	switch key {
	case 'r':
		_, err = mine.Forget(ctx, r.store, "", string(f.ID))
	case 'e':
		d.before, d.after, err = editFinding(ctx, r.store, r.editable(ctx, f), r.out)
		if err == nil && bytes.Equal(d.before, d.after) {
			return nil
		}
	}
	if err != nil {
		return err
	}
	r.done = append(r.done, d)
	if key == 'r' || key == 's' {
		return nil
	}
	if f, err = index.Show(ctx, r.store, string(f.ID)); err != nil {
		return err
	}
	r.kept[f.ID] = checksum(f)
	return r.save()
}

func (r *review) editable(ctx context.Context, f *index.Finding) editable {
	if f.Memory != "" {
		return noteToEdit(ctx, r.store, f.ID)
	}
	return findingToEdit(ctx, r.store, f.ID)
}

func (r *review) undo(ctx context.Context) (err error) {
	if len(r.done) == 0 {
		r.out.note("Nothing to undo.")
		return nil
	}
	last := len(r.done) - 1
	if o := r.offers[r.queue[last]]; o != nil {
		r.queue[last].Finding, r.done = *o.Draft, r.done[:last]
		return nil
	}
	switch id, d := r.queue[last].ID, r.done[last]; d.key {
	case 'r':
		_, err = mine.Restore(ctx, r.store, string(id))
	case 'e':
		err = r.editable(ctx, r.queue[last]).write(d.after, d.before)
	}
	if err != nil {
		return err
	}
	r.done = r.done[:last]
	delete(r.kept, r.queue[last].ID)
	return r.save()
}

func (r *review) save() error { return local.Of(r.store.Repo()).Save(keptFile, keptVersion, r.kept) }

// show prints the next finding, with its evidence beside it if there is room.
func (r *review) show(ctx context.Context) error {
	out := r.out
	catalog, err := r.store.Catalog(ctx)
	if err != nil {
		return err
	}
	f := r.queue[len(r.done)]
	from := map[format.Miner]string{format.AgentMiner: out.paint(red, "an agent's word"), format.PersonMiner: "a person"}[f.Miner]
	if f.Memory != "" {
		from = out.paint(red, "an agent's private memory")
	}
	heading := fmt.Sprintf("%s  %s, from %s, seen in %s",
		out.paint(yellow, string(f.ID[:shortID])), f.Kind, cmp.Or(from, safe(string(f.Miner))), text.Count(len(f.Sources), "session"))
	if o := r.offers[f]; o != nil {
		heading = r.offerHeading(o)
	}
	out.line("\n%s  %s", out.paint(bold, fmt.Sprintf("(%d/%d)", len(r.done)+1, len(r.queue))), heading)
	claim := []labelled{{"", f.Content}, {"trigger", f.Trigger}, {"fix", f.Fix}, {"match", f.Match}, {"paths", strings.Join(f.Paths, ", ")}, {"stale", f.StaleReason},
		{"trust", f.Trust.Label()}, {"withheld", f.Doubt()}, {"caution", string(f.Harm())}}
	for _, id := range catalog.Contradictions(f.ID) {
		if other, err := catalog.Finding(id); err == nil {
			claim = append(claim, labelled{"contradicts " + string(id[:shortID]), other.Content})
		}
	}
	var evidence []labelled
	for _, e := range f.Evidence {
		evidence = append(evidence, labelled{text.Clip(safe(e.Session), 24), e.Quote})
	}
	if f.Memory != "" {
		evidence = append(evidence, labelled{"memory", f.Memory + "; keeping it lets it be shared, so look for hosts, logins and names"})
	}
	if len(evidence) == 0 {
		evidence = []labelled{{"evidence", "none"}}
	}
	out.columns(claim, evidence)
	return nil
}
