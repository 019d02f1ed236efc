package shell

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// skipLaunchers returns the position of the program that does the work.
func (c Command) skipLaunchers() (at int, wrapped bool) {
	for at+1 < len(c.Args) {
		name := programName(c.Args[at])
		program := toolchain.Lookup(name)
		familiar := program.Known() || program.Is(toolchain.Inspector|toolchain.Routine)
		next, operands, launches := c.launcherAt(at)
		switch {
		case launches:
		case familiar || !isName(c.Args[at]):
			return at, wrapped
		case wrappable(c.Args[at+1]): // an unknown program in front of a well-known one is a wrapper
			next = at + 1
			wrapped = true
		case at+3 < len(c.Args) && isName(c.Args[at+1]) && wrappable(c.Args[at+2]):
			next = at + 2
			wrapped = true
		default:
			return at, wrapped
		}
		next = c.launched(name, next, operands)
		if next >= len(c.Args) {
			return at, wrapped
		}
		at = next
	}
	return at, wrapped
}

// launcherAt reports whether a known launcher starts at a position, where its
// name ends, and how many operands come before the command that it launches.
func (c Command) launcherAt(at int) (next, operands int, ok bool) {
	name := programName(c.Args[at])
	next = at + 1
	if (name == "docker" || name == "podman") && c.Args[next] == "compose" {
		name = "compose"
		next++
	}
	program := toolchain.Lookup(name)
	for strings.HasSuffix(name, "compose") && next+1 < len(c.Args) && strings.HasPrefix(c.Args[next], "-") {
		next += 2 // -f FILE, -p NAME and the like
	}
	for program.Is(toolchain.FlagsBeforeLaunch) && next+1 < len(c.Args) && strings.HasPrefix(c.Args[next], "-") {
		if toolchain.IsLeadingFlag(c.Args[next]) {
			next++
		}
		next++
	}
	if next >= len(c.Args) {
		return 0, 0, false
	}
	word := c.Args[next]
	switch {
	case program.Launches.Has(word):
		return next + 1, 0, true
	case program.Enters.Has(word):
		return next + 1, 1, true
	case program.Is(toolchain.RunsInstalled):
		child := toolchain.Lookup(word)
		return next, 0, child.Purpose != "" || child.Is(toolchain.Installed)
	case program.LaunchesFrom != "":
		return next, 0, strings.Contains(word, program.LaunchesFrom)
	}
	python := strings.HasPrefix(name, "python") || name == "py" // of any version
	return next, 0, program.Is(toolchain.Launcher) || python && word == "-m"
}

// launched returns the position of the command, past the launcher's own arguments.
func (c Command) launched(launcher string, next, operands int) int {
	rest := c.Args[next:]
	program := toolchain.Lookup(launcher)
	if program.CommandFlags != "" {
		if i := slices.IndexFunc(rest, program.CommandFlags.Has); i >= 0 {
			return next + i + 1
		}
		return len(c.Args)
	}
	if dashes := slices.Index(rest, "--"); dashes >= 0 && program.Is(toolchain.DashesBeforeChild) {
		next += dashes
	}
	for ; next < len(c.Args); next++ {
		word := c.Args[next]
		containerOption := operands > 0 && toolchain.IsContainerFlag(word)
		namesEnvironmentOrUser := word == "-n" && launcher != "sudo" || word == "-u"
		switch {
		case toolchain.IsLeadingFlag(word), containerOption, namesEnvironmentOrUser:
			next++
		case strings.HasPrefix(word, "-"), strings.Contains(word, "="):
		case operands > 0:
			operands--
		default:
			return next
		}
	}
	return next
}

func wrappable(name string) bool { return toolchain.Lookup(name).Is(toolchain.Wrappable) }
