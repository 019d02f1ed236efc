package diagnose

import (
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/keywords"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Class is a sort of error.
type Class uint8

// The classes. Those before Other are faults in how a command was invoked, and
// name their Subject; no edit to the code causes or cures them.
const (
	MissingTool   Class = iota + 1 // Subject is the program
	BadFlag                        // Subject is the flag
	BadValue                       // Subject is a field that the tool does not know
	BadSubcommand                  // Subject is the subcommand or task
	ExtraArgument                  // Subject is the argument
	BadGlob                        // Subject is the pattern
	ReadOnlyName                   // Subject is the shell variable
	MissingPath                    // Subject is the path
	Other
)

// Error is an error message found in some output.
type Error struct {
	Class   Class
	Subject string
	Line    string
}

const (
	quote = "[\"'`‘’]?"
	name  = quote + "([^\\s\"'`‘’,]+?)" + quote
	flag  = quote + `(--?\w[\w.-]*)`
	// Shells name themselves, or the script or function, before a message.
	shellSays = `^(?:[\w()/.-]+:(?: line)? ?(?:\d+: ?)?)`
)

var invocationErrors = []struct {
	class  Class
	shapes []shape
}{
	{MissingTool, []shape{
		when("ommand not found: ", `[Cc]ommand not found: (\S+)$`),
		when("not found", shellSays+`?([\w.+-]+): (?:command )?not found$`),
		when("is not recognized", name+` is not recognized as`),
		when(`" not found`, `Command "([\w.-]+)" not found`),
		when("Failed to spawn", "Failed to spawn: "+name+"$"),
		when("executable file not found", `"([\w.-]+)": executable file not found`),
		when(": No module named", `python[\d.]*(?:\.exe)?: No module named ([\w.]+)`),
		when("No such file", `^(?:(?:/usr/bin/)?env|make(?:\[\d+\])?): `+quote+`([\w.+-]+)`+quote+`: No such file`),
	}},
	{BadFlag, []shape{
		when("nknown ", `[Uu]nknown (?:flag|(?:command-line )?option|switch|argument|arguments|primary or operator):? `+flag),
		when("unknown ", "unknown (?:option|switch) `([\\w-]+)'|unknown shorthand flag: '(\\w)'"),
		when("nrecogni", `[Uu]nrecogni[sz]ed (?:arguments?|option|flag|command.line option):? `+flag),
		when("rgument", `(?:[Uu]nexpected|Found) argument `+flag),
		when(" option", `(?:[Nn]o such|[Ii]nvalid|[Bb]ad) option:? `+flag+`|(?:illegal|invalid) option -- `+quote+`(\w)`),
		when("not defined", `flag provided but not defined: `+flag),
	}},
	{BadValue, []shape{when("nknown ", `^(?:\w+: )?[Uu]nknown (?:JSON )?(?:field|linters?|format|reporter):? `+name+`(?:$|, run )`)}},
	{BadSubcommand, []shape{
		when("command", `(?:[Uu]nrecogni[sz]ed|[Uu]nknown|[Nn]o such) (?:sub)?command:? `+name+`(?:\.?$| for )`),
		when("is not a ", name+` is not a \w+ command`),
		when("Missing script:", `Missing script: `+name+`$`),
		when("Script not found", `Script not found `+name+`$`),
		when("No rule to make target", `No rule to make target `+name+`\. `),
		when("ask ", `[Tt]ask `+name+` (?:not found|does not exist)|no task `+name+` found`),
		when("recipe", `does not contain recipe `+name+`\.?$`),
		when("Unknown lifecycle phase", `Unknown lifecycle phase "([^"]+)"`),
		when(" task ", `(?:Could not find|know how to build) task `+name+`(?: |$)|The task "([^"]+)" could not be found`),
		when("Couldn't find a script", `Couldn't find a script named "([^"]+)"`),
		when("is not defined", `Command "([^"]+)" is not defined`),
		when("unknown target", `unknown target '([^']+)'`),
	}},
	{ExtraArgument, []shape{when("nexpected argument", `[Uu]nexpected argument '(.+)' found`)}},
	{BadGlob, []shape{when("no matches found: ", shellSays+`no matches found: (.+)`)}},
	{ReadOnlyName, []shape{when("read-only variable: ", shellSays+`read-only variable: (\w+)$`)}},
	{MissingPath, []shape{
		when("no such file or directory: ", shellSays+`no such file or directory: (\S+)$`),
		when("cannot open ", `cannot open (\S+): No such file`),
		when("o such file or directory", `(?:^|\s)`+name+`(?: for reading)?: (?:open: |\[Errno 2\] )?[Nn]o such file or directory`),
		when("file or directory not found: ", `file or directory not found: (\S+)`),
	}},
}

var (
	errorLine = []shape{
		when("rror", `^(?:[\w.-]+:? )?(?:[Ee]rror|fatal error)(?:\[\w+\])?:? \S|^[\w.]*[a-z]Error(?: \[\w+\])?: \S|^level=error msg=`),
		when("ERR", `^(?:\w+ )?\[?ERROR\]?:? \S|^ERR_[A-Z_]+[ \x{2009}]`),
		when("Exception", `^[\w.$]+Exception: \S`),
		when("atal", `^(?:[\w.-]+: )?[Ff]atal: \S`),
		when("FATAL", `^FATAL:? \S`),
		when("panic: ", `^panic: `),
		when("× ", `^× \S`),
		when("CMake Error: ", `^CMake Error: \S`),
		when("** (", `^\*\* \([\w.]+\) \S`),
		when("::", `^(?:[A-Z]\w+::)+[A-Z]\w+: \S`),
		when(":in ", `^\S+:\d+:in .+ \((?:LoadError|(?:\w+::)+\w+)\)$`),
		when("Fatal error: ", `^(?:PHP )?Fatal error: `),
		when(": error ", `: error (?:MSB|NETSDK|NU)\d+: `),
		when("*** No ", `^g?make: \*\*\* No targets`),
		npmCause,
	}
	// npmCause is the one line of npm's report that says what went wrong.
	npmCause = when("npm ", `^npm (?:ERR!|error) (?:E[A-Z]{4,}|enoent|notsup) \S`)
	// idle is what a tool says when it found nothing to do, and yet exits with 0.
	idle = text.Pattern(`(?m)^(?:No projects matched the filters.*|No test configuration file found!|No tests were found!!!)`)
	// complaintWords are looser, for output that has no line announcing itself as an error.
	complaintWords = sync.OnceValue(func() *keywords.Set[struct{}] {
		set := new(keywords.Set[struct{}])
		for phrase := range strings.SplitSeq("cannot,can't,could not,couldn't,unable to,must,require,requires,required,needed,missing,"+
			"not set,not found,not installed,not running,not permitted,not supported,not allowed,denied,refused,exclude,excludes,"+
			"invalid,no such,unknown,out of date,outdated,are pending,is not a", ",") {
			set.Add(phrase, struct{}{})
		}
		return set
	})
	// Lines that point into source code, or repeat it, are about the edit in hand.
	aboutCode = text.Pattern(`^\S+\.\w+[:(]\d+|error\[E\d+\]|error TS\d+|^Error Trace:|^(?:Syntax|Name|Type|Reference|Attribute|Key|Index|Indentation|Assertion|Value)Error|^(?:>? ?\d+ *[|│]|[-+] |at |File "|raise |[Uu]sage:|hint:|help:|warning|\$ |> )|^error during build|^An error occurred while loading|Uncaught (?:Type|Parse|ArgumentCount)?Error|[;{]$|expect\(`)
	// These point into a file too, but that is only where the trouble surfaced.
	aboutSetUp = text.Pattern(`^\S+:\d+:in |: error (?:MSB|NETSDK|NU)\d`)
)

// Errors returns the error messages in output, in order, at most limit of them.
// If no line announces itself as an error, lines that read like complaints
// stand in. Complaints about the code itself, and task runners' footers, are left out.
func Errors(output string, limit int) []Error {
	var found, complaints []Error
	if e, ok := gradleCause(output); ok {
		return []Error{e}
	}
	for line := range lines(output) {
		if len(found) == limit {
			break
		}
		if e, ok := invocationError(line); ok {
			found = append(found, e)
			continue
		}
		announced := matchAny(errorLine, line) != nil
		if !announced && (len(found) > 0 || len(complaints) == limit || len(output) > 4000 || !complains(line)) ||
			aboutCode().MatchString(line) && (!announced || !aboutSetUp().MatchString(line)) ||
			matchAny(footers, line) != nil && npmCause.match(line) == nil || len(strings.Fields(line)) < 3 {
			continue
		}
		if announced {
			found = append(found, Error{Class: Other, Line: line})
		} else {
			complaints = append(complaints, Error{Class: Other, Line: line})
		}
	}
	if len(found) == 0 {
		return complaints
	}
	return found
}

func complains(line string) bool {
	line = " " + strings.ToLower(line) + " "
	inWord := func(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_' }
	for match := range complaintWords().In(line) {
		if !inWord(line[match.Start-1]) && !inWord(line[match.End]) {
			return true
		}
	}
	return false
}

// gradleCause returns the innermost of the causes that Gradle lists under a heading.
func gradleCause(output string) (Error, bool) {
	_, report, _ := strings.Cut(output, "* What went wrong:")
	report, _, _ = strings.Cut(report, "* Try:")
	cause := ""
	for line := range lines(report) {
		if inner, nested := strings.CutPrefix(line, "> "); nested || cause == "" {
			cause = inner
		}
	}
	if e, ok := invocationError(cause); ok {
		return e, true
	}
	return Error{Class: Other, Line: cause}, cause != ""
}

// InvocationErrors returns only the errors that name their subject. It is much
// faster than [Errors].
func InvocationErrors(output string) []Error {
	var found []Error
	for line := range lines(output) {
		if e, ok := invocationError(line); ok {
			found = append(found, e)
		}
	}
	return found
}

func invocationError(line string) (Error, bool) {
	// Every shape has a colon, a quote, or a word that is rare in other output.
	if !strings.Contains(line, ": ") && !strings.Contains(line, "nknown") && !strings.Contains(line, " not ") && !strings.Contains(line, "n't ") {
		return Error{}, false
	}
	for _, kind := range invocationErrors {
		if groups := matchAny(kind.shapes, line); groups != nil {
			return Error{kind.class, strings.Join(groups[1:], ""), line}, true
		}
	}
	return Error{}, false
}
