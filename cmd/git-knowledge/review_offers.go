package main

import (
	"context"
	"fmt"
	"reflect"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/promote"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/mine"
)

// gatherOffers queues, last, the passages that searches keep returning.
// None is stored before the review ends, so any decision on one can be undone.
func (r *review) gatherOffers(ctx context.Context, ix *index.Index) error {
	offers, err := promote.Offers(ctx, r.store, ix)
	r.offers = map[*index.Finding]*promote.Offer{}
	for _, o := range offers {
		f := &index.Finding{Finding: *o.Draft, Sources: []string{o.Session}, Trust: format.Said}
		f.Tags, f.Paths = []string{}, append([]string{}, f.Paths...) // as JSON has them
		r.queue = append(r.queue, f)
		r.offers[f] = o
	}
	return err
}

// awaiting is what `review --json` says of each item.
type awaiting struct {
	*index.Finding
	Offer *promote.Offer `json:"offer,omitempty"`
}

func (r *review) awaiting() []awaiting {
	items := []awaiting{}
	for _, f := range r.queue {
		items = append(items, awaiting{f, r.offers[f]})
	}
	return items
}

func (r *review) offerHeading(o *promote.Offer) string {
	return fmt.Sprintf("%s  returned by %d searches; keeping it makes it a finding that can be shared", r.out.paint(yellow, turnLabel(o.Session, o.Number)), o.Searches)
}

func (r *review) decideOffer(ctx context.Context, f *index.Finding, key byte) error {
	if key == 'e' {
		before := f.Finding
		_, _, err := editFinding(ctx, r.store, draftToEdit(r.store, &f.Finding), r.out)
		if err != nil || reflect.DeepEqual(before, f.Finding) {
			return err
		}
	}
	r.done = append(r.done, decision{key: key})
	return nil
}

// storeOffers adds the passages that were kept, and notes that neither they nor the rejected ones are to be offered again.
func (r *review) storeOffers(ctx context.Context) error {
	for i, d := range r.done {
		f := r.queue[i]
		o := r.offers[f]
		if o == nil || d.key == 's' {
			continue
		}
		if d.key != 'r' {
			f.Miner = format.PersonMiner
			if _, _, err := mine.Add(ctx, r.store, f.Finding, false); err != nil {
				return err
			}
		}
		if err := promote.Decide(ctx, r.store.Repo(), o.Turn); err != nil {
			return err
		}
	}
	return nil
}
