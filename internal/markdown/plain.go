package markdown

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	goldtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Plain returns a line of Markdown without its escapes, comments and bold marks. Code spans stay.
func Plain(line string) string {
	source := []byte(line)
	return plain(inlineParser().Parse(goldtext.NewReader(source)), source)
}

var inlineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 0),
			util.Prioritized(parser.NewRawHTMLParser(), 1),
			util.Prioritized(parser.NewEmphasisParser(), 2),
		),
	)
})

func plain(node ast.Node, source []byte) string {
	switch node := node.(type) {
	case *ast.Text:
		return string(util.UnescapePunctuations(node.Value(source)))
	case *ast.CodeSpan:
		rest := string(source[node.Pos():])
		_, _, after := CutSpan(rest)
		return strings.TrimSuffix(rest, after)
	case *ast.RawHTML:
		if tag := node.Segments.Value(source); !bytes.HasPrefix(tag, []byte("<!--")) {
			return string(tag)
		}
		return ""
	case *ast.Emphasis:
		mark := strings.Repeat(string(source[node.Pos()]), node.Level)
		inside := plainChildren(node, source)
		// To Markdown, __init__ is bold too, and so is the middle of a/**/b or c/**/d.
		if mark == "**" && !strings.HasPrefix(inside, "/") {
			return inside
		}
		return mark + inside + mark
	}
	return plainChildren(node, source)
}

func plainChildren(node ast.Node, source []byte) string {
	var out strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		out.WriteString(plain(child, source))
	}
	return out.String()
}
