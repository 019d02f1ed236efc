package shell

import (
	"path"
	"strings"
)

// Tool is what a command runs, seen through whatever launches it. In
// `uv run pytest -q` the launcher is "uv run" and the name is "pytest".
type Tool struct {
	Launcher []string
	Name     string   // the program, without its directory
	Sub      []string // its subcommands, or the words that select a task
	Task     string   // the task or script of the project that it runs, if any
	Rest     []int    // the positions in Args of the other arguments
	// Wrapped is set if the launcher is a program we do not know, which is
	// likelier one person's habit than the project's way.
	Wrapped bool
	At      int // the position in Args of the program
}

// Head returns the program and its subcommands: "cargo test", "npm run lint".
func (t Tool) Head() string { return strings.Join(append([]string{t.Name}, t.Sub...), " ") }

// Set is a set of words.
type Set map[string]bool

// Words returns the set of the words in list.
func Words(list string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

var (
	// taskRunners take the name of a task as their first operand, or after "run".
	taskRunners = Words(`make gmake just task rake mage gradle gradlew mvn mvnw sbt tox nox invoke poe turbo nx moon earthly ninja
		npm pnpm yarn bun deno mise pixi hatch composer`)
	// goalRunners take any number of tasks.
	goalRunners = Words("make gmake gradle gradlew mvn mvnw sbt ninja")
	// packageManagers have commands of their own; any other word is a task.
	packageManagers = Words("npm pnpm yarn bun deno mise pixi hatch composer")
	managerCommands = Words(`install i ci add remove rm uninstall update up upgrade outdated audit ls list why view info show
		init create link unlink pack publish version config cache store prune dedupe exec dlx x use trust tasks task-ls which
		where env settings doctor help pm bin root require dump-autoload search login whoami rebuild approve-builds ls-remote
		registry plugins tool activate eval repl set latest lock`)
	// subcommands says how many words select what a program does.
	subcommands = map[string]int{
		"git": 1, "go": 1, "cargo": 1, "gh": 2, "glab": 2, "docker": 1, "kubectl": 1, "helm": 1, "terraform": 1, "uv": 1, "pip": 1,
		"pip3": 1, "poetry": 1, "ruff": 1, "biome": 1, "golangci-lint": 1, "dotnet": 1, "swift": 1, "mix": 1, "bundle": 1,
		"brew": 1, "apt-get": 1, "aws": 2, "gcloud": 2, "az": 2, "flutter": 1, "dart": 1, "bazel": 1, "zig": 1, "stack": 1,
		"cabal": 1, "rails": 1, "playwright": 1, "prisma": 1, "pre-commit": 1, "buf": 1, "rustup": 1, "next": 1, "vite": 1,
		"alembic": 1, "sqlc": 1, "dune": 1, "lein": 1, "meson": 1, "podman": 1, "jj": 1, "docker-compose": 1, "bump-my-version": 1, "changeset": 1,
		"bazelisk": 1, "tofu": 1, "pod": 1, "conan": 1, "nix": 1,
	}
	// valueFlags take the next word, when they come before a subcommand.
	valueFlags = Words(`-C -c -f -F -p -R -j --cd --dir --cwd --prefix --filter --workspace --directory --project --with --python
		--extra --group --file --git-dir --repo --package --manifest-path --from -pl`)
	// ownValueFlags are those of one program, as program/flag.
	ownValueFlags = Words(`npm/-w yarn/workspace gradle/-x gradlew/-x gradle/--tests gradlew/--tests mvn/-s mvnw/-s mvn/-P mvnw/-P
		mvn/-T mvnw/-T docker/--profile docker/--env-file`)
	// selfContained programs take a database or a file first, not a subcommand.
	selfContained = Words("psql mysql sqlite3 createdb dropdb mongosh redis-cli java javac gcc g++ clang clang++ cc")
	// dispatchers are the scripts of frameworks, which take a subcommand.
	dispatchers  = Words("manage.py artisan console")
	interpreters = Words("sh bash zsh python python3 node ruby perl php tsx ts-node pwsh")
)

// Tool returns what the command runs.
func (c Command) Tool() Tool {
	var t Tool
	t.At, t.Wrapped = c.skipLaunchers()
	t.Launcher, t.Name = c.Args[:t.At], programName(c.Args[t.At])
	depth := subcommands[t.Name]
	// Of a program we do not know, a plain first word is likeliest to be a subcommand.
	unknown := !knownTool(t.Name) && !inspectors[t.Name] && !routine[t.Name] && !selfContained[t.Name] &&
		t.At+1 < len(c.Args) && isName(c.Args[t.At+1])
	if taskRunners[t.Name] || interpreters[t.Name] || unknown {
		depth = 1
	}
	for i := t.At + 1; i < len(c.Args); i++ {
		word := c.Args[i]
		switch {
		case len(t.Sub) == 0 && modes[t.Name+"/"+word]:
			t.Sub = append(t.Sub, word)
		case goalRunners[t.Name] && len(t.Sub) > 0 && c.Args[i-1] == t.Sub[len(t.Sub)-1] && !strings.ContainsAny(word, "=/. ") && !strings.HasPrefix(word, "-"):
			t.Sub = append(t.Sub, word)
		case len(t.Sub) >= depth || word == "--" || interpreters[t.Name] && (word == "-c" || word == "-e" || word == "-" || word == "-n" || word == "--check"):
			depth, t.Rest = 0, append(t.Rest, i)
		case (valueFlags[word] || ownValueFlags[t.Name+"/"+word]) && i+1 < len(c.Args):
			t.Rest, i = append(t.Rest, i, i+1), i+1
		case strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+") || strings.Contains(word, "="):
			t.Rest = append(t.Rest, i)
		case !isName(word) && !interpreters[t.Name] && !taskRunners[t.Name] && t.Name != "mix":
			depth, t.Rest = 0, append(t.Rest, i)
		default:
			t.Sub = append(t.Sub, word)
			if len(t.Sub) == 1 && (taskRunners[t.Name] && (word == "run" || word == "run-script") || groups[word] || groups[t.Name+"/"+word] ||
				interpreters[t.Name] && dispatchers[path.Base(word)]) {
				depth = 2
			}
		}
	}
	t.Task = t.task(strings.ReplaceAll(c.Args[t.At], `\`, "/"))
	return t
}

var (
	// groups are subcommands that take another.
	groups = Words(`compose mod nextest stash pip deno/task zig/build nx/run-many nx/affected swift/package dart/run dart/pub flutter/pub
		flutter/build dotnet/ef dotnet/tool nix/flake`)
	// modes select what a program does wherever they stand, as program/word.
	modes = Words(`cmake/--build cmake/--install node/--test xcodebuild/test xcodebuild/test-without-building xcodebuild/archive`)
)

// programName returns the name of a program without its folder, or the ending it has on Windows.
func programName(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	if ext := path.Ext(name); ext == ".exe" || ext == ".bat" || ext == ".cmd" {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

func (t Tool) task(program string) string {
	switch {
	case len(t.Sub) > 0 && modes[t.Name+"/"+t.Sub[0]]:
	case interpreters[t.Name] && len(t.Sub) > 0:
		return t.Sub[0]
	case taskRunners[t.Name] && len(t.Sub) >= 2:
		return t.Sub[len(t.Sub)-1]
	case taskRunners[t.Name] && len(t.Sub) == 1:
		own := managerCommands[t.Sub[0]] || t.Sub[0] == "run" || t.Name == "deno" ||
			t.Name == "mise" && t.Sub[0] == "task" || t.Name == "bun" && (t.Sub[0] == "test" || t.Sub[0] == "build")
		if !packageManagers[t.Name] || !own {
			return t.Sub[0]
		}
	case !taskRunners[t.Name] && strings.Contains(program, "/") && !path.IsAbs(program) && !knownTool(t.Name):
		return program
	}
	return ""
}

// Interpreted reports whether the program is a shell or the interpreter of a language.
func (t Tool) Interpreted() bool { return interpreters[t.Name] }

// IsScript reports whether Task is the path of a file and not a task's name.
func (t Tool) IsScript() bool { return t.Task != "" && !taskRunners[t.Name] }

func knownTool(name string) bool {
	return taskRunners[name] || interpreters[name] || subcommands[name] > 0 || toolPurposes[name] != ""
}

// isName reports whether word could be a subcommand, and so is not a value.
func isName(word string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	return word != "" && len(word) <= 24 && strings.Contains(letters, word[:1]) && strings.Trim(word, letters+"-:_23") == ""
}
