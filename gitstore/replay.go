package gitstore

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// A replay writes unshared commits again, so that they lead to a given tree and
// hold no text that has been rejected.
type replay struct {
	commits []revision // newest first
	target  *view
	// dropped holds the ids whose changes are taken out of the commits. A last
	// commit, with this message, makes up any difference that is left.
	dropped  map[format.ID]bool
	message  string
	silenced map[string]bool // the dropped ids, as messages show them
}

func newReplay(commits []revision, target *view, dropped map[format.ID]bool, message string) replay {
	r := replay{commits, target, dropped, message, map[string]bool{}}
	for id := range dropped {
		r.silenced[string(id[:8])] = true
	}
	return r
}

// onto writes the commits on a parent, and returns the last.
func (r replay) onto(parent *view) (string, error) {
	now := parent.clone()
	lost := notes{}
	var drafts []draft
	for _, commit := range slices.Backward(r.commits) {
		d := draft{author: commit.author, committer: commit.committer, entries: map[string]entry{}, message: r.censor(commit.message)}
		whole := true
		for _, c := range commit.changes {
			if !r.keeps(c) {
				whole = false
			} else if now.entry(c.path) != c.to {
				now.set(c.path, c.to)
				d.entries[c.path] = c.to
			}
		}
		own := notesOf([]revision{commit})
		if !whole { // its message may speak of what is gone
			for id, n := range own {
				if r.dropped[id] { // a note goes with its marker
					lost[id] = n
					delete(own, id)
				}
			}
			d.message = own.appendTo(summarize(d.entries))
		}
		if bears(d.entries) {
			drafts = append(drafts, d)
			continue
		}
		maps.Copy(lost, own)
		for path := range d.entries { // the first files of a new ref wait for company
			now.set(path, parent.entry(path))
		}
	}
	if last := now.draftTo(r.target, ""); len(last.entries) > 0 {
		maps.DeleteFunc(lost, func(id format.ID, _ note) bool { return parent.state(id).rejected() })
		maps.Copy(lost, notesOf([]revision{{message: r.message}}))
		subject, _, _ := strings.Cut(r.message, "\n")
		last.message = lost.stillTrue(r.target).appendTo(subject)
		drafts = append(drafts, last)
	}
	if parent.err != nil {
		return "", parent.err
	}
	if len(drafts) > 0 && parent.commit == "" { // every commit says what format it is in
		for _, path := range firstFiles {
			drafts[0].entries[path] = r.target.entry(path)
		}
	}
	return parent.store.write(parent.ctx, parent.commit, drafts...)
}

// bears reports whether changes hold more than the first files of a new ref.
func bears(entries map[string]entry) bool {
	for path := range entries {
		if !slices.Contains(firstFiles, path) {
			return true
		}
	}
	return false
}

// keeps reports whether a change stays in its commit.
func (r replay) keeps(c pathChange) bool {
	if id := markedBy(c.path); id != "" {
		return !r.dropped[id] && c.to == r.target.entry(c.path)
	}
	from, to := r.target.owner(c.path, c.from), r.target.owner(c.path, c.to)
	switch {
	case from == "" && to == "":
		return c.to == r.target.entry(c.path)
	case from != "" && r.dropped[from]:
		return false
	}
	return to == "" || !r.dropped[to] && !r.target.state(to).rejected()
}

// censor removes the lines that list a dropped finding: "  <8 digits of its id>  <text>".
func (r replay) censor(message string) string {
	var kept strings.Builder
	for line := range strings.Lines(message) {
		short, _, _ := strings.Cut(strings.TrimPrefix(line, "  "), "  ")
		if !strings.HasPrefix(line, "  ") || !r.silenced[short] {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// touches reports whether a commit holds anything of the dropped ids.
func (r replay) touches(commit revision) bool {
	return r.censor(commit.message) != commit.message || slices.ContainsFunc(commit.changes, func(c pathChange) bool {
		return r.dropped[r.target.owner(c.path, c.to)] || r.dropped[markedBy(c.path)]
	})
}

// summarize says what a commit holds without any of its text.
func summarize(entries map[string]entry) string {
	var findings, sessions int
	for path, at := range entries {
		switch {
		case at.exists() && isFinding(path):
			findings++
		case at.exists() && isRecord(path):
			sessions++
		}
	}
	if findings+sessions == 0 {
		return "Updated the knowledge"
	}
	return "Recorded " + counts(tallied{findings, "finding"}, tallied{sessions, "session"})
}
