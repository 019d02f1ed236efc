package shell

import (
	"slices"
	"strings"
)

// launchers run the command that follows them in some environment. The number
// is how many operands come before that command: a container, a toolchain.
var launchers = func() map[string]int {
	table := map[string]int{}
	for operands, list := range []string{
		`env npx bunx pnpx uvx sudo xvfb-run dotenv cross-env xcrun uv/run poetry/run pipenv/run pdm/run rye/run pipx/run conda/run
		mamba/run micromamba/run pnpm/exec pnpm/dlx npm/exec yarn/exec yarn/dlx bun/x bundle/exec mise/x mise/exec asdf/exec
		rbenv/exec pyenv/exec opam/exec go/tool nix/develop nix/shell composer/exec fvm corepack`,
		`direnv/exec rustup/run docker/exec docker/run podman/exec podman/run docker-compose/exec docker-compose/run compose/exec compose/run`,
	} {
		for name := range strings.FieldsSeq(list) {
			table[name] = operands
		}
	}
	return table
}()

// containerValueFlags take the next word, when given to a launcher with operands.
var containerValueFlags = Words("-e --env --env-file -u --user -w --workdir -v --volume --name --network --platform --entrypoint --mount")

// skipLaunchers returns the position of the program that does the work.
func (c Command) skipLaunchers() (at int, wrapped bool) {
	for at+1 < len(c.Args) {
		name := programName(c.Args[at])
		next, operands, ok := c.launcherAt(at)
		switch {
		case ok:
		case knownTool(name) || inspectors[name] || routine[name] || !isName(c.Args[at]):
			return at, wrapped
		case wrappable(c.Args[at+1]): // an unknown program in front of a well-known one is a wrapper
			next, wrapped = at+1, true
		case at+3 < len(c.Args) && isName(c.Args[at+1]) && wrappable(c.Args[at+2]):
			next, wrapped = at+2, true
		default:
			return at, wrapped
		}
		if next = c.launched(name, next, operands); next >= len(c.Args) {
			return at, wrapped
		}
		at = next
	}
	return at, wrapped
}

// launcherAt reports whether a known launcher starts at a position, and where its name ends.
func (c Command) launcherAt(at int) (next, operands int, ok bool) {
	name, next := programName(c.Args[at]), at+1
	if (name == "docker" || name == "podman") && c.Args[next] == "compose" {
		name, next = "compose", next+1
	}
	for strings.HasSuffix(name, "compose") && next+1 < len(c.Args) && strings.HasPrefix(c.Args[next], "-") {
		next += 2 // -f FILE, -p NAME and the like
	}
	for name == "pnpm" && next+1 < len(c.Args) && strings.HasPrefix(c.Args[next], "-") {
		if valueFlags[c.Args[next]] {
			next++
		}
		next++
	}
	if next >= len(c.Args) {
		return 0, 0, false
	}
	word := c.Args[next]
	if operands, ok = launchers[name+"/"+word]; ok {
		return next + 1, operands, true
	}
	_, ok = launchers[name]
	switch name {
	case "pnpm", "yarn": // these run an installed program as they would a task
		ok = toolPurposes[word] != "" || installedTools[word]
	case "php":
		ok = strings.Contains(word, "vendor/bin/")
	}
	return next, 0, ok || (strings.HasPrefix(name, "python") || name == "py") && word == "-m"
}

var installedTools = Words("playwright prisma biome turbo nx")

// launched returns the position of the command, past the launcher's own arguments.
func (c Command) launched(launcher string, next, operands int) int {
	rest := c.Args[next:]
	if launcher == "nix" {
		if i := slices.IndexFunc(rest, func(word string) bool { return word == "-c" || word == "--command" }); i >= 0 {
			return next + i + 1
		}
		return len(c.Args)
	}
	if dashes := slices.Index(rest, "--"); dashes >= 0 && (launcher == "mise" || launcher == "dotenv") {
		next += dashes
	}
	for ; next < len(c.Args); next++ {
		switch word := c.Args[next]; {
		case valueFlags[word], operands > 0 && containerValueFlags[word], word == "-n" && launcher != "sudo", word == "-u":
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

func wrappable(name string) bool {
	return packageManagers[name] || slices.Contains([]string{"git", "gh", "go", "cargo", "make", "pytest", "docker", "ls", "grep", "cat"}, name)
}
