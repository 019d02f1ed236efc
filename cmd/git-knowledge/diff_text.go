package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// mostListed is how many findings a command lists in passing.
const mostListed = 10

type labelled struct{ label, value string }

// fieldsOf returns a finding's fields as text, the same ones for any finding.
func fieldsOf(f *format.Finding) []labelled {
	var quotes []string
	for _, e := range f.Evidence {
		quotes = append(quotes, e.Quote)
	}
	ids := func(list []format.ID) string { return strings.Trim(fmt.Sprint(list), "[]") }
	return []labelled{
		{"content", f.Content}, {"kind", string(f.Kind)}, {"scope", string(f.Scope)}, {"trigger", f.Trigger}, {"fix", f.Fix}, {"dir", f.Dir},
		{"tags", strings.Join(f.Tags, ", ")}, {"paths", strings.Join(f.Paths, ", ")}, {"match", f.Match}, {"globs", strings.Join(f.Globs, ", ")},
		{"confidence", fmt.Sprint(f.Confidence)}, {"miner", string(f.Miner)}, {"date", string(f.Date)},
		{"supersedes", ids(f.Supersedes)}, {"contradicts", ids(f.Contradicts)}, {"evidence", strings.Join(slices.Compact(quotes), "\n")},
	}
}

// editedFields returns the fields that differ, each as one line of words.
func editedFields(c gitstore.FindingChange, kept, removed, added func(string) string) (edited []labelled) {
	after := fieldsOf(c.After)
	for i, before := range fieldsOf(c.Before) {
		if before != after[i] {
			edited = append(edited, labelled{before.label, wordDiff(safe(before.value), safe(after[i].value), kept, removed, added)})
		}
	}
	return edited
}

// purposeOf returns a remark on a file that is no finding, if it needs one.
func purposeOf(path string) string {
	if path != format.TrustFile {
		return ""
	}
	return ", which says whether agents are told only what a person has kept"
}

// gist says in a line what a change is about.
func gist(c gitstore.FindingChange) string {
	switch f := cmp.Or(c.After, c.Before); {
	case c.Error != "":
		return "(unreadable: " + c.Error + ")"
	case f != nil:
		return f.Content
	}
	return "(only its id is stored)"
}

var actionStyles = map[gitstore.Action]style{gitstore.Added: green, gitstore.Restored: green, gitstore.Kept: green, gitstore.Edited: yellow, gitstore.Rejected: red}

const changeIndent = 12

func (p *printer) change(action gitstore.Action, id, about string) {
	p.line("  %s  %s  %s", p.paint(actionStyles[action], fmt.Sprintf("%-8s", action)), p.paint(yellow, id), p.wrap(about, changeIndent+len(id)+2))
}

func (p *printer) detail(label, value string) {
	for line := range strings.Lines(value) {
		p.line("%*s%s %s", changeIndent, "", p.paint(faint, label+":"), p.wrap(strings.TrimSuffix(line, "\n"), changeIndent+len(label)+2))
	}
}

// briefly prints a line for each change, up to a limit unless that is 0.
func (p *printer) briefly(changes []gitstore.FindingChange, limit int) {
	for i, c := range changes {
		if limit > 0 && i == limit {
			p.line("  and %d more", len(changes)-limit)
			return
		}
		about := text.Clip(safe(gist(c)), 110)
		if c.Trust != "" {
			about += " " + p.paint(faint, "["+c.Trust.Label()+"]")
		}
		p.change(c.Action, string(c.ID[:shortID]), about)
		p.detail("reason", safe(c.Reason))
	}
}

// diff prints every change in full. With texts, that includes all the words in session records.
func (p *printer) diff(d *gitstore.Diff, texts bool) {
	for _, c := range d.Findings {
		p.findingChange(c)
	}
	for _, c := range d.Sessions {
		p.sessionChange(c, texts)
	}
	for _, path := range d.Other {
		p.line("  %-8s  %s%s", "file", safe(path), purposeOf(path))
	}
}

func (p *printer) findingChange(c gitstore.FindingChange) {
	id := string(c.ID[:shortID])
	if c.Before == nil || c.After == nil {
		p.change(c.Action, id, safe(gist(c)))
		p.detail("reason", safe(c.Reason))
		if c.After != nil {
			p.detail("trust", c.Trust.Meaning())
			for _, field := range fieldsOf(c.After) {
				if !slices.Contains([]string{"content", "scope", "confidence", "date", "tags"}, field.label) {
					p.detail(field.label, text.Plain(field.value))
				}
			}
		}
		return
	}
	mark := func(s style, open, end string) func(string) string {
		return func(words string) string { return p.paint(s, open+words+end) }
	}
	edited := editedFields(c, safe, mark(red, "[-", "-]"), mark(green, "{+", "+}"))
	about := safe(c.After.Content)
	if len(edited) > 0 && edited[0].label == "content" {
		about, edited = edited[0].value, edited[1:]
	}
	p.change(c.Action, id, about)
	for _, field := range edited {
		p.detail(field.label, field.value)
	}
	p.detail("trust", c.Trust.Meaning())
}

func (p *printer) sessionChange(c gitstore.SessionChange, texts bool) {
	record := cmp.Or(c.After, c.Before, &format.Session{Name: string(c.ID[:shortID]), Task: c.Error})
	p.change(c.Action, "session", safe(record.Name))
	p.detail("reason", safe(c.Reason))
	if !texts || c.After == nil {
		p.detail("task", text.Clip(safe(record.Task), 100))
		return
	}
	p.detail("task", safe(record.Task))
	p.detail("branch", safe(record.Branch))
	p.detail("files", safe(strings.Join(record.Files, ", ")))
	labels := map[format.SliceType]string{format.Prompt: "prompt", format.ToolPattern: "tools", format.Result: "answer"}
	for _, slice := range record.Slices {
		if c.Before == nil || !slices.Contains(c.Before.Slices, slice) {
			p.detail(cmp.Or(labels[slice.Type], "text"), safe(slice.Content))
		}
	}
}
