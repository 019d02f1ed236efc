package gitstore

import (
	"maps"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/tally"
)

// forgetLessons takes along what only the sessions among items taught, and their
// quotes out of other findings. What a person wrote or corrected is theirs, and stays.
func (c *Change) forgetLessons(items []Item, reason string, bin *trash) error {
	forgotten := map[string]*Item{}
	for i, item := range items {
		if item.Session != "" {
			forgotten[item.Session] = &items[i]
		}
	}
	if len(forgotten) == 0 {
		return nil
	}
	before := tally.New(c.records)
	after := tally.New(slices.DeleteFunc(slices.Clone(c.records), func(s *format.Session) bool { return forgotten[s.Name] != nil }))
	for _, id := range c.Findings() {
		f, err := c.Finding(id)
		if err != nil {
			return err
		}
		mined := f.Miner.IsRule() || f.Miner.IsModel()
		sources := quotedIn(f)
		if mined && len(sources) == 0 {
			sources = before.Sources(id)
		}
		at := slices.IndexFunc(sources, func(session string) bool { return forgotten[session] != nil })
		if at < 0 || c.forgotten[id] {
			continue
		}
		item := forgotten[sources[at]]
		others := slices.DeleteFunc(slices.Clone(f.Evidence), func(e format.Evidence) bool {
			return forgotten[e.Session] != nil || c.Rejected(format.SessionID(e.Session))
		})
		byPerson := f.Miner == format.PersonMiner || c.findings[id][0].Edited
		switch {
		case len(others) == 0 && after.Support(id) == 0 && !byPerson:
			item.Taught = append(item.Taught, id)
			err = c.takeAlong(item, id, reason, bin)
		case len(others) < len(f.Evidence):
			item.Quoted = append(item.Quoted, id)
			if mined && !byPerson && at == 0 { // a rule quotes first the session whose words it took
				item.Worded = append(item.Worded, id)
				f.Fix = ""
			}
			f.Evidence = others
			if err = bin.addLesson(c.Catalog, item.ID, id, false); err == nil {
				err = c.Revise(f)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func quotedIn(f *format.Finding) (sessions []string) {
	for _, e := range f.Evidence {
		sessions = append(sessions, e.Session)
	}
	return sessions
}

// takeAlong rejects a finding that others have. One that nobody has leaves no
// trace, as nobody has judged it: another session may teach it again.
func (c *Change) takeAlong(session *Item, id format.ID, reason string, bin *trash) error {
	marked, err := c.knownElsewhere(format.MarkerPath(id))
	if err != nil {
		return err
	}
	sent, err := c.wasSent(id)
	if err != nil {
		return err
	}
	session.Sent = session.Sent || sent
	if sent || marked {
		c.forget(Item{ID: id}, reason)
	} else {
		c.remove(id)
		c.deletes[format.MarkerPath(id)] = true
	}
	return bin.addLesson(c.Catalog, session.ID, id, sent || marked)
}

// Revise writes a present finding anew, as no person's edit. Its earlier wording
// goes from the unshared history.
func (c *Change) Revise(f *format.Finding) error {
	path, previous, err := c.File(f.ID)
	if err != nil {
		return err
	}
	path, data, err := f.Revise(path, previous)
	if err != nil {
		return err
	}
	c.replaceFiles(f.ID, map[string][]byte{path: data})
	return nil
}

// replaceFiles makes these the files of a finding.
func (c *Change) replaceFiles(id format.ID, files map[string][]byte) {
	for _, f := range c.findings[id] {
		if _, replaced := files[f.path]; !replaced {
			c.deletes[f.path] = true
		}
	}
	maps.Copy(c.writes, files)
	c.takesBack = true
}

// putBackLessons undoes [Change.forgetLessons], but for what people have decided since.
func (c *Change) putBackLessons(lessons map[format.ID]lesson) error {
	if len(lessons) == 0 {
		return nil
	}
	bin := openTrash(c.store)
	for id, l := range lessons {
		_, forgottenSince := bin.Items[id]
		rejectedSince := c.Rejected(id) && (forgottenSince || !l.Rejected)
		editedSince := slices.ContainsFunc(c.findings[id], func(f file) bool { return f.Edited })
		switch {
		case rejectedSince || editedSince:
		case c.Has(id):
			c.replaceFiles(id, l.Files)
		default:
			if err := c.putBack(id, trashed{Files: l.Files}); err != nil {
				return err
			}
		}
	}
	return nil
}
