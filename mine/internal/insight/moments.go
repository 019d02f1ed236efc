package insight

import (
	"context"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
	"github.com/git-knowledge/git-knowledge/mine/internal/excerpt"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// The sessions of one call pool their tokens, so that a routine one leaves its share to the rest.
const (
	sessionTokens = 1150 // for each, so that a hundred fit in the default budget
	spareTokens   = 2400 // more for the call, as one session alone has none to borrow from
	briefTokens   = 600  // a session of no more is sent whole
)

// SessionsInACall returns how many sessions [Reader.Moments] should be given at once.
func (r *Reader) SessionsInACall() int {
	const most = 16
	return min(max(1, (r.room(r.lessons)-spareTokens)/sessionTokens), most)
}

// A skim is what the first pass may show of a session.
type skim struct {
	*Reading
	brief   []*condense.Transcript // all of it, if that is little
	excerpt *excerpt.Excerpt       // or else its moments
}

// Moments reads the best moments of some sessions, given newest first, in one
// call if they fit. After an error it returns what was found until then.
func (r *Reader) Moments(ctx context.Context, readings []*Reading, history excerpt.History) ([]*Sighting, error) {
	var skims []skim
	for _, reading := range readings {
		s := skim{Reading: reading, brief: reading.gaps(Skimmed)}
		if tokensOf(s.brief) > briefTokens {
			s.brief = nil
			s.excerpt = excerpt.New(s.Session, func(i int) bool { return reading.lacks(i, Skimmed) }, history)
		}
		skims = append(skims, s)
	}
	p := r.newPass(r.lessons)
	err := p.skim(ctx, skims)
	return p.sightings, err
}

func tokensOf(transcripts []*condense.Transcript) (tokens int) {
	for _, t := range transcripts {
		tokens += t.Tokens()
	}
	return tokens
}

// skim halves the sessions while they are too many for the model, and then the moments of one.
func (p *pass) skim(ctx context.Context, skims []skim) error {
	parts, tokens := partsOf(skims, min(p.tokens, spareTokens+len(skims)*sessionTokens))
	var err error
	if len(parts) > 0 {
		err = p.read(ctx, parts)
	}
	switch half := len(skims) / 2; {
	case half > 0 && p.mayRetry(err):
		if err := p.skim(ctx, skims[:half]); err != nil {
			return err
		}
		return p.skim(ctx, skims[half:])
	case half == 0 && p.shrink(err, tokens):
		return p.skim(ctx, skims)
	case err != nil:
		return err
	}
	for _, s := range skims {
		depth := Skimmed
		if s.excerpt == nil {
			depth = Whole
		}
		for i := range s.Read {
			if s.lacks(i, Skimmed) {
				s.Read[i] = depth
			}
		}
	}
	return nil
}

// partsOf returns what is shown of the sessions in so many tokens, oldest first, and the tokens that it takes.
func partsOf(skims []skim, room int) (parts []part, tokens int) {
	var excerpts []*excerpt.Excerpt
	for _, s := range skims {
		room -= tokensOf(s.brief)
		if s.excerpt != nil {
			excerpts = append(excerpts, s.excerpt)
		}
	}
	excerpt.Choose(excerpts, room)
	for _, s := range slices.Backward(skims) {
		var entries []condense.Entry
		var shown string
		if s.excerpt != nil {
			entries, shown = s.excerpt.Entries(), s.excerpt.String()
		}
		for _, t := range s.brief {
			entries, shown = append(entries, t.Entries()...), strings.TrimSpace(shown+"\n"+t.String())
		}
		if shown != "" {
			parts = append(parts, part{s.Reading, newSource(gate.NewWitness(s.Session), entries, shown)})
			tokens += model.Tokens(shown)
		}
	}
	return parts, tokens
}
