package share

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A filter takes out of a conversation what its owner may read, and nobody else.
// It is safe for concurrent use.
type filter struct {
	forgotten gitstore.Rejections
	notes     privateNotes
	top       string // the checkout's folder, with a final separator
	// id changes when something is forgotten, so that what was sent is filtered again.
	id format.ID
}

func (c *clone) filter() (*filter, error) {
	forgotten, err := c.catalog.Rejections()
	if err != nil {
		return nil, err
	}
	book, err := notebook.Read(c.store.Repo())
	if err != nil {
		return nil, err
	}
	f := &filter{forgotten: forgotten, notes: privateNotesOf(book)}
	if top := c.store.Repo().Top; top != "" && filepath.Dir(top) != top {
		f.top = top + string(filepath.Separator)
	}
	ids := slices.Sorted(maps.Keys(forgotten.IDs))
	for _, n := range book.In(notebook.Forgotten) {
		ids = append(ids, n.ID)
	}
	f.id = format.KeyID(fmt.Sprint(ids))
	return f, nil
}

func (f *filter) apply(c *archive.Conversation) {
	for i := range c.Turns {
		t := &c.Turns[i]
		t.Episodes = slices.DeleteFunc(t.Episodes, func(e archive.Episode) bool {
			return slices.ContainsFunc(e.Claims, func(id format.ID) bool { return f.forgotten.IDs[id] })
		})
		t.Rewrite(func(s string) string { return f.notes.withhold(f.forgotten.Phrases.Withhold(f.withoutPaths(s))) })
	}
}

// belowHome matches a path in a home directory up to its last name. The redactor has made that directory ~.
var belowHome = text.Pattern(`(^|[^\w/.~-])~[/\\]([^\s/\\"'` + "`" + `]+)((?:[/\\][^\s/\\"'` + "`" + `:;,()<>|]+)*)`)

// common are the folders that any home may have, in which tools keep their files.
var common = text.Words("bin go sdk snap Library AppData miniconda3 anaconda3")

// withoutPaths leaves of a path in the author's home only the name at its end, unless it is a tool's.
// Other projects' names are in such paths, also in those of agents' own folders.
func (f *filter) withoutPaths(s string) string {
	if f.top != "" {
		s = strings.ReplaceAll(s, " "+f.top, " ")
	}
	if !strings.Contains(s, "~") {
		return s
	}
	return belowHome().ReplaceAllStringFunc(s, func(match string) string {
		parts := belowHome().FindStringSubmatch(match)
		before, first, rest := parts[1], parts[2], parts[3]
		tools := strings.HasPrefix(first, ".") || common[first]
		if rest == "" || tools && !strings.Contains(rest, "~") {
			return match
		}
		return before + "~/…/" + rest[strings.LastIndexAny(rest, `/\`)+1:]
	})
}

// secretIn names the first place in a conversation that looks like a secret, or returns "".
func secretIn(c *archive.Conversation) (place string) {
	if redact.HasSecret(c.Branch) {
		return "its branch's name"
	}
	for i := range c.Turns {
		c.Turns[i].Rewrite(func(s string) string {
			if place == "" && redact.HasSecret(s) {
				place = fmt.Sprint("turn ", c.Turns[i].Number)
			}
			return s
		})
	}
	return place
}
