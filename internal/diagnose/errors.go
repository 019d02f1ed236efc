package diagnose

import (
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/keywords"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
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

// invocationErrors are tried in order.
var invocationErrors = sieveFor(toolchain.MissingTool, toolchain.BadFlag, toolchain.BadValue, toolchain.BadSubcommand,
	toolchain.ExtraArgument, toolchain.BadGlob, toolchain.ReadOnlyName, toolchain.MissingPath)

var classes = [...]Class{toolchain.MissingTool: MissingTool, toolchain.BadFlag: BadFlag, toolchain.BadValue: BadValue, toolchain.BadSubcommand: BadSubcommand,
	toolchain.ExtraArgument: ExtraArgument, toolchain.BadGlob: BadGlob, toolchain.ReadOnlyName: ReadOnlyName, toolchain.MissingPath: MissingPath}

// complaintWords are looser, for output that has no line announcing itself as an error.
var complaintWords = sync.OnceValue(func() *keywords.Set[struct{}] {
	set := new(keywords.Set[struct{}])
	for phrase := range strings.SplitSeq("cannot,can't,could not,couldn't,unable to,must,require,requires,required,needed,missing,"+
		"not set,not found,not installed,not running,not permitted,not supported,not allowed,denied,refused,exclude,excludes,"+
		"invalid,no such,unknown,out of date,outdated,are pending,is not a", ",") {
		set.Add(phrase, struct{}{})
	}
	return set
})

// Errors returns the error messages in output, in order, at most limit of them.
// If no line announces itself as an error, lines that read like complaints
// stand in. Complaints about the code itself, and task runners' footers, are left out.
func Errors(output string, limit int) []Error {
	const brief = 4000 // bytes; a longer output is bound to have words of complaint
	var found, complaints []Error
	if e, ok := reportedCause(output); ok {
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
		announced := announces(line)
		wantsComplaints := len(found) == 0 && len(complaints) < limit && len(output) <= brief
		candidate := announced || wantsComplaints && complains(line)
		if !candidate || besideThePoint(line, announced) {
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

// announces reports whether a line says of itself that it is an error.
func announces(line string) bool { return toolchain.ErrorLine.In(line) || toolchain.Cause.In(line) }

// besideThePoint reports whether an error or a complaint cannot tell why a command would not run.
func besideThePoint(line string, announced bool) bool {
	aboutSetUp := announced && toolchain.AboutSetUp.In(line)
	aboutCode := !aboutSetUp && toolchain.AboutCode.In(line)
	footer := toolchain.Footer.In(line) && !toolchain.Cause.In(line)
	return aboutCode || footer || len(strings.Fields(line)) < 3
}

func complains(line string) bool {
	line = " " + strings.ToLower(line) + " "
	inWord := func(c byte) bool {
		letter := 'a' <= c && c <= 'z'
		digit := '0' <= c && c <= '9'
		return letter || digit || c == '_'
	}
	for match := range complaintWords().In(line) {
		if !inWord(line[match.Start-1]) && !inWord(line[match.End]) {
			return true
		}
	}
	return false
}

// reportedCause returns the innermost of the causes that a tool lists under a heading.
func reportedCause(output string) (Error, bool) {
	for _, r := range toolchain.Reports() {
		_, report, _ := strings.Cut(output, r.Start)
		report, _, _ = strings.Cut(report, r.End)
		cause := ""
		for line := range lines(report) {
			if inner, nested := strings.CutPrefix(line, r.Nested); nested || cause == "" {
				cause = inner
			}
		}
		if e, ok := invocationError(cause); ok {
			return e, true
		}
		if cause != "" {
			return Error{Class: Other, Line: cause}, true
		}
	}
	return Error{}, false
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
	for meaning, match := range invocationErrors().in(line) {
		return Error{classes[meaning], subject(match), line}, true
	}
	return Error{}, false
}
