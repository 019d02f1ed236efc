package diagnose

import (
	"slices"
	"strings"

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

var (
	// file.go:3:1: message (linter)
	parenthesised = when(")", `^(\S+\.\w+):\d+(?::\d+)?: (.+) \(([a-zA-Z][\w-]*(?::[\w-]+)?)\)$`)
	// file.py:3:1: E501 message
	coded = when(".py", `^(\S+\.pyi?):\d+:\d+: ([A-Z]{1,5}\d{3,4}):? (?:\[\*\] )?(.+)`)
	// file.py:3: error: message [rule], also from clang-tidy and shellcheck
	bracketed = when("]", `^(?:\[ERROR\] )?(\S+\.\w+):\d+(?::\d+)?: (?:(error|warning|note): )?(.+?) +\[([a-zA-Z][\w.-]+)(?:,-warnings-as-errors)?\]$`)
	rubocop   = when(".rb:", `^(\S+\.rb):\d+:\d+: [CWEF]: (?:\[\w+\] )?(\w+/\w+): (.+)`)
	// 3:1  error  message  rule, under a line that names the file
	stylish = when("  ", `^\d+:\d+ +(error|warning) +(.+?) {2,}(@?[\w-]+(?:/[\w-]+)*)$`)
	biome   = when("━", `(\S+?)(?::\d+:\d+)? (?:lint|assist)/\w+/(\w+) `)
	oxlint  = when("): ", `^([×x⚠!]) ([\w-]+)\(([\w/-]+)\): (.+)`)
	// The message and the place come on separate lines from ruff, rustc and clippy.
	headline   = when(" ", `^(?:([A-Z]{1,5}\d{3,4}) (?:\[\*\] )?|(error|warning): )(.+)`)
	arrow      = when("--> ", `^--> (\S+?):\d+:\d+`)
	clippyLink = when("clippy", `rust-clippy/\S+#(\w+)`)
	subRule    = text.Pattern(`^([A-Z]{1,2}\d{3,4}|[a-z]+(?:[A-Z-][a-zA-Z]+)+): `)
	sourceLine = text.Pattern(`^(?:> *)?\d+ [|│] ?(.*)`)
	onlyPath   = text.Pattern(`^\S+\.\w{1,6}$`)
)

// namedShapes are further one-line reports, whose groups are named for the fields they fill.
var namedShapes = []struct {
	linter string
	shape
}{
	// Codes that start with CS or TS are the compiler's own.
	{"", when("): ", `^(?P<file>\S+\.(?:cs|vb|fs))\(\d+,\d+\): (?P<level>error|warning) (?P<rule>(?:CA|IDE|SA|S|RCS|MA|xUnit)\d+|CS86\d\d|CS1591): (?P<message>.+?)(?: \(https\S+\))?(?: \[\S+\])?$`)},
	{"", when("[-Werror", `^(?P<file>\S+):\d+:\d+: error: (?P<message>.+) \[-Werror(?:=|,-W)(?P<rule>[\w+-]+)=?\]$`)},
	{"swiftlint", when(" Violation: ", `^(?P<file>\S+\.swift):\d+(?::\d+)?: (?P<level>error|warning): .+? Violation: (?P<message>.+) \((?P<rule>\w+)\)$`)},
	{"checkstyle", when(".java:[", `(?P<file>\S+\.java):\[[\d,]+\] \(\w+\) (?P<rule>\w+): (?P<message>.+)`)},
	{"dart", when(" • ", `^(?:info|warning) • (?P<message>.+) • (?P<file>\S+):\d+:\d+ • (?P<rule>\w+)$`)},
	{"dart", when(".dart:", `^(?:info|warning) - (?P<file>\S+):\d+:\d+ - (?P<message>.+) - (?P<rule>\w+)$`)},
	{"shellcheck", when("^ SC", `^\^-*\^ (?P<rule>SC\d+)(?: \(\w+\))?: (?P<message>.+)`)},
	{"shellcheck", when("^-- SC", `^\^-- (?P<rule>SC\d+)(?: \(\w+\))?: (?P<message>.+)`)},
	{"markdownlint", when(" MD0", `^(?P<file>\S+\.md):\d+(?::\d+)? (?:error )?(?P<rule>MD\d+)/\S+ (?P<message>[^\[]+[^\[ ])`)},
}

func namedDiagnostic(line string) (Diagnostic, bool) {
	for _, s := range namedShapes {
		if groups := s.match(line); groups != nil {
			field := map[string]string{}
			for i, name := range s.pattern().SubexpNames() {
				field[name] = groups[i]
			}
			return Diagnostic{Linter: s.linter, Rule: field["rule"], File: field["file"], Message: field["message"], Line: line,
				Warning: field["level"] == "warning"}, true
		}
	}
	return Diagnostic{}, false
}

// Diagnostics returns what linters reported in output.
func Diagnostics(output string) []Diagnostic {
	var found []Diagnostic
	var file string     // the last one named on a line of its own
	var open Diagnostic // a headline whose rule is yet to come
	all := slices.Collect(lines(output))
	for i, line := range all {
		next := all[i+1 : min(len(all), i+8)]
		if d, ok := oneLineDiagnostic(line, next); ok {
			found = append(found, d)
		} else if g := stylish.match(line); g != nil {
			found = append(found, Diagnostic{Linter: "eslint", Rule: g[3], File: file, Message: g[2], Line: line, Warning: g[1] == "warning"})
		} else if g := arrow.match(line); g != nil && i > 0 {
			open = Diagnostic{}
			if h := headline.match(all[i-1]); h != nil {
				open = Diagnostic{Linter: "ruff", Rule: h[1], File: g[1], Message: h[3], Line: all[i-1], Source: markedSource(next), Warning: h[2] == "warning"}
			}
			if open.Rule != "" {
				found = append(found, open)
			}
		} else if g := clippyLink.match(line); g != nil && open.Message != "" {
			open.Linter, open.Rule = "clippy", g[1]
			found, open = append(found, open), Diagnostic{}
		} else if !strings.Contains(line, " ") && onlyPath().MatchString(line) {
			file = line
		}
	}
	return found
}

func oneLineDiagnostic(line string, next []string) (Diagnostic, bool) {
	if d, ok := namedDiagnostic(line); ok {
		return d, true
	}
	d := Diagnostic{Line: line}
	if g := coded.match(line); g != nil {
		d.File, d.Rule, d.Message = g[1], g[2], g[3]
	} else if g := parenthesised.match(line); g != nil && !strings.Contains(line, "_test.go:") || g != nil && strings.ToLower(g[3]) == g[3] {
		d.File, d.Message, d.Rule = g[1], g[2], g[3]
		if sub := subRule().FindStringSubmatch(d.Message); sub != nil {
			d.Linter, d.Rule = d.Rule, sub[1]
		}
		if len(next) > 1 && next[1] == "^" {
			d.Source = next[0]
		}
	} else if g := bracketed.match(line); g != nil && (g[2] != "" || strings.HasSuffix(g[1], ".kt") || strings.HasSuffix(g[1], ".java")) {
		d.File, d.Warning, d.Message, d.Rule = g[1], g[2] != "error" && g[2] != "", g[3], g[4]
	} else if g := rubocop.match(line); g != nil {
		d.Linter, d.File, d.Rule, d.Message = "rubocop", g[1], g[2], g[3]
		if len(next) > 1 && strings.Trim(next[1], "^ .") == "" {
			d.Source = next[0]
		}
	} else if g := oxlint.match(line); g != nil {
		d.Linter, d.Rule, d.Message, d.Warning = g[2], g[3], g[4], g[1] == "⚠" || g[1] == "!"
	} else if g := biome.match(line); g != nil && len(next) > 0 {
		d.Linter, d.File, d.Rule, d.Source = "biome", g[1], g[2], markedSource(next)
		_, d.Message, _ = strings.Cut(next[0], " ")
		d.Line = strings.TrimRight(line, "━ ")
	}
	return d, d.Rule != ""
}

// markedSource returns the line of a code frame that is underlined.
func markedSource(frame []string) string {
	for i := 1; i < len(frame); i++ {
		if g := sourceLine().FindStringSubmatch(frame[i-1]); g != nil && strings.HasPrefix(strings.TrimLeft(frame[i], "|│ \t"), "^") {
			return strings.TrimSpace(g[1])
		}
	}
	return ""
}
