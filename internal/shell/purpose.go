package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Purpose is what a command is run for. The empty Purpose is unknown.
type Purpose string

// The purposes.
const (
	Test      Purpose = "test"
	Lint      Purpose = "lint"
	LintFix   Purpose = "lint-fix"
	Format    Purpose = "format"
	Typecheck Purpose = "typecheck"
	Build     Purpose = "build"
	Configure Purpose = "configure"
	Generate  Purpose = "generate"
	Check     Purpose = "check"
	Bench     Purpose = "benchmark"
	Release   Purpose = "release"
	Migrate   Purpose = "migrate"
)

// Checks reports whether success of such a command says that the code is sound.
func (p Purpose) Checks() bool {
	return p == Test || p == Lint || p == Typecheck || p == Build || p == Check
}

func purposeTable(lists map[Purpose]string) map[string]Purpose {
	table := map[string]Purpose{}
	for purpose, list := range lists {
		for name := range strings.FieldsSeq(list) {
			table[name] = purpose
		}
	}
	return table
}

var (
	// toolPurposes is keyed by program, or by program/subcommand.
	toolPurposes = purposeTable(map[Purpose]string{
		Test: `pytest unittest jest vitest mocha ava rspec phpunit pest ctest gotestsum ginkgo bats cypress karma busted prove
			cargo/nextest tox nox paratest behat cucumber Invoke-Pester xcodebuild/test xcodebuild/test-without-building`,
		Lint: `eslint oxlint stylelint flake8 pylint rubocop standardrb shellcheck hadolint actionlint yamllint markdownlint
			staticcheck revive swiftlint ktlint detekt phpcs phpstan psalm clang-tidy luacheck bandit tflint ruff/check biome/check
			biome/ci golangci-lint/run cargo/clippy go/vet pre-commit/run mix/credo dart/analyze flutter/analyze
			checkstyle spotbugs pmd cppcheck brakeman markdownlint-cli2`,
		Format:    `gofmt gofumpt goimports prettier black isort rustfmt shfmt clang-format yapf autopep8 stylua dprint php-cs-fixer pint swiftformat scalafmt phpcbf csharpier buildifier`,
		Typecheck: `tsc vue-tsc tsgo svelte-check mypy pyright basedpyright ty pyrefly cargo/check srb mix/dialyzer`,
		Build:     `ninja cmake/--build xcodebuild webpack esbuild rollup tsup msbuild`,
		Configure: `cmake meson/setup`,
		Generate:  `protoc mockgen mockery wire`,
		Release:   `bump-my-version bumpversion bump2version changeset goreleaser`,
		Migrate:   `alembic/upgrade prisma/migrate`,
	})
	// wordPurposes is keyed by the words in the name of a task or subcommand.
	wordPurposes = purposeTable(map[Purpose]string{
		Test:      "test tests spec specs unit e2e integration coverage cover smoke pytest",
		Lint:      "lint linter clippy vet eslint rubocop ktlint detekt checkstyle spotbugs pmd phpstan credo",
		Format:    "fmt format prettier spotless",
		Typecheck: "typecheck types typing tsc mypy",
		Build:     "build compile bundle assemble package",
		Generate:  "generate gen codegen render regen proto",
		Check:     "check checks verify validate ci precommit qa",
		Bench:     "bench benchmark benchmarks",
		Release:   "release bump",
		Migrate:   "migrate migration migrations makemigrations",
	})
	precedence = []Purpose{Generate, Test, Typecheck, Format, Lint, Bench, Migrate, Build, Release, Check}
)

// NameWords splits the name of a task, such as "test:e2e" or "spotlessApply".
func NameWords(name string) []string {
	var spaced strings.Builder
	for i, r := range name {
		if i > 0 && 'A' <= r && r <= 'Z' && 'a' <= name[i-1] && name[i-1] <= 'z' {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return strings.ContainsRune(" :-_./", r) })
}

// Qualifiers returns the words of a task's name that do not tell its purpose:
// "css" for "css:build".
func Qualifiers(task string) []string {
	return slices.DeleteFunc(NameWords(task), func(word string) bool {
		return wordPurposes[word] != "" || word == "run" || word == "fix" || word == "type" || word == "apply"
	})
}

