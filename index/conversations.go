package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// conversations is the index of the archive. It holds terms and places, and no
// text: that is read from the archive when it is wanted.
type conversations struct {
	archive archive.Archive
	given   map[string]*archive.Conversation // in place of an archive
	reader  *engine.Reader                   // nil if there is neither
	mark    archiveMark
	damage  map[string]error // by session, as met
}

// archiveMark says what the index of the archive holds.
type archiveMark struct {
	archive.Mark
	Damaged []string // sessions whose files could not be read whole
	Extents []extent // oldest first
}

func (c *conversations) folder() engine.Folder[archiveMark] {
	return engine.Folder[archiveMark]{Dir: c.archive.Cache(), Version: manifestVersion}
}

// peek opens the index as it was last written, and reports whether it is current.
func (c *conversations) peek() (current bool) {
	c.close()
	if !c.archive.Exists() {
		return true
	}
	c.reader, c.mark = c.folder().Open()
	news := func(session string) bool { return !slices.Contains(c.mark.Damaged, session) && !c.lacks(session) }
	return c.reader != nil && c.mark.Mark == c.archive.Mark() && !slices.ContainsFunc(c.archive.Suspects(), news)
}

// open brings the index up to date. Where it cannot be written it is built in
// memory, unless it was to be rebuilt.
func (c *conversations) open(ctx context.Context, rebuild bool) error {
	if !c.archive.Exists() || !rebuild && c.peek() {
		return nil
	}
	err := c.refresh(ctx, rebuild)
	if err == nil || rebuild || ctx.Err() != nil {
		return err
	}
	return c.inMemory()
}

func (c *conversations) inMemory() (err error) {
	c.close()
	c.reader, err = engine.InMemory(func(w *engine.Writer) (err error) {
		c.mark, err = c.fill(w)
		return err
	})
	return err
}

func (c *conversations) refresh(ctx context.Context, rebuild bool) error {
	if err := c.archive.Make(); err != nil {
		return err
	}
	unlock, err := c.archive.Cache().Lock(ctx, "index")
	if err != nil {
		return err
	}
	defer unlock()
	if !rebuild && c.peek() {
		return nil // another process did it while we waited
	}
	c.close()
	if !rebuild {
		c.reader, c.mark, err = c.folder().Update(c.update)
	}
	if rebuild || err != nil {
		c.reader, c.mark, err = c.folder().Rebuild(c.fill)
		dropVectors(c.archive.Cache(), c.archive.Has)
	}
	return err
}

func (c *conversations) close() {
	c.reader.Close()
	c.reader = nil
}

func (c *conversations) fill(w *engine.Writer) (archiveMark, error) {
	if c.given != nil {
		return c.put(w, archiveMark{}, slices.Sorted(maps.Keys(c.given)), false)
	}
	now := c.archive.Mark()
	names, err := c.archive.Sessions()
	if err != nil {
		return archiveMark{}, err
	}
	return c.put(w, archiveMark{Mark: now}, names, false)
}

// update indexes the sessions that changed, and tries the damaged ones again.
func (c *conversations) update(w *engine.Writer, since archiveMark) (archiveMark, error) {
	now := c.archive.Mark()
	names, err := c.archive.Changed(since.Mark, now)
	if err != nil {
		return since, err
	}
	names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, since.Damaged, slices.DeleteFunc(c.archive.Suspects(), c.lacks)))))
	if slices.ContainsFunc(names, c.lacks) {
		return since, errors.New("a deleted document's terms would linger in the files")
	}
	return c.put(w, archiveMark{Mark: now, Extents: slices.Clone(since.Extents)}, names, true)
}

func (c *conversations) lacks(session string) bool { return !c.archive.Has(session) }

// put indexes sessions, and adds to the mark. If the index may hold them already, it replaces what changed.
func (c *conversations) put(w *engine.Writer, mark archiveMark, names []string, held bool) (archiveMark, error) {
	var split splitter
	for _, name := range names {
		had := mark.takeExtent(name)
		g := c.readGrowth(name, had)
		if held {
			makeRoom(w, name, len(had), g.Kept)
		}
		if c.damage[name] != nil {
			mark.Damaged = append(mark.Damaged, name)
		} else {
			mark.note(g)
		}
		if g.Conversation == nil {
			continue
		}
		if err := putConversation(w.Add, g, &split); err != nil {
			return mark, err
		}
	}
	return mark, nil
}

func (c *conversations) readGrowth(session string, has []archive.Block) archive.Growth {
	if c.given != nil {
		return archive.GrowthOf(c.given[session])
	}
	g, err := c.archive.ReadGrowth(session, has)
	c.noteDamage(session, err)
	return g
}

// read returns a conversation, with only one turn unless that is 0, and notes any damage.
func (c *conversations) read(session string, turn int) *archive.Conversation {
	if c.given != nil {
		return copyOf(c.given[session], turn)
	}
	conversation, err := c.archive.ReadTurn(session, turn)
	c.noteDamage(session, err)
	return conversation
}

func (c *conversations) noteDamage(session string, err error) {
	if err == nil {
		return
	}
	if c.damage == nil {
		c.damage = map[string]error{}
	}
	c.damage[session] = err
}

// name differs for another archive, and whenever other files of it are damaged. It is "" if there is none.
func (c *conversations) name() string {
	if c.reader == nil {
		return ""
	}
	return fmt.Sprint(c.mark.ID, c.mark.Damaged)
}

// holds reports whether a turn is in the index.
func (c *conversations) holds(key documentKey) (bool, error) {
	if c.reader == nil || c.damage[key.Owner] != nil {
		return false, nil
	}
	return c.reader.Holds(turnField, key.term())
}

// selection returns the turns of some types that pass a filter. A turn has the paths of its whole session.
func (c *conversations) selection(filter Filter, types []string) (engine.Selection, error) {
	paths := filter.Paths
	filter.Paths = nil
	selected, err := filter.selection(c.reader, types)
	if err == nil && len(paths) > 0 {
		selected[engine.IDField], err = c.editing(paths)
	}
	return selected, err
}

func (c *conversations) editing(paths []string) (sessions []string, err error) {
	err = each(c.reader, engine.Selection{pathField: paths}, func(d *document) { sessions = append(sessions, d.Place.Session) })
	slices.Sort(sessions)
	return slices.Compact(sessions), err
}

func (c *conversations) latest(branch string, limit int) (sessions []string, err error) {
	if c.reader == nil {
		return nil, nil
	}
	var readErr error
	prefix := exactly(branchShelf + branch)
	err = c.reader.Terms(shelfField, prefix, prefix+"\xff", func(term string) bool {
		readErr = each(c.reader, engine.Selection{shelfField: {term}}, func(d *document) { sessions = append(sessions, d.Place.Session) })
		return readErr == nil && len(sessions) < limit
	})
	return sessions, cmp.Or(err, readErr)
}
