package share

import (
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A choice divides this clone's own conversations. A forgotten or skipped session is in no part.
type choice struct {
	cleared []string // may be shared
	earlier []string // wait for a person's word
}

// choose takes the word of a person for the given sessions, beside what the archive has noted.
func (c *clone) choose(given text.Set) (ch choice, err error) {
	own, err := c.archive.Own()
	if err != nil {
		return ch, err
	}
	noted, err := c.archive.Cleared()
	if err != nil {
		return ch, err
	}
	cleared := func(session string) bool {
		_, isNoted := slices.BinarySearch(noted, session)
		_, elsewhere := c.ledger.elsewhere[session]
		return given[session] || isNoted && !elsewhere
	}
	roots := c.roots()
	for _, session := range own {
		root := roots[session]
		// A fork may repeat all that its origin said.
		secretRoot := root != "" && (c.rejected(root) || c.archive.Owns(root) && !cleared(root) || !c.archive.Has(root) && c.catalog.Has(format.SessionID(root)))
		switch {
		case c.rejected(session) || c.skipped(session, root):
		case given[session] || cleared(session) && (!secretRoot || c.archive.ClearedByPerson(session)):
			ch.cleared = append(ch.cleared, session)
		default:
			ch.earlier = append(ch.earlier, session)
		}
	}
	return ch, nil
}

// roots returns the sessions that others were forked or delegated from, by those others.
func (c *clone) roots() map[string]string {
	roots := map[string]string{}
	for _, s := range c.catalog.Sessions() {
		if s.Root != "" && s.Root != s.Name {
			roots[s.Name] = s.Root
		}
	}
	return roots
}

func (c *clone) skipped(session, root string) bool {
	return c.archive.KeptOut(session) || root != "" && c.archive.KeptOut(root)
}

// named returns the sessions that the options name.
func (c *clone) named(opts Options) (text.Set, error) {
	given := text.Set{}
	if len(opts.Sessions) == 0 {
		return given, nil
	}
	own, err := c.archive.Own()
	if err != nil {
		return nil, err
	}
	roots := c.roots()
	own = slices.DeleteFunc(own, func(session string) bool { return c.rejected(session) || c.skipped(session, roots[session]) })
	for _, prefix := range opts.Sessions {
		switch found := format.SessionsNamed(prefix, own); len(found) {
		case 0:
			return nil, hint.With(fmt.Errorf("this clone has no conversation of its own to share for %q", prefix),
				"`git knowledge list --sessions` lists them; one that was forgotten, skipped or received is never sent")
		case 1:
			given[found[0]] = true
		default:
			return nil, hint.With(fmt.Errorf("%q starts %d sessions' ids, such as %s and %s", prefix, len(found), found[0], found[1]), "give more of the id")
		}
	}
	return given, nil
}
