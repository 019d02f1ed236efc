// Package memo words findings from the pages of an agent's memory, by selecting
// their sentences. [Read] is the entry point.
package memo

import (
	"cmp"
	"path"
	"slices"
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

// A draft is a statement as it is put together, from its most needed part on.
type draft struct {
	parts   []string
	heading string
	line    int
	quote   string // if it is not from that line
}

// room is in bytes, and leaves some for a person's edit.
const room = 460

func (d *draft) content() string { return strings.Join(d.parts, " ") }

// add adds a sentence if it fits.
func (d *draft) add(sentence string) (fits bool) {
	sentence = closed(tidy(sentence))
	fits = sentence != "" && len([]rune(d.content()+sentence)) < room
	if fits {
		d.parts = append(d.parts, sentence)
	}
	return fits
}

// addUpTo adds a text's sentences, at most so many, until one does not fit.
func (d *draft) addUpTo(most int, s string) {
	for i, sentence := range sentencesOf(s) {
		if i == most || !d.add(sentence) {
			return
		}
	}
}

// sentencesOf joins again what [text.Sentences] cuts for its length, or inside a quotation or brackets.
func sentencesOf(s string) (sentences []string) {
	open := false
	for piece := range text.Sentences(s) {
		if open {
			sentences[len(sentences)-1] += piece
		} else {
			sentences = append(sentences, piece)
		}
		last := sentences[len(sentences)-1]
		unpaired := strings.Count(last, "`")%2+strings.Count(last, `"`)%2 > 0 || strings.Count(last, "(") > strings.Count(last, ")")
		open = unpaired || !ending().MatchString(last)
	}
	return sentences
}

var (
	ending    = text.Pattern(`[.!?。！？]["'”)*_]*\s*$`)
	crossLink = text.Pattern(`(?i)[;,(—]? *\(?(?:see(?: also)?|related|cf\.?):? (?:\[\[[^\]]+\]\](?:,| and)? *)+\)?`)
	wikiMarks = strings.NewReplacer("[[", "", "]]", "")
)

// tidy drops what points at the agent's other pages.
func tidy(s string) string {
	if strings.Contains(s, "[[") && !strings.Contains(s, "[[ ") {
		s = wikiMarks.Replace(crossLink().ReplaceAllString(s, ""))
	}
	return strings.TrimSpace(text.Unmarked(s))
}

// closed gives a sentence its full stop.
func closed(s string) string {
	s = strings.TrimRight(s, ":;, ")
	if strings.Trim(s, ".") == "" {
		return ""
	}
	if !ending().MatchString(s) {
		s += "."
	}
	return s
}

// withList returns an item that ends in a colon with what follows it: its
// bullets or its code, or only how each bullet starts if they are long. It
// returns "" if even that is too long.
func withList(items []*markdown.Item, i int) string {
	lead := items[i]
	if !lead.LeadsIn() {
		return lead.Text
	}
	var whole, starts []string
	for _, item := range items[i+1:] {
		isCode := item.Role == markdown.Verbatim && !lead.Leads && !strings.HasPrefix(item.Text, "|")
		if !isCode && !isBelow(item, lead) {
			break
		}
		if isCode && item.Text != "" && !strings.HasPrefix(item.Text, "#") {
			whole, starts = append(whole, text.Code(item.Text)), append(starts, text.Code(item.Text))
		} else if item.Lead == lead {
			whole, starts = append(whole, strings.TrimRight(item.Text, ".;,:")), append(starts, bulletStart().Split(item.Text, 2)[0])
		}
	}
	for _, joined := range []string{strings.Join(whole, "; "), strings.Join(starts, "; ")} {
		if s := lead.Text + " " + joined; joined != "" && len([]rune(s)) < room-60 {
			return s
		}
	}
	return ""
}

var bulletStart = text.Pattern(` [—–-] | \(|[:.] |\.$`)

func isBelow(item, lead *markdown.Item) bool {
	for above := item.Lead; above != nil; above = above.Lead {
		if above == lead {
			return true
		}
	}
	return false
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

// onOneThing words a page that gives a rule or a fact, why it holds and how to
// apply it. Its opening says that best, unless it tells a story; then the description does.
func onOneThing(h head, items []*markdown.Item) []*draft {
	d := &draft{line: 1}
	opening := slices.IndexFunc(items, func(item *markdown.Item) bool { return item.Role != markdown.Verbatim })
	lead := ""
	if opening >= 0 && labelOf(items[opening].Text) == "" {
		lead = ruleLabel().ReplaceAllString(withList(items, opening), "")
		d.line = items[opening].Line
	}
	about := h.name + ". " + h.description
	if passing().MatchString(about) || isPersonal(h.description) || isPersonal(lead) && h.description == "" {
		return nil
	}
	if sentences := sentencesOf(lead); len(sentences) > 0 && standsAlone(sentences[0]) && !isPersonal(sentences[0]) {
		if passing().MatchString(sentences[0]) {
			return nil
		}
		d.addLasting(3, lead)
	}
	if d.parts == nil && isClaim(h.description) {
		d.add(h.description)
		d.quote = h.description
	}
	fromLead := d.quote == ""
	why, how := labelled(items, "why"), labelled(items, "how")
	if d.parts == nil && !isPersonal(how) && directs().MatchString(how) && standsAlone(how) {
		d.addLasting(2, how)
		d.quote, how = how, ""
	}
	if d.parts == nil {
		return nil
	}
	if why != "" && !story().MatchString(sentencesOf(why)[0]) {
		d.addUpTo(1, "Why: "+why)
	}
	// How to apply it is worth its length if it names the command or the file.
	if how != "" && (!fromLead || len(d.content()) < room/2) && strings.Contains(sentencesOf(how)[0], "`") {
		d.addLasting(1, text.Sentence(how))
	}
	return []*draft{d}
}

// addLasting is like addUpTo, and also stops at what is about one day or about the person.
func (d *draft) addLasting(most int, s string) {
	for i, sentence := range sentencesOf(s) {
		if i == most || passing().MatchString(sentence) || isPersonal(sentence) || !d.add(sentence) {
			return
		}
	}
}

// labelled returns the text of the part that has a label.
func labelled(items []*markdown.Item, label string) string {
	for i, item := range items {
		switch {
		case item.Role == markdown.Verbatim:
		case labelOf(item.Text) == label:
			_, rest, _ := strings.Cut(strings.Replace(withList(items, i), "：", ":", 1), ":")
			return strings.TrimSpace(rest)
		case labelOf(item.Heading()+":") == label:
			return withList(items, i)
		}
	}
	return ""
}

var partLabel = text.Pattern(`(?i)^(?:(why|reason)(?: it matters| this matters)?|(how) to apply)\s*[:：]`)

// labelOf returns "why" or "how" for a text that starts one of those parts.
func labelOf(s string) string {
	switch found := partLabel().FindStringSubmatch(s); {
	case found == nil:
		return ""
	case found[1] != "":
		return "why"
	}
	return "how"
}
