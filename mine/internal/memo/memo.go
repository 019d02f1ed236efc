// Package memo words findings from the pages of an agent's memory, by selecting
// their sentences. [Read] is the entry point.
package memo

import (
	"cmp"
	"path"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A Note is a statement that a page makes about the project, and that lasts.
type Note struct {
	Content  string
	Kind     format.Kind
	Quote    string // the start of the line that it is from, as written
	Session  string // that wrote the page, if that says
	LaidDown bool   // it records what a person told the agent
}

// Read returns a page's notes. A page with front matter is about one thing, and gives at most one.
func Read(page notebook.Text) (notes []Note) {
	head := headOf(page)
	if head.isPersonal() {
		return nil
	}
	items := markdown.Outline(page.Text)
	var drafts []*draft
	switch {
	case head.description != "" || head.sort != "" && len(items) > 0 && items[0].Role == markdown.Paragraph && !page.Partial:
		drafts = onOneThing(head, items)
	case page.Partial && head.sort != "":
		// A change to a page on one thing makes no sense without the rest.
	default:
		drafts = onManyThings(items)
	}
	lines := strings.Split(markdown.AsTyped(page.Text), "\n")
	for _, d := range drafts {
		const longestQuote = 200
		content := d.content()
		note := Note{Content: content, Kind: kindOf(content, head.sort == "feedback", d.heading), LaidDown: head.sort == "feedback",
			Quote: text.Clip(strings.TrimSpace(cmp.Or(d.quote, lines[min(d.line, len(lines))-1])), longestQuote)}
		if head.session != "" {
			note.Session = page.Page.Agent + "/" + head.session
		}
		notes = append(notes, note)
	}
	return notes
}

// A head is what a page says of itself.
type head struct {
	file, name, description, session string
	sort                             string // user, feedback, project or reference
}

var field = text.Pattern(`(?m)^\s*(name|description|type|originSessionId):[ \t]*(.*(?:\n[ \t]+[^\s:]+(?:[ \t].*)?$)*)`)

// headOf does not parse YAML, as agents write a colon in a plain value.
func headOf(page notebook.Text) head {
	h := head{file: strings.ToLower(strings.TrimSuffix(path.Base(page.Page.Name), ".md"))}
	fields := map[string]string{}
	for _, found := range field().FindAllStringSubmatch(markdown.FrontMatter(page.Text), -1) {
		value := strings.TrimLeft(text.OneLine(found[2]), ">|- ")
		if len(value) > 1 && value[0] == value[len(value)-1] && strings.ContainsAny(value[:1], `"'`) {
			value = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `''`, `'`).Replace(value[1 : len(value)-1])
		}
		fields[found[1]] = value
	}
	h.name, h.description, h.session, h.sort = fields["name"], fields["description"], fields["originSessionId"], strings.ToLower(fields["type"])
	for _, sort := range []string{"feedback", "project", "reference"} {
		if h.sort == "" && page.Partial && strings.HasPrefix(h.file, sort) {
			h.sort = sort
		}
	}
	return h
}

func (h head) isPersonal() bool {
	return h.sort == "user" || h.sort == "" && personalFile().MatchString(h.file)
}

func kindOf(content string, laidDown bool, heading string) format.Kind {
	first := sentencesOf(content)[0]
	switch {
	case forbids().MatchString(first):
		return format.AntiPattern
	case breaks().MatchString(first) || lessonHeading().MatchString(heading) && breaks().MatchString(content):
		return format.Pitfall
	case laidDown || directs().MatchString(first):
		return format.Convention
	}
	return format.Fact
}
