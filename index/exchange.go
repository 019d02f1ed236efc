package index

import (
	"context"
	"maps"
	"slices"

	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// An exchange is a turn with the session that it is of.
type exchange struct {
	Header archive.Header
	Turn   archive.Turn
}

func (e *exchange) texts() []string {
	texts := []string{e.Turn.Steps}
	for _, m := range e.Turn.Messages {
		texts = append(texts, m.Text)
	}
	return texts
}

// exchangeOf returns a document's exchange without what was forgotten, or nil if
// the archive no longer has it.
func (ix *Index) exchangeOf(d *document) *exchange {
	if ix.mark.Rejections.Session(d.Place.Session) {
		return nil
	}
	e := d.Exchange
	if e == nil {
		c := ix.conversations.read(d.Place.Session, d.Place.Turn)
		if c == nil || len(c.Turns) == 0 {
			return nil
		}
		e = &exchange{c.Header, c.Turns[0]}
	}
	ix.withhold(&e.Turn)
	return e
}

func (ix *Index) withhold(turn *archive.Turn) {
	for i := range turn.Messages {
		turn.Messages[i].Text = ix.mark.Rejections.Phrases.Withhold(turn.Messages[i].Text)
	}
}

// Conversation returns all that this clone has of a session: its conversation
// from the archive, and its record's slices where that has none. It is nil if there
// is neither, or the session was forgotten. Forgotten findings' words are withheld.
func (ix *Index) Conversation(ctx context.Context, session string) (*archive.Conversation, error) {
	if ix.mark.Rejections.Session(session) {
		return nil, nil
	}
	var recorded []*exchange
	err := ix.read(ctx, func() error {
		recorded = nil
		return each(ix.reader, engine.Selection{engine.IDField: {session}}, func(d *document) { recorded = append(recorded, d.Exchange) })
	})
	if err != nil {
		return nil, err
	}
	c := ix.conversations.read(session, 0)
	for _, e := range recorded {
		if c == nil {
			c = &archive.Conversation{Header: e.Header}
		}
		at, found := slices.BinarySearchFunc(c.Turns, e.Turn.Number, func(t archive.Turn, number int) int { return t.Number - number })
		if !found {
			c.Turns = slices.Insert(c.Turns, at, e.Turn)
		}
	}
	for i := 0; c != nil && i < len(c.Turns); i++ {
		ix.withhold(&c.Turns[i])
	}
	return c, nil
}

// Latest returns the archived sessions that ended last, latest first: those on
// a branch or, for "", on any.
func (ix *Index) Latest(ctx context.Context, branch string, limit int) (sessions []string, err error) {
	err = ix.read(ctx, func() (err error) {
		sessions, err = ix.conversations.latest(branch, limit)
		return err
	})
	return slices.DeleteFunc(sessions, ix.mark.Rejections.Session), err
}

// Editing returns the archived sessions that edited any of the files, or a file in any of the folders.
func (ix *Index) Editing(ctx context.Context, paths []string) (sessions []string, err error) {
	err = ix.read(ctx, func() (err error) {
		sessions, err = ix.conversations.editing(paths)
		return err
	})
	return slices.DeleteFunc(sessions, ix.mark.Rejections.Session), err
}

// Damage names the files of the archive that could not be read whole, by the
// last refresh or by this index so far. Each error has a hint.
func (ix *Index) Damage() (damage []error) {
	c := &ix.conversations
	for _, session := range c.mark.Damaged {
		c.read(session, 0)
	}
	for _, session := range slices.Sorted(maps.Keys(c.damage)) {
		damage = append(damage, c.damage[session])
	}
	return damage
}
