package toolchain

import (
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Meaning is what a line of output tells.
type Meaning uint8

// The meanings. What is said of groups holds for those that take part in a match.
const (
	// Faults in how a command was invoked. The group is what the error is about.
	MissingTool Meaning = iota
	BadFlag
	BadValue
	BadSubcommand
	ExtraArgument
	BadGlob
	ReadOnlyName
	MissingPath

	ErrorLine  // it announces itself as an error
	Cause      // it is the one line of a task runner's footer that says what went wrong
	AboutCode  // it points into source code, or repeats it, and so is about the edit in hand
	AboutSetUp // it points into a file too, but that is only where the trouble surfaced
	Idle       // the tool found nothing to do, and yet exits with 0; tried on a whole output
	FailedCd   // the shell could not change its directory; tried on a whole output

	// Verdicts. Only summaries count: passing tests print "error:" too.
	TestsFailed
	CodeFailed   // a compiler or linter objected to the code
	TypesFailed  // a type checker did
	LayoutFailed // a formatter did
	Crashed
	Passed
	Footer // a task runner says that a task failed; the group, if any, names it

	FailedTest  // the groups are a test's name and, if the line has it, why it failed
	FailedSuite // the group starts a failed test's name, and the next line ends it with a colon
	TestError   // why the test above failed

	Label // the match stands before the lines of another program

	meanings
)

// Output is the lines that an ecosystem's tools print, by what they tell.
type Output map[Meaning]Patterns

// A Pattern recognises a line of output, which has no indentation and no [Label].
// It is compiled on first use.
type Pattern struct {
	Word string            // every match holds it, which spares most lines the pattern; only AboutCode may go without
	If   func(string) bool // a further cheap test, if the word is common
	Expr string

	// Sample is real output with a line that matches, and From the tool that
	// printed it. Unless From says that it is quoted from a public source, we
	// ran the tool, and have changed only the name of its folder.
	From, Sample string
	Want         []string // the groups of that match that are not empty

	once     sync.Once
	compiled *text.Regexp
}

// Pieces of patterns.
const (
	quote = "[\"'`‘’]?"
	name  = quote + "([^\\s\"'`‘’,]+?)" + quote
	flag  = quote + `(--?\w[\w.-]*)`
)

// Match returns the match in line and then its groups, or nil.
func (p *Pattern) Match(line string) []string {
	if !strings.Contains(line, p.Word) || p.If != nil && !p.If(line) {
		return nil
	}
	p.once.Do(func() { p.compiled = text.MustCompile(p.Expr) })
	return p.compiled.FindStringSubmatch(line)
}

// Patterns are tried in order.
type Patterns []*Pattern

// Match returns what the first pattern that matches does, or nil.
func (ps Patterns) Match(line string) []string {
	for _, p := range ps {
		if groups := p.Match(line); groups != nil {
			return groups
		}
	}
	return nil
}

// Patterns returns those of every ecosystem that have this meaning.
func (m Meaning) Patterns() Patterns { return patterns()[m] }

// Match returns the match and the groups of the first pattern that gives line this meaning, or nil.
func (m Meaning) Match(line string) []string { return m.Patterns().Match(line) }

// In reports whether line has this meaning.
func (m Meaning) In(line string) bool { return m.Match(line) != nil }

var patterns = sync.OnceValue(func() *[meanings]Patterns {
	var table [meanings]Patterns
	for _, e := range ecosystems() {
		for meaning, list := range e.Output {
			table[meaning] = append(table[meaning], list...)
		}
	}
	return &table
})

// A Report is a part of some output that lists the causes of a failure, outermost first.
type Report struct {
	Start, End string // what stands before and after it
	Nested     string // starts each cause but the first

	From, Sample string // as in a [Pattern]
	Want         string // the innermost cause
}

// Reports returns those of every ecosystem.
var Reports = sync.OnceValue(func() (all []Report) {
	for _, e := range ecosystems() {
		all = append(all, e.Reports...)
	}
	return all
})
