package exchange

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A Markdown parser would add 0.8 ms to the start of every command, hooks included.
type markdownShapes struct{ bullet, heading, rule, fence, comment, noClaim, ours, forbids, orders *regexp.Regexp }

var shapes = sync.OnceValue(func() markdownShapes {
	return markdownShapes{
		bullet:  regexp.MustCompile(`^([\s\p{Zs}]*)(?:[-*+•]|\d{1,9}[.)])[\s\p{Zs}]+(.*)`),
		heading: regexp.MustCompile(`^ {0,3}#{1,6}\s+(.*)`),
		rule:    regexp.MustCompile(`^\s*(?:(?:[-*_] *){3,}|=+ *)$`),
		fence:   regexp.MustCompile("^\\s*(?:[-*+] +|\\d+[.)] +)?(```+|~~~+)[^`]*$"),
		comment: regexp.MustCompile(`(?s)\A---\n\w[\w-]*:.*?\n---\n|` + "`[^`\n]+`" + `|<!--.*?-->`),
		noClaim: regexp.MustCompile(`^\[[ xX]\] |^\[[^\]]*\]\([^)]*\)$|^[!-~]*$`), // a to-do, a link or one word
		ours:    regexp.MustCompile(" \\(`[0-9a-f]{8}`[^()]*\\)$"),
		forbids: regexp.MustCompile(`(?i)^\W*(?:never|avoid|don['’]t|do not)\b`),
		orders:  regexp.MustCompile(`(?i)^\W*(?:always|use|prefer|keep|follow)\b|\b(?:must|should)\b`),
	}
})

// A bullet is a list item's first paragraph.
type bullet struct {
	line, indent int
	text         string
	heading      string
	parent       *bullet
}

// leadsIn reports whether a bullet is only the start of those below it.
func (b *bullet) leadsIn() bool { return strings.HasSuffix(strings.TrimRight(b.text, "*_"), ":") }

func (b *bullet) statement() string {
	if b.parent != nil && b.parent.leadsIn() {
		return b.parent.statement() + " " + b.text
	}
	return b.text
}

func readMarkdown(content string) (rows []Row) {
	for _, b := range bullets(text.Plain(content)) {
		statement := text.OneLine(b.statement())
		if b.leadsIn() || shapes().noClaim.MatchString(statement) {
			continue
		}
		statement = markdown.Plain(shapes().ours.ReplaceAllString(statement, ""))
		rows = append(rows, Row{Line: b.line, Finding: format.Finding{
			Content: statement, Kind: kindOf(b.heading, statement), Scope: format.Project, Confidence: 0.9, Miner: format.PersonMiner,
		}})
	}
	return rows
}

// bullets leaves out front matter, comments, fenced code and our own blocks.
func bullets(content string) (all []*bullet) {
	content = shapes().comment.ReplaceAllStringFunc(content, func(found string) string {
		if found[0] == '`' {
			return found
		}
		return strings.Repeat("\n", strings.Count(found, "\n"))
	})
	var heading, previous string
	var last *bullet // the latest of the list that we are in
	var state lineState
	open := false // the next line may continue it
	for n, line := range strings.Split(strings.ReplaceAll(content, "\t", "    "), "\n") {
		item, title := shapes().bullet.FindStringSubmatch(line), shapes().heading.FindStringSubmatch(line)
		switch trimmed := strings.TrimSpace(line); {
		case state.next(line) != prose || trimmed == "":
			open = false
		case title != nil:
			heading, last, open = title[1], nil, false
		case shapes().rule.MatchString(line):
			if last == nil && previous != "" { // it underlines a heading
				heading = previous
			}
			last, open = nil, false
		case item != nil:
			b := &bullet{line: n + 1, indent: len(item[1]), text: strings.TrimSpace(item[2]), heading: heading, parent: last}
			for b.parent != nil && b.parent.indent >= b.indent {
				b.parent = b.parent.parent
			}
			all, last, open = append(all, b), b, true
		case open && !strings.ContainsAny(trimmed[:1], "|>"):
			last.text += " " + trimmed
		case line[0] != ' ':
			last, open = nil, false
		}
		previous = strings.TrimSpace(line)
	}
	return all
}

// lineState follows a Markdown file in and out of fenced code and our blocks.
type lineState struct {
	fence   string
	inBlock bool
}

type lineSort int

const (
	prose lineSort = iota
	fenced
	ours
)

func (s *lineState) next(line string) lineSort {
	trimmed := strings.TrimSpace(line)
	switch fence := shapes().fence.FindStringSubmatch(strings.TrimRight(line, "\r\n")); {
	case s.fence != "":
		if strings.HasPrefix(trimmed, s.fence) && strings.Trim(trimmed, s.fence[:1]) == "" {
			s.fence = ""
		}
		return fenced
	case s.inBlock || opensBlock(trimmed):
		s.inBlock = trimmed != blockEnd
		return ours
	case fence != nil:
		s.fence = fence[1]
		return fenced
	}
	return prose
}

// kindOf goes by the heading, and else by how the statement is put.
func kindOf(heading, statement string) format.Kind {
	heading = strings.ToLower(heading)
	cues := []struct {
		kind  format.Kind
		words []string
	}{
		{format.AntiPattern, []string{"anti-pattern", "antipattern", "anti pattern"}},
		{format.ToolQuirk, []string{"quirk"}},
		{format.Pitfall, []string{"pitfall", "gotcha", "troubleshoot", "known issue", "caveat"}},
		{format.Convention, []string{"convention", "style", "guideline", "rules"}},
		{format.Pattern, []string{"pattern"}},
		{format.Question, []string{"open question"}},
		{format.Fact, []string{"facts"}},
	}
	for _, cue := range cues {
		if slices.ContainsFunc(cue.words, func(word string) bool { return strings.Contains(" "+heading, " "+word) }) {
			return cue.kind
		}
	}
	switch {
	case shapes().forbids.MatchString(statement):
		return format.AntiPattern
	case shapes().orders.MatchString(statement):
		return format.Convention
	}
	return format.Fact
}
