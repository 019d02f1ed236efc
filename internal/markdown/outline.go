package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	goldtext "github.com/yuin/goldmark/text"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Role says what an [Item] is in its page.
type Role int

// The roles.
const (
	Paragraph Role = iota
	Bullet         // a list item's first paragraph
	Verbatim       // a line of code or a row of a table
)

// An Item is a piece of a page, with what it stands under.
type Item struct {
	Role     Role
	Line     int
	Text     string   // on one line, as [Plain] gives it
	Headings []string // the outermost first; a line in bold counts as one
	Lead     *Item    // the paragraph or bullet right above its list, if any
	Leads    bool     // a list hangs from it
}

// Heading returns the nearest heading, or "".
func (it *Item) Heading() string {
	if len(it.Headings) == 0 {
		return ""
	}
	return it.Headings[len(it.Headings)-1]
}

// Outline returns the items of a page in order. It leaves out front matter,
// comments, quotations and our own blocks.
func Outline(page string) []*Item {
	o := &outliner{source: []byte(blankOthers(AsTyped(page))), line: 1}
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	o.visit(blocks.Parse(goldtext.NewReader(o.source)), nil)
	return o.items
}

type outliner struct {
	source        []byte
	items         []*Item
	headings      [boldLevel + 1]string // by level
	line, counted int                   // the line of an offset
}

// boldLevel is that of a line in bold, below any real heading.
const boldLevel = 7

var boldLine = text.Pattern(`^[^\pL\d*]*\*\*[^*.]{1,60}\*\*:?\s*$`)

func (o *outliner) visit(container ast.Node, lead *Item) {
	for node := container.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			o.head(node.Level, node)
			lead = nil
		case *ast.List:
			if lead != nil {
				lead.Leads = true
			}
			o.visit(node, lead)
		case *ast.ListItem:
			o.visit(node, lead)
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			o.verbatim(node, 0)
		case *ast.Paragraph, *ast.TextBlock:
			lead = o.paragraph(node, lead)
		}
	}
}

func (o *outliner) head(level int, node ast.Node) {
	clear(o.headings[level:])
	o.headings[level] = wording(node.Lines().Value(o.source))
}

// paragraph adds a paragraph, and returns what leads in a list that follows it.
func (o *outliner) paragraph(node ast.Node, lead *Item) *Item {
	written := node.Lines().Value(o.source)
	inList := node.Parent().Kind() == ast.KindListItem
	if !inList && boldLine().Match(written) {
		o.head(boldLevel, node)
		return nil
	}
	role := Paragraph
	if inList && node.PreviousSibling() == nil {
		role = Bullet
	} else {
		lead = nil
	}
	if bytes.HasPrefix(written, []byte("|")) {
		o.verbatim(node, 0)
		return nil
	}
	prose, _, _ := bytes.Cut(written, []byte("\n|"))
	item := o.add(role, node.Pos(), wording(prose), lead)
	o.verbatim(node, 1+bytes.Count(bytes.TrimSpace(prose), []byte("\n")))
	return item
}

// verbatim adds a block's lines, from one on.
func (o *outliner) verbatim(node ast.Node, from int) {
	for i := from; i < node.Lines().Len(); i++ {
		line := node.Lines().At(i)
		o.add(Verbatim, line.Start, text.OneLine(string(line.Value(o.source))), nil)
	}
}

func (o *outliner) add(role Role, offset int, wording string, lead *Item) *Item {
	offset = max(offset, o.counted)
	o.line += bytes.Count(o.source[o.counted:offset], []byte("\n"))
	o.counted = offset
	headings := slices.DeleteFunc(slices.Clone(o.headings[:]), func(h string) bool { return h == "" })
	item := &Item{Role: role, Line: o.line, Text: wording, Headings: headings, Lead: lead}
	o.items = append(o.items, item)
	return item
}

func wording(written []byte) string {
	line := text.OneLine(string(written))
	if strings.ContainsAny(line, `*\<`) { // parsing is slow, and most lines have nothing for it
		line = Plain(line)
	}
	return strings.TrimSpace(line)
}
