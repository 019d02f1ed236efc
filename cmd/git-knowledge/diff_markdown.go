package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

const howToReview = "Read the findings below: once this is merged, the team's agents are told them. Each names its file in `.knowledge/findings/`.\n\n" +
	"- **To accept** them, merge.\n" +
	"- **To reword** one, edit `content` in its file, and leave `id` as it is.\n" +
	"- **To reject** one for good, delete its file. Leave `seen/` alone: it keeps the finding from being mined again.\n\n" +
	"Closing this without a merge decides nothing."

// proposalBody returns the description of a pull request. GitHub takes 65,536
// characters, and Windows half as many on glab's command line.
func proposalBody(ctx context.Context, store *gitstore.Store, d *gitstore.Diff) (string, error) {
	limit := 60_000
	if runtime.GOOS == "windows" {
		limit = 28_000
	}
	body, err := diffMarkdown(ctx, store, d, limit)
	return howToReview + "\n\n" + body, err
}

// diffMarkdown describes the changes in about limit bytes, unless that is 0.
func diffMarkdown(ctx context.Context, store *gitstore.Store, d *gitstore.Diff, limit int) (string, error) {
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return "", err
	}
	seen := tally.New(catalog.Sessions())
	sections := map[string][]string{}
	for _, c := range d.Findings {
		sections[string(c.Action)] = append(sections[string(c.Action)], findingMarkdown(c, seen.Support(c.ID)))
	}
	wordless := 0
	for _, c := range d.Sessions {
		if c.After != nil && !c.After.HasExcerpts() && c.Action != gitstore.Restored {
			wordless++
			continue
		}
		item := fmt.Sprintf("- %s %s", c.Action, markdown.Code(string(c.ID)))
		if s := cmp.Or(c.After, c.Before); s != nil {
			item = fmt.Sprintf("- %s %s %s", c.Action, markdown.Code(s.Name), markdown.Text(text.Clip(s.Task, 100)))
		}
		sections["sessions"] = append(sections["sessions"], strings.TrimSpace(item)+"\n")
	}
	for _, path := range d.Other {
		sections["other"] = append(sections["other"], "- "+markdown.Code(path)+purposeOf(path)+"\n")
	}
	var b strings.Builder
	for _, section := range []labelled{{"added", "New findings"}, {"edited", "Edited"}, {"kept", "Kept"}, {"restored", "Restored"}, {"rejected", "Rejected"},
		{"other", "Other files"}, {"sessions", "Session records"}} {
		items := sections[section.label]
		if len(items) > 0 {
			fmt.Fprintf(&b, "\n## %s (%d)\n\n", section.value, len(items))
		}
		for i, item := range items {
			if limit > 0 && b.Len()+len(item) > limit {
				fmt.Fprintf(&b, "- and %d more, in the files\n", len(items)-i)
				break
			}
			b.WriteString(item)
		}
	}
	if wordless > 0 {
		fmt.Fprintf(&b, "\n## Sightings\n\nAlso the records of %s, with no prompt or answer in them. "+
			"They say which claims each session saw, so that the team's sightings add up.\n", text.Count(wordless, "session"))
	}
	return strings.TrimPrefix(b.String(), "\n"), nil
}

func findingMarkdown(c gitstore.FindingChange, support int) string {
	var b strings.Builder
	detail := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&b, "  - %s: %s\n", label, value)
		}
	}
	fmt.Fprintf(&b, "- `%.8s` %s\n", c.ID, markdown.Text(gist(c)))
	detail("reason", markdown.Text(c.Reason))
	if c.Before != nil && c.After != nil {
		// A run may cut a code span in two, so each is a span of its own.
		within := func(tag string) func(string) string {
			return func(words string) string { return "<" + tag + ">" + markdown.Code(words) + "</" + tag + ">" }
		}
		for _, field := range editedFields(c, markdown.Code, within("del"), within("ins")) {
			detail(field.label, field.value)
		}
	} else if f := c.After; f != nil {
		backing := "no session behind it"
		switch {
		case support > 0:
			backing = "seen in " + text.Count(support, "session")
		case len(f.Evidence) > 0:
			backing = "taken from a session"
		}
		fmt.Fprintf(&b, "  - %s, %s, confidence %v, from %s\n", f.Kind, backing, f.Confidence, markdown.Code(string(f.Miner)))
		detail("trigger", markdown.Code(f.Trigger))
		detail("fix", markdown.Code(f.Fix))
		detail("match", markdown.Code(f.Match))
		for _, id := range f.Contradicts {
			detail("**contradicts**", markdown.Code(string(id[:shortID])))
		}
		for _, id := range f.Supersedes {
			detail("supersedes", markdown.Code(string(id[:shortID])))
		}
		for _, e := range f.Evidence {
			detail("evidence", cmp.Or(markdown.Code(e.Quote), "not quoted,")+" in "+markdown.Code(e.Session))
		}
	}
	detail("trust", c.Trust.Meaning())
	if c.After != nil || c.Error != "" {
		detail("file", markdown.Code(strings.TrimPrefix(c.Path, format.FindingsDir+"/")))
	}
	return b.String()
}
