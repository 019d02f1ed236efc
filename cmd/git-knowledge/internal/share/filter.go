package share

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/hint"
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

func (c *clone) filter(ctx context.Context) (*filter, error) {
	forgotten, err := c.catalog.Rejections()
	if err != nil {
		return nil, err
	}
	book, err := notebook.Read(c.store.Repo())
	if err != nil {
		return nil, err
	}
	folders, errs := extract.ProjectOf(ctx, c.store.Repo()).Memories()
	if len(errs) > 0 {
		return nil, hint.With(errs[0], "make it readable, so that its words can be kept out of shared conversations")
	}
	f := &filter{forgotten: forgotten, notes: privateNotesOf(book, folders)}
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

// belowHome matches a path in a home directory, which the redactor has made ~.
var belowHome = text.Pattern(`(^|[^\w/.~-]|file://)~([/\\][^\s"'\x60:;,()<>|\]]+)`)

// common are the folders that any home may have, in which tools keep their files.
var common = text.Words("bin go sdk snap Library AppData miniconda3 anaconda3")

// dashedHome matches a folder that an agent has named after a path in a home directory.
var dashedHome = text.Pattern(`([/\\])~-[\w.-]+`)

// withoutPaths takes out the folders of the author's home, which are named after their
// other projects and clients. A file's own name stays, and so does a tool's path.
func (f *filter) withoutPaths(s string) string {
	if f.top != "" {
		s = strings.ReplaceAll(s, " "+f.top, " ")
	}
	if !strings.Contains(s, "~") {
		return s
	}
	return belowHome().ReplaceAllStringFunc(dashedHome().ReplaceAllString(s, "$1…"), func(match string) string {
		parts := belowHome().FindStringSubmatch(match)
		before, whole := parts[1], parts[2]
		inHome := strings.TrimRight(whole, ".")
		names := strings.FieldsFunc(inHome, func(r rune) bool { return r == '/' || r == '\\' })
		if len(names) == 0 || strings.HasPrefix(names[0], ".") || common[names[0]] {
			return match
		}
		last, after := names[len(names)-1], whole[len(inHome):]
		switch isFile := strings.Contains(last, ".") || slices.Contains(names, "bin"); {
		case !isFile:
			return before + "~/…" + after
		case len(names) == 1:
			return match
		}
		return before + "~/…/" + last + after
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
