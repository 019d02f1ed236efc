package notebook

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A Page is one of an agent's memory files. One with no folder stands for what
// the agent remembered through a tool.
type Page struct {
	Agent  string `json:"agent"`
	Folder string `json:"folder,omitempty"` // the agent's name for the project
	Name   string `json:"name,omitempty"`   // within the folder
}

// String names a page to its owner.
func (p Page) String() string { return path.Join(p.Agent, p.Name) }

func (p Page) folder() Page { return Page{Agent: p.Agent, Folder: p.Folder} }

// A Write is a change to a page, as a log has it.
type Write struct {
	Page    Page      `json:"page"`
	Action  Action    `json:"action"`
	Old     string    `json:"old,omitempty"`
	New     string    `json:"new,omitempty"`
	Session string    `json:"session"`
	At      string    `json:"at"`
	Time    time.Time `json:"time"`
	// Doubted lists the notes in it that its session speaks against.
	Doubted []format.ID `json:"doubted,omitempty"`
}

// Action says how a write changes its page.
type Action string

// The actions.
const (
	Overwrite Action = "overwrite" // New is all of the page; if empty, that was deleted
	Replace   Action = "replace"   // New takes the place of Old, or else is added
	Entry     Action = "entry"     // the same, of the whole entry that holds Old
)

// A Folder is an agent's memory of this repository, as it is on disk.
type Folder struct {
	Agent, Name string
	Files       []File
}

// A File is a page on disk.
type File struct {
	Name, Text string
	Modified   time.Time
}

// Record takes what some sessions wrote, in place of what it had of them.
func (b *Book) Record(sessions map[string][]Write) {
	b.Writes = slices.DeleteFunc(b.Writes, func(w Write) bool {
		// A log that was cut or compacted may have lost the write.
		return slices.ContainsFunc(sessions[w.Session], func(again Write) bool { return again.At == w.At && again.Page == w.Page })
	})
	for _, writes := range sessions {
		b.Writes = append(b.Writes, writes...)
	}
	slices.SortStableFunc(b.Writes, func(x, y Write) int { return cmp.Or(x.Time.Compare(y.Time), cmp.Compare(x.Session, y.Session)) })
	var kept []Write
	overwritten := map[Page]bool{}
	for _, w := range slices.Backward(b.Writes) {
		if !overwritten[w.Page] {
			kept = append(kept, w)
		}
		overwritten[w.Page] = overwritten[w.Page] || w.Action == Overwrite
	}
	slices.Reverse(kept)
	b.Writes = kept
}

// A Text is a page as it now stands.
type Text struct {
	Page     Page
	Text     string
	Modified time.Time
	Partial  bool    // the logs show only changes to it
	Writes   []Write // that led to it, as far as the logs show
}

// Texts returns the pages, the latest first. Where a folder is on disk, or once
// was, that says what its pages hold; of any other, the writes do.
func (b *Book) Texts(folders []Folder) (texts []Text) {
	writes := map[Page][]Write{}
	for _, w := range b.Writes {
		writes[w.Page] = append(writes[w.Page], w)
	}
	for _, folder := range folders {
		page := Page{Agent: folder.Agent, Folder: folder.Name}
		if !slices.Contains(b.OnDisk, page) && len(folder.Files)+len(writes) > 0 {
			b.OnDisk = append(b.OnDisk, page)
		}
		for _, file := range folder.Files {
			page.Name = file.Name
			texts = append(texts, Text{Page: page, Text: file.Text, Modified: file.Modified, Writes: writes[page]})
		}
	}
	for page, its := range writes {
		if !slices.Contains(b.OnDisk, page.folder()) {
			texts = append(texts, replay(page, its))
		}
	}
	texts = slices.DeleteFunc(texts, func(t Text) bool { return t.Text == "" })
	slices.SortFunc(texts, func(x, y Text) int {
		return cmp.Or(y.Modified.Compare(x.Modified), cmp.Compare(x.Page.String(), y.Page.String()), cmp.Compare(x.Page.Folder, y.Page.Folder))
	})
	return texts
}

func replay(page Page, writes []Write) Text {
	t := Text{Page: page, Modified: writes[len(writes)-1].Time, Partial: writes[0].Action == Replace, Writes: writes}
	for _, w := range writes {
		t.Text = w.apply(t.Text)
	}
	return t
}

func (w Write) apply(page string) string {
	switch old := strings.TrimSpace(w.Old); {
	case w.Action == Overwrite:
		return w.New
	case w.Action == Entry:
		entries := slices.DeleteFunc(strings.Split(page, "\n"), func(entry string) bool { return old != "" && strings.Contains(entry, text.OneLine(old)) })
		return strings.Join(append(entries, "- "+text.OneLine(w.New)), "\n")
	case old != "" && strings.Contains(page, old):
		return strings.Replace(page, old, strings.TrimSpace(w.New), 1)
	}
	// What it changed was written where no log shows it, or is several places at once.
	removed := strings.Split(w.Old, "\n")
	lines := slices.DeleteFunc(strings.Split(page, "\n"), func(line string) bool { return line != "" && slices.Contains(removed, line) })
	return strings.Join(append(lines, "", w.New), "\n")
}
