package toolchain

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Diagnostic is one complaint of a linter.
type Diagnostic struct {
	Linter  string // empty if the output does not tell
	Rule    string
	File    string
	Message string
	Line    string // the line of output that names the rule
	Source  string // the offending line of code, if the output shows it
	Warning bool
}

// A LintFormat is how a linter words a complaint.
type LintFormat struct {
	// Pattern names its groups for what they hold: linter, rule, file, message
	// and level. Yields stands in for its Want.
	Pattern
	Linter string
	// Finish, if set, adds what the lines around tell. It reports false if they
	// show that the line is no complaint after all.
	Finish func(*Diagnostic, Place) bool
	Yields Diagnostic // from the sample, but for its Line
}

// Place is one line among those of an output.
type Place struct {
	Lines []string
	At    int
	File  string // the last one named on a line of its own
}

// after returns the lines that may belong to a complaint made here.
func (p Place) after() []string {
	const most = 7
	return p.Lines[p.At+1 : min(len(p.Lines), p.At+1+most)]
}

// Read returns the complaint that is made at a place, if it has this format.
func (f *LintFormat) Read(p Place) (Diagnostic, bool) {
	groups := f.Match(p.Lines[p.At])
	if groups == nil {
		return Diagnostic{}, false
	}
	d := Diagnostic{Linter: f.Linter, Line: p.Lines[p.At]}
	for i, field := range f.compiled.SubexpNames() {
		switch field {
		case "linter":
			d.Linter = groups[i]
		case "rule":
			d.Rule = groups[i]
		case "file":
			d.File = groups[i]
		case "message":
			d.Message = groups[i]
		case "level":
			d.Warning = slices.Contains([]string{"warning", "note", "⚠", "!"}, groups[i])
		}
	}
	complains := f.Finish == nil || f.Finish(&d, p)
	return d, complains
}

// LintFormats returns those of every ecosystem, in the order to try them.
var LintFormats = sync.OnceValue(func() (all []*LintFormat) {
	for _, e := range ecosystems() {
		all = append(all, e.Linters.Formats...)
	}
	return all
})

var sourceLine = text.Pattern(`^(?:> *)?\d+ [|│] ?(.*)`)

// markedSource returns the line of a code frame that is underlined.
func markedSource(frame []string) string {
	for i := 1; i < len(frame); i++ {
		if g := sourceLine().FindStringSubmatch(frame[i-1]); g != nil && strings.HasPrefix(strings.TrimLeft(frame[i], "|│ \t"), "^") {
			return strings.TrimSpace(g[1])
		}
	}
	return ""
}
