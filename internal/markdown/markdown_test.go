package markdown

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func TestText(t *testing.T) {
	for in, want := range map[string]string{
		"Run `go test ./...` in my_dir.":  "Run `go test ./...` in my_dir.",
		"Ask @ops, see #12.":              "Ask `@ops`, see `#12`.",
		"[x](https://example.com) *now*":  "`[x](https://example.com)` \\*now\\*",
		"1. a\n\n# <b>":                   "1\\. a \\# \\<b\\>",
		"``a `b` c`` and an unclosed `":   "`` a `b` c `` and an unclosed \\`",
		"\x1b[31m`a`@b &commat;c org/r#1": "`a` `@b` \\&commat;c `org/r#1`",
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestTextRendersAsTextAndCode(t *testing.T) {
	pieces := strings.Split("`|``|```| | |\n|\\|*|**|_|__|~~|[|]|(|)|<b>|<!--|&amp;|&#64;|#|#1|@a|a@b.co|http://a.co|www.a.co|-|+|1.|>|=|!|a|b|:|.", "|")
	code, live := regexp.MustCompile(`<code>.*?</code>`), regexp.MustCompile(`<|@\w|#\d`)
	renderer, random := goldmark.New(goldmark.WithExtensions(extension.GFM)), rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var in string
		for range 1 + random.IntN(8) {
			in += pieces[random.IntN(len(pieces))]
		}
		for _, escaped := range []string{Text(in), Code(in)} {
			var html strings.Builder
			if err := renderer.Convert([]byte(escaped), &html); err != nil {
				t.Fatal(err)
			}
			inside := strings.TrimSuffix(strings.TrimPrefix(html.String(), "<p>"), "</p>\n")
			if live.MatchString(code.ReplaceAllString(inside, " ")) {
				t.Fatalf("%q became %q, which renders as %q", in, escaped, html.String())
			}
		}
	}
}

func TestPlain(t *testing.T) {
	for in, want := range map[string]string{
		"**Tests**: run `a\\_b **c**`":            "Tests: run `a\\_b **c**`",
		`a \<b\> \\ C:\dir`:                       `a <b> \ C:\dir`,
		"dist/** or **/*.go, __init__.py, *this*": "dist/** or **/*.go, __init__.py, *this*",
		"a **b \\** c":                            "a **b ** c",
		"***a*** in List<T><!-- b --> ``c ` d``":  "*a* in List<T> ``c ` d``",
		"src/**/a and lib/**/b":                   "src/**/a and lib/**/b",
	} {
		if got := Plain(in); got != want {
			t.Errorf("Plain(%q) = %q, want %q", in, got, want)
		}
	}
}