// Purpose returns what the command is for, judged by the names in it.
func (c Command) Purpose(t Tool) Purpose {
	if slices.ContainsFunc(t.Rest, func(i int) bool { return slices.Contains([]string{"--help", "-h", "--version", "--list"}, c.Args[i]) }) ||
		len(t.Sub) > 0 && aimless[t.Name+"/"+t.Sub[0]] || t.Inspects() || t.Routine() || t.Name == "git" || t.Name == "gh" || t.Name == "glab" {
		return ""
	}
	names := NameWords(strings.Join(t.Sub, " "))
	switch {
	case goalRunners[t.Name]:
		names = NameWords(t.Task)
		if strings.HasPrefix(t.Name, "gradle") { // what comes before the last colon names a module
			names = NameWords(t.Task[strings.LastIndex(t.Task, ":")+1:])
		}
		if t.Task == "install" && strings.HasPrefix(t.Name, "mvn") {
			return Build
		}
	case t.Name == "zig" && len(t.Sub) == 2:
		names = NameWords(t.Sub[1])
	case slices.Contains(t.Sub, "build_runner"):
		return Generate
	case packageManagers[t.Name] && t.Task == "" && len(t.Sub) > 0 && managerCommands[t.Sub[0]]:
		return ""
	case t.IsScript():
		if !t.Interpreted() && len(names) > 0 && !strings.Contains(path.Base(t.Task), ".") {
			return "" // the project's own program, whose subcommands are its features
		}
		names = NameWords(strings.Join(append([]string{path.Base(t.Task)}, t.Sub...), " "))
		if len(t.Sub) == 2 && t.Interpreted() {
			if names = NameWords(t.Sub[1]); slices.Contains(names, "make") {
				return "" // it writes a new file from a template
			}
		}
	}
	purpose := toolPurposes[t.Name]
	if len(t.Sub) > 0 && toolPurposes[t.Name+"/"+t.Sub[0]] != "" {
		purpose = toolPurposes[t.Name+"/"+t.Sub[0]]
	}
	if named := namedPurpose(names); purpose == "" || named != "" && taskRunners[t.Name] {
		purpose = cmp.Or(named, purpose)
	}
	if purpose == "" && t.Task != "" && !t.IsScript() {
		purpose = toolPurposes[t.Task]
	}
	fixes := slices.Contains(names, "fix") || slices.Contains(c.Args, "--fix") || slices.Contains(c.Args, "--write") ||
		slices.ContainsFunc(c.Args[t.At:], func(word string) bool { return fixFlags[word] || fixFlags[t.Name+"/"+word] }) ||
		purpose == Lint && slices.Contains(names, "format") && slices.Contains(names, "ktlint")
	switch {
	case fixes && (purpose == Lint || purpose == Check || purpose == "" && t.Task != "" && !t.IsScript()):
		return LintFix
	case purpose == Check && slices.Contains(names, "type"):
		return Typecheck
	case purpose == "" && len(t.Sub) == 0 && (t.Name == "make" || t.Name == "gmake"):
		return Build
	}
	return purpose
}

var (
	// aimless subcommands have names that suggest a purpose they do not serve.
	aimless  = Words("rails/generate swift/package brew/bundle cmake/--install dotnet/tool bundle/check pip/check poetry/check")
	fixFlags = Words("--autocorrect --autocorrect-all rubocop/-a rubocop/-A ktlint/-F")
)

func namedPurpose(names []string) Purpose {
	// A leading verb decides: "lint:tests" lints, "build:test" builds.
	if i := slices.IndexFunc(names, func(name string) bool { return name != "run" }); i >= 0 {
		if first := wordPurposes[names[i]]; first != "" && first != Check {
			return first
		}
	}
	for _, purpose := range precedence {
		if slices.ContainsFunc(names, func(name string) bool { return wordPurposes[name] == purpose }) {
			return purpose
		}
	}
	return ""
}
