package index

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A gist is a text that is embedded, and the document that it stands for, if any.
type gist struct {
	of   documentKey
	text string
}

// mostTurns is how much past work has vectors, latest first: of the ref, and of the archive.
const mostTurns = 2000

// refGists returns the decoys, the findings, and the recorded turns that the archive does not have.
func (ix *Index) refGists(ctx context.Context) (gists []gist, err error) {
	var findings []gist
	var turns []*exchange
	err = ix.read(ctx, func() error {
		findings, turns = nil, nil
		return each(ix.reader, engine.Selection{typeField: {findingType, string(format.Prompt), string(format.Result)}}, func(d *document) {
			if f := d.Finding; f != nil {
				findings = append(findings, gist{d.key(), text.OneLine(f.Content + " " + f.Trigger)})
			} else if twin, _ := ix.conversations.holds(d.key()); !twin { // at worst it is embedded twice
				turns = append(turns, d.Exchange)
			}
		})
	})
	for _, decoy := range decoys {
		gists = append(gists, gist{text: decoy})
	}
	gists = append(gists, findings...)
	slices.SortStableFunc(turns, func(a, b *exchange) int {
		return cmp.Or(b.Header.Started.Compare(a.Header.Started), cmp.Compare(a.Header.Session, b.Header.Session))
	})
	for _, e := range turns[:min(len(turns), mostTurns)] {
		ix.withhold(&e.Turn)
		gists = append(gists, gistsOf(e.Header.Session, &e.Turn)...)
	}
	return gists, err
}

func (ix *Index) archiveGists(ctx context.Context) (gists []gist, err error) {
	sessions, err := ix.Latest(ctx, "", mostTurns)
	turns := 0
	for _, session := range sessions {
		c := ix.conversations.read(session, 0)
		if c == nil {
			continue
		}
		for _, turn := range slices.Backward(c.Turns) {
			if turns == mostTurns {
				return gists, err
			}
			turns++
			ix.withhold(&turn)
			gists = append(gists, gistsOf(session, &turn)...)
		}
	}
	return gists, err
}

// gistsOf returns a turn's request with its answer, and the longest few of its other messages.
func gistsOf(session string, turn *archive.Turn) (gists []gist) {
	const request, longest, shortest, others = 300, 1200, 200, 3
	add := func(s string) {
		s = text.OneLine(text.Clip(s, longest))
		if s != "" {
			gists = append(gists, gist{documentKey{session, turn.Number}, s})
		}
	}
	add(text.Clip(turn.Request(), request) + " " + turn.Answer())
	rest := slices.DeleteFunc(slices.Clone(turn.Messages), func(m archive.Message) bool {
		return len(m.Text) < shortest || m.Text == turn.Answer() || m.Role == archive.Failure
	})
	slices.SortStableFunc(rest, func(a, b archive.Message) int { return len(b.Text) - len(a.Text) })
	for _, m := range rest[:min(len(rest), others)] {
		add(m.Text)
	}
	return gists
}
