// Package toolchain holds what we know of each ecosystem: its programs, their
// flags, the files they keep and what they print. It is data, which the shell,
// diagnose and checkout packages and the rules apply.
//
// To add an ecosystem, write a file with a function that returns its
// [Ecosystem], and add that function to the list in this file. Give each
// [Pattern] a sample that the tool really printed; the tests refuse one without.
package toolchain

import (
	"strings"
	"sync"
)

// ecosystems are built on first use, so that they cost nothing at start. Where
// patterns of two match one line, the earlier wins: Pylint's and SwiftLint's
// complaints have the form of golangci-lint's too.
var ecosystems = sync.OnceValue(func() []Ecosystem {
	return []Ecosystem{
		posix(),
		powerShell(),
		git(),
		taskRunners(),
		python(),
		apple(),
		golang(),
		node(),
		rust(),
		jvm(),
		dotnet(),
		ruby(),
		php(),
		cFamily(),
		dart(),
		elixir(),
		zig(),
		haskell(),
		ocaml(),
		lua(),
		perl(),
		containers(),
		cloud(),
		environments(),
		databases(),
		documents(),
		common(), // last, as its patterns are the loosest
	}
})

// Ecosystem is a language, or a family of tools. Every field is optional.
//
// What a [Program] says holds for that program. The rest holds for any command,
// since a task or a script hides which tool it calls.
type Ecosystem struct {
	Programs []Program
	Flags    Flags
	Names    Names
	Files    Files
	Linters  Linters
	Output   Output
	Reports  []Report
}

// Flags sorts the flags of an ecosystem's programs.
type Flags struct {
	Leading        Words // take the next word, when they come before a subcommand
	Container      Words // take the next word, when given to a launcher with an operand
	Valued         Words // may take the next word; written without their dashes
	Cosmetic       Words // change only what a command prints
	CosmeticValued Words // the cosmetic ones whose value may be the next word
	Settings       Words // take a value that belongs to the project, not to one occasion
	Selectors      Words // pick the tests or packages of one occasion
	Evasive        Words // make a command succeed by not doing its job
	Fixing         Words // make a linter mend what it finds
	Redirecting    Words // may turn a runner to another manifest
}

// Names sorts the words that name subcommands and tasks.
type Names struct {
	Purposes          map[Purpose]Words // the words that tell what a task or subcommand is for
	Groups            Words             // subcommands that take another
	Queries           Words             // subcommands that only report
	QueryVerbs        Words             // stand before a dash in the names of programs that only report
	ManagerCommands   Words             // a package manager's own, so not tasks
	Providers         Words             // make, fetch or start something
	Actions           Words             // first operands that say what to do, not what to do it to
	Dispatchers       Words             // scripts of frameworks, which take a subcommand
	Generators        Words             // generate code, whatever their own subcommand
	FormattingLinters Words             // linters whose "format" task mends what they find
}

// Files sorts the names of files. A stem is a name up to its first dot.
type Files struct {
	ManifestStems Words // show where a project is
	CommonStems   Words // recur in folder after folder
	IndexStems    Words // stand for their folder
	Wholes        Words // folders that hold all of a project's code or tests
}

// Words is a list of words with white space between them.
type Words string

// Has reports whether word is in the list. It suits a short one.
func (w Words) Has(word string) bool {
	if word == "" || !strings.Contains(string(w), word) {
		return false
	}
	for listed := range strings.FieldsSeq(string(w)) {
		if listed == word {
			return true
		}
	}
	return false
}

func (w Words) list() []string { return strings.Fields(string(w)) }

// union returns a test for the words that any ecosystem has in one field.
func union(field func(*Ecosystem) Words) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for _, e := range ecosystems() {
			for _, word := range field(&e).list() {
				set[word] = true
			}
		}
		return set
	})
	return func(word string) bool { return set()[word] }
}

// Each of these reports whether any ecosystem has a word in the field of [Flags] that it is named for.
var (
	IsLeadingFlag        = union(func(e *Ecosystem) Words { return e.Flags.Leading })
	IsContainerFlag      = union(func(e *Ecosystem) Words { return e.Flags.Container })
	IsValuedFlag         = union(func(e *Ecosystem) Words { return e.Flags.Valued })
	IsCosmeticFlag       = union(func(e *Ecosystem) Words { return e.Flags.Cosmetic })
	IsCosmeticValuedFlag = union(func(e *Ecosystem) Words { return e.Flags.CosmeticValued })
	IsSettingFlag        = union(func(e *Ecosystem) Words { return e.Flags.Settings })
	IsSelectorFlag       = union(func(e *Ecosystem) Words { return e.Flags.Selectors })
	IsEvasiveFlag        = union(func(e *Ecosystem) Words { return e.Flags.Evasive })
	IsFixingFlag         = union(func(e *Ecosystem) Words { return e.Flags.Fixing })
	IsRedirectingFlag    = union(func(e *Ecosystem) Words { return e.Flags.Redirecting })
)

// Each of these does the same for a field of [Names].
var (
	IsGroup            = union(func(e *Ecosystem) Words { return e.Names.Groups })
	IsQuery            = union(func(e *Ecosystem) Words { return e.Names.Queries })
	IsQueryVerb        = union(func(e *Ecosystem) Words { return e.Names.QueryVerbs })
	IsManagerCommand   = union(func(e *Ecosystem) Words { return e.Names.ManagerCommands })
	IsProvider         = union(func(e *Ecosystem) Words { return e.Names.Providers })
	IsAction           = union(func(e *Ecosystem) Words { return e.Names.Actions })
	IsDispatcher       = union(func(e *Ecosystem) Words { return e.Names.Dispatchers })
	IsGenerator        = union(func(e *Ecosystem) Words { return e.Names.Generators })
	IsFormattingLinter = union(func(e *Ecosystem) Words { return e.Names.FormattingLinters })
)

// Each of these does the same for a field of [Files].
var (
	IsManifestStem = union(func(e *Ecosystem) Words { return e.Files.ManifestStems })
	IsCommonStem   = union(func(e *Ecosystem) Words { return e.Files.CommonStems })
	IsIndexStem    = union(func(e *Ecosystem) Words { return e.Files.IndexStems })
	IsWhole        = union(func(e *Ecosystem) Words { return e.Files.Wholes })
)
