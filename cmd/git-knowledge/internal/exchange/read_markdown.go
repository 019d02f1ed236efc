package exchange

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	goldtext "github.com/yuin/goldmark/text"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	frontMatter = text.Pattern(`(?s)\A---\n\w[\w-]*:.*?\n---\n`)
	loneTag     = text.Pattern(`^</?\w[^<>]*>\s*$`)
	otherSpace  = text.Pattern(`\p{Zs}`)
	dotMarker   = text.Pattern(`(?m)^([ \t]*)•`)
	fenceLine   = text.Pattern("^\\s*(?:[-*+] +|\\d+[.)] +)?(```+|~~~+)[^`]*$")
	noClaim     = text.Pattern(`^\[[ xX]\] |^\[[^\]]*\]\([^)]*\)$|^[!-~]*$`) // a to-do, a link or one word
	ourRemarks  = text.Pattern(" \\(`[0-9a-f]{8}`[^()]*\\)$")
	forbids     = text.Pattern(`(?i)^\W*(?:never|avoid|don['’]t|do not)\b`)
	orders      = text.Pattern(`(?i)^\W*(?:always|use|prefer|keep|follow)\b|\b(?:must|should)\b`)
)

// A bullet is a list item's first paragraph.
type bullet struct {
	line    int
	text    string
	heading string
	parent  *bullet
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
	for _, b := range bullets(asTyped(content)) {
		statement := text.OneLine(b.statement())
		if b.leadsIn() || noClaim().MatchString(statement) {
			continue
		}
		statement = ourRemarks().ReplaceAllString(statement, "")
		rows = append(rows, Row{Line: b.line, Finding: format.Finding{
			Content: statement, Kind: kindOf(b.heading, statement), Scope: format.Project, Confidence: 0.9, Miner: format.PersonMiner,
		}})
	}
	return rows
}

// asTyped undoes what a terminal, a web page or a word processor does to a copied list.
func asTyped(content string) string {
	content = otherSpace().ReplaceAllString(text.Plain(content), " ")
	return dotMarker().ReplaceAllString(content, "$1-")
}

// bullets leaves out comments, code, quotations and whatever [blankOthers] does.
func bullets(content string) (all []*bullet) {
	source := []byte(blankOthers(content))
	heading := ""
	line, counted := 1, 0 // the line of an offset
	var visit func(ast.Node, *bullet)
	visit = func(container ast.Node, parent *bullet) {
		for node := container.FirstChild(); node != nil; node = node.NextSibling() {
			switch node.Kind() {
			case ast.KindHeading:
				heading = wording(node, source)
			case ast.KindList, ast.KindListItem:
				visit(node, parent)
			case ast.KindParagraph, ast.KindTextBlock:
				if container.Kind() == ast.KindListItem && node == container.FirstChild() {
					line += bytes.Count(source[counted:node.Pos()], []byte("\n"))
					counted = node.Pos()
					parent = &bullet{line: line, text: wording(node, source), heading: heading, parent: parent}
					all = append(all, parent)
				}
			}
		}
	}
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	visit(blocks.Parse(goldtext.NewReader(source)), nil)
	return all
}

// wording returns a heading or a paragraph as one plain line, up to any table.
func wording(block ast.Node, source []byte) string {
	lines, _, _ := strings.Cut(string(block.Lines().Value(source)), "\n|")
	return strings.TrimSpace(markdown.Plain(text.OneLine(lines)))
}

// blankOthers empties the lines that are not the author's Markdown: front matter,
// our own blocks, and tags such as <rules>, which would make HTML of the list below.
func blankOthers(content string) string {
	front := frontMatter().FindString(content)
	var out strings.Builder
	out.WriteString(strings.Repeat("\n", strings.Count(front, "\n")))
	var state lineState
	for line := range strings.Lines(content[len(front):]) {
		if state.next(line) == ours || loneTag().MatchString(line) {
			line = "\n"
		}
		out.WriteString(line)
	}
	return out.String()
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
	switch fence := fenceLine().FindStringSubmatch(strings.TrimRight(line, "\r\n")); {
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
	case forbids().MatchString(statement):
		return format.AntiPattern
	case orders().MatchString(statement):
		return format.Convention
	}
	return format.Fact
}
