package diagnose

import "github.com/git-knowledge/git-knowledge/internal/text"

var environmental = text.Pattern(`ENOTFOUND|EAI_AGAIN|EACCES|EPERM|ECONNREFUSED|EADDRINUSE|denied|not permitted|refused|daemon|resolve host|unreachable|` +
	`already in use|ead-only file system|(?:is not|must be) set\b|environment variable`)

// Environmental reports whether an error is about the network or the machine,
// so that no edit to the code caused it.
func Environmental(line string) bool { return environmental().MatchString(line) }

var passing = text.Pattern(`(?i)timed? ?out|HTTP 5\d\d|\b50[234]\b|rate limit|temporar|try again later|in progress|interrupted|ECONNRESET|index\.lock|` +
	`conflict|could not apply|failed to push|already exists|already used by|would be overwritten|unstaged changes|nothing to commit|pathspec|` +
	`import cycle|cannot import name|did not match any|no tests? (?:found|ran|files)`)

// Passing reports whether an error tells of a state that soon passes: a busy
// server, a merge in progress, an edit half made.
func Passing(line string) bool { return passing().MatchString(line) }

var lacking = text.Pattern(`(?i)connection refused|ECONNREFUSED|(?:could not|cannot|can't|unable to) (?:connect|find|resolve|load)|(?:does not|doesn't) exist|` +
	`no such (?:file|table)|no module named|no exported member|unresolved (?:reference|import)|migrations are pending|pending migration`)

// Lacks reports whether an output has a line that [Lacking] would return.
func Lacks(output string) bool {
	_, found := Lacking(output)
	return found
}

// Lacking returns the first line that says something is absent: a service, a
// table, a module. Among the errors of tests or a compiler, that is the one
// that a set-up step can cure.
func Lacking(output string) (Error, bool) {
	for line := range lines(output) {
		if lacking().MatchString(line) {
			return Error{Class: Other, Line: line}, true
		}
	}
	return Error{}, false
}
