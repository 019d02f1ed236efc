package index

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// allow, on a line or the one above, exempts it.
const allow = "knowledge:allow"

// Pattern finds the lines that go against a finding.
type Pattern struct {
	*Finding
	expression *regexp.Regexp
	literal    string // is in every match, and far quicker to look for
	codeOnly   bool   // it passes over what a linter would: comments, strings and silenced lines
}

func newPattern(f *Finding, expression *regexp.Regexp, codeOnly bool) Pattern {
	parsed, _ := syntax.Parse(expression.String(), syntax.Perl) // it has compiled
	return Pattern{f, expression, literalIn(parsed), codeOnly}
}

// literalIn returns the longest text that an expression plainly requires.
func literalIn(e *syntax.Regexp) (longest string) {
	// The replacement character also matches a byte that is not UTF-8.
	if e.Op == syntax.OpLiteral && e.Flags&syntax.FoldCase == 0 && !slices.Contains(e.Rune, utf8.RuneError) {
		return string(e.Rune)
	}
	if e.Op == syntax.OpConcat || e.Op == syntax.OpCapture || e.Op == syntax.OpPlus {
		for _, part := range e.Sub {
			if literal := literalIn(part); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}

// Patterns returns those of the sound findings that have a match.
func Patterns(findings []*Finding) []Pattern { return patternsOf(findings, true) }

// Withheld returns those that [Patterns] leaves out.
func Withheld(findings []*Finding) []Pattern { return patternsOf(findings, false) }

func patternsOf(findings []*Finding, sound bool) (patterns []Pattern) {
	for _, f := range findings {
		if f.Match == "" || f.Sound() != sound {
			continue
		}
		if expression, err := regexp.Compile(f.Match); err == nil {
			patterns = append(patterns, newPattern(f, expression, f.Key.Topic() == format.TopicLint))
		}
	}
	return patterns
}

// forbidden matches the name in "never call `os.Exit`" or "instead of `print`".
var forbidden = text.Pattern("(?i)(?:\\b(?:never|avoid|do not|don['’]t)(?: (?:use|using|call|calling|import|importing))?|instead of|rather than|, not) `(\\w[\\w.:/-]{2,}\\w)(?:\\(\\))?`")

// Mentions returns patterns for the findings that have no match, but forbid a name in so many words.
func Mentions(findings []*Finding) (patterns []Pattern) {
	for _, f := range findings {
		prescribes := f.Kind == format.AntiPattern || f.Kind == format.Convention
		if f.Match != "" || !f.Sound() || !prescribes {
			continue
		}
		if name := forbidden().FindStringSubmatch(f.Content); name != nil {
			patterns = append(patterns, newPattern(f, regexp.MustCompile(`\b`+regexp.QuoteMeta(name[1])+`\b`), true))
		}
	}
	return patterns
}

// Covers reports whether the pattern applies to a file. Without globs it spares
// prose, which may well quote what it forbids.
func (p Pattern) Covers(file string) bool {
	prose := slices.ContainsFunc([]string{".md", ".mdc", ".mdx", ".rst"}, func(ext string) bool { return strings.HasSuffix(file, ext) })
	return format.Covers(p.Globs, file) && (len(p.Globs) > 0 || !prose)
}

var notCode = text.Pattern(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`" + `|//.*|/\*.*?(?:\*/|$)|^\s*\*\s.*|(?:^|\s)#(?:\s.*|$)`)

// Breaks reports whether a line goes against the finding.
func (p Pattern) Breaks(line Line) bool {
	if !strings.Contains(line.Text, p.literal) || !p.expression.MatchString(line.Text) || strings.Contains(line.Text, allow) {
		return false
	}
	// A comment at the end of the line above is about that line.
	above := strings.TrimSpace(line.Above)
	if above != "" && !strings.ContainsAny(above[:1], "/#*;<{@-") {
		above = ""
	}
	if strings.Contains(above, allow) {
		return false
	}
	return !p.codeOnly || !diagnose.Silences(above+line.Text) && p.expression.MatchString(notCode().ReplaceAllString(line.Text, `""`))
}

// Line is a line of a file with the line above it.
type Line struct {
	Number      int
	Text, Above string
}

// Lines returns all the lines of some text.
func Lines(content string) (lines []Line) {
	above := ""
	for line := range strings.Lines(content) {
		line = strings.TrimRight(line, "\r\n")
		lines, above = append(lines, Line{len(lines) + 1, line, above}), line
	}
	return lines
}
