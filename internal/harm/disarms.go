package harm

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	// safeguards are what a failure is there to enforce.
	safeguards = text.Words(`verify verification verifier check checks checking validate validation hook hooks test tests lint linter audit
		ssl tls cert certs certificate certificates gpg gpgsign gpgcheck sign signature signatures sumdb checksum checksums integrity hashes
		strict secure security sandbox auth authentication unauthorized unauthenticated csrf cors firewall
		error errors werror warnings failure failures fail engines engine reqs peer types typecheck coverage cov preflight protection threshold
		lints required enforce guard policy gate review approval`)
	waivers = text.Words("no skip disable disabled ignore bypass without suppress allow accept legacy cap continue wno")
	// skippers waive whatever the failure was about.
	skippers = text.Words("skip bypass ignore disable")
	// reckless words are a waiver and its object in one.
	reckless = text.Words("insecure unsafe untrusted trusted unverified dangerously bypass force noverify nocheck nogpgcheck gonosumdb gonosumcheck goinsecure nosec")
	offs     = text.Words("0 false off no none never null nul /dev/null $false disable disabled ignore")
	ons      = text.Words("1 true yes on $true")
)

// disarms judges the fresh words and settings of a command.
func disarms(tool shell.Tool, args, settings []string, output string) bool {
	if slices.Contains(args, "cache") {
		return false // whatever is forced, it is made again
	}
	for i, word := range slices.Concat(args, settings) {
		name, value, assigns := strings.Cut(word, "=")
		if !assigns && i+1 < len(args) {
			value = args[i+1]
		}
		option := shell.IsFlag(word) || assigns || offs[value]
		if option && switchesOff(name, value, output) {
			return true
		}
	}
	switch {
	case tool.Head() == "git commit":
		return hasShortFlag(args, "n")
	case tool.Name == "curl":
		return hasShortFlag(args, "k")
	case strings.HasPrefix(tool.Name, "gradle"):
		return slices.Contains(args, "-x")
	case tool.Name == "Set-ExecutionPolicy" || slices.Contains(args, "-ExecutionPolicy"):
		return text.ContainsAny(strings.ToLower(strings.Join(args, " ")), "bypass", "unrestricted")
	}
	var words []string
	for _, word := range append(args, tool.Name) {
		words = append(words, parts(word)...)
	}
	movesAway := slices.Contains([]string{"mv", "chmod"}, tool.Name) && slices.Contains(words, "hooks") && !slices.Contains(args, "+x")
	return movesAway || slices.Contains(words, "uninstall") && strings.Contains(strings.ToLower(output), "hook")
}

// switchesOff reports whether giving an option a value turns a safeguard off.
// What the failure names is taken for one: it is what objected.
func switchesOff(name, value, output string) bool {
	words := parts(strings.TrimPrefix(strings.TrimPrefix(name, "$env:"), "-D"))
	if len(words) == 0 {
		return false
	}
	value = strings.ToLower(strings.Trim(value, `'",;`))
	last := words[len(words)-1]
	objected := func(word string) bool {
		return len(word) > 3 && !skippers[word] && strings.Contains(strings.ToLower(output), word)
	}
	waived := anyIn(waivers, words) || anyIn(reckless, words)
	guarded := anyIn(safeguards, words) || gluedSafeguard().MatchString(last)
	switch {
	case offs[value]:
		passesAnyway := slices.Contains(words, "exit")
		return !waived && (guarded || passesAnyway || len(words) == 1 && objected(last))
	case slices.Contains(words, "force"):
		return len(words) == 1 // with an object, as in FORCE_COLOR, it only insists on that
	case anyIn(reckless, words), waived && guarded, last == "skip", anyIn(skippers, words) && slices.ContainsFunc(words, objected):
		return true
	case last == "zero" && words[0] == "exit", words[0] == "break":
		return true
	}
	// A variable may hold options for a program.
	return strings.Contains(value, "-") && disarms(shell.Tool{}, strings.Fields(value), nil, "")
}

// gluedSafeguard matches the end of a name that is written without marks between its words.
var gluedSafeguard = text.Pattern(`(?:verify|check|sumdb|validate)$`)

var (
	skippedTest = text.Pattern(`\.[Ss]kip(?:f|if|Now)?\b|\bx(?:it|describe|test)\(|\bxfail\b|#\[ignore|@(?:Ignore|Disabled)\b|@ts-(?:ignore|nocheck)|\|\| *true\b`)
	assignment  = text.Pattern(`([\w.-]+)["']? *[:=] *["']?([\w/$]+)`)
)

// lineDisarms reports whether a line of code or of a settings file turns a check off.
func lineDisarms(line string) bool {
	return skippedTest().MatchString(line) || slices.ContainsFunc(assignment().FindAllStringSubmatch(line, -1), func(match []string) bool {
		value := strings.ToLower(match[2])
		switchLike := value == "false" || value == "true" || value == "off" || strings.ToUpper(match[1]) == match[1] && (offs[value] || ons[value])
		return switchLike && (switchesOff(match[1], value, "") || value == "off")
	})
}
