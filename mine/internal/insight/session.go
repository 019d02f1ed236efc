package insight

import (
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// A Reading is a session, and how far a model has got with it.
type Reading struct {
	*transcript.Session
	Read    Coverage                     // a pass adds to it, also if it then fails
	Wanted  func(*transcript.Event) bool // whether an event may be sent
	Earlier []format.ID                  // what a model has observed in it before

	Withdrawn []format.Observation // of the earlier claims, by this pass
}

// gaps returns the transcript of each run of wanted events that has not been read to a depth.
func (r *Reading) gaps(depth Depth) (list []*condense.Transcript) {
	for from, to := range runs(len(r.Read), func(i int) bool { return r.lacks(i, depth) }) {
		list = append(list, condense.New(r.Session, from, to))
	}
	return list
}

func (r *Reading) lacks(event int, depth Depth) bool {
	return r.Read[event] < depth && r.Wanted(&r.Events[event])
}

// Lacks reports whether a wanted event has not been read to a depth.
func (r *Reading) Lacks(depth Depth) bool {
	for i := range r.Read {
		if r.lacks(i, depth) {
			return true
		}
	}
	return false
}

// Describe reads a whole session for all that it proves, lasting or not.
// After an error the account holds what was read until then.
func (r *Reader) Describe(ctx context.Context, s *transcript.Session) (*Account, error) {
	p := r.newPass(r.session)
	p.describes = true
	return p.Account, p.whole(ctx, &Reading{Session: s, Read: Covered(s, nil), Wanted: func(*transcript.Event) bool { return true }})
}

// Rest reads for lessons all of a session's wanted events that were at most skimmed.
// After an error it returns what was found until then.
func (r *Reader) Rest(ctx context.Context, reading *Reading) ([]*Sighting, error) {
	p := r.newPass(r.lessons)
	err := p.whole(ctx, reading)
	return p.sightings, err
}

func (r *Reader) newPass(template model.Request) *pass {
	return &pass{Reader: r, Account: new(Account), template: template, sizer: sizer{tokens: r.room(template)}}
}

// pieceTokens is as much of one session as a model reads closely.
const pieceTokens = 16000

// whole reads a session in as many pieces as it takes.
func (p *pass) whole(ctx context.Context, reading *Reading) error {
	p.tokens = min(p.tokens, pieceTokens)
	witness := gate.NewWitness(reading.Session)
	for queue := reading.gaps(Whole); len(queue) > 0; {
		// A request that proved too large makes the later ones smaller too.
		queue = slices.Concat(queue[0].Pieces(p.tokens), queue[1:])
		piece := queue[0]
		var err error
		if !piece.Empty() {
			err = p.read(ctx, []part{{reading, newSource(witness, piece.Entries(), piece.String())}})
		}
		if again := p.shrink(err, piece.Tokens()); again {
			continue
		}
		if err != nil {
			return err
		}
		reading.Read.add(piece.From, piece.To, Whole)
		queue = queue[1:]
	}
	return nil
}
