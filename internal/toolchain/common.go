package toolchain

// common is the conventions that the tools of many ecosystems share.
func common() Ecosystem {
	return Ecosystem{
		Flags: Flags{
			Leading:     "-C -c -f -p -j --dir --directory --project --file",
			Valued:      "p target profile filter env config project",
			Cosmetic:    "-q -qq -v -vv -s -x --quiet --verbose --silent --color --no-color",
			Settings:    "-C --target --config -c --profile -j --env -e",
			Selectors:   "--filter",
			Evasive:     "--help -h --version --dry-run --list",
			Fixing:      "--fix --write",
			Redirecting: "-C -f --dir --directory --file",
		},
		Names: Names{
			Purposes: map[Purpose]Words{
				Test:      "test tests spec specs unit e2e integration coverage cover smoke",
				Lint:      "lint linter",
				Format:    "fmt format",
				Typecheck: "typecheck types typing",
				Build:     "build compile bundle package",
				Generate:  "generate gen codegen render regen",
				Check:     "check checks verify validate ci precommit qa",
				Bench:     "bench benchmark benchmarks",
				Release:   "release bump",
				Migrate:   "migrate migration migrations",
			},
			Queries: "ls list doc version info tree help env show why view status outdated doctor",
			ManagerCommands: `install add remove rm uninstall update up upgrade outdated ls list info show init create publish
				version config cache exec env doctor help search lock`,
			Providers: "install sync up start setup prepare get bootstrap",
			Actions:   "run analyze check fix lint format build clean",
		},
		Files: Files{CommonStems: "main types", Wholes: "src lib tests"},
		Linters: Linters{
			Formats: []*LintFormat{
				{
					Pattern: Pattern{Word: "]", Expr: `^(?:\[ERROR\] )?(?P<file>\S+\.\w+):\d+(?::\d+)?: (?P<level>error|warning|note): (?P<message>.+?) +\[(?P<rule>[a-zA-Z][\w.-]+)(?:,-warnings-as-errors)?\]$`,
						From: "mypy", Sample: `cart.py:3: error: Incompatible return value type (got "str", expected "int")  [return-value]`},
					Yields: Diagnostic{Rule: "return-value", File: "cart.py", Message: `Incompatible return value type (got "str", expected "int")`},
				},
			},
		},
		Output: Output{
			BadFlag: {
				{Word: "nknown ", Expr: `[Uu]nknown (?:flag|(?:command-line )?option|switch|argument|arguments|primary or operator):? ` + flag,
					From: "gh", Sample: "unknown flag: --stat", Want: []string{"--stat"}},
				{Word: "nrecogni", Expr: `[Uu]nrecogni[sz]ed (?:arguments?|option|flag|command.line option):? ` + flag,
					From: "ls", Sample: "ls: unrecognized option '--stat'", Want: []string{"--stat"}},
				{Word: " option", Expr: `(?:[Nn]o such|[Ii]nvalid|[Bb]ad) option:? ` + flag + `|(?:illegal|invalid) option -- ` + quote + `(\w)`,
					From: "ls", Sample: "ls: invalid option -- 'y'", Want: []string{"y"}},
			},
			BadValue: {
				{Word: "nknown ", Expr: `^(?:\w+: )?[Uu]nknown (?:JSON )?(?:field|linters?|format|reporter):? ` + name + `(?:$|, run )`,
					From: "golangci-lint", Sample: "Error: unknown linters: 'nolinter2', run 'golangci-lint help linters' to see the list of supported linters", Want: []string{"nolinter2"}},
			},
			BadSubcommand: {
				{Word: "command", Expr: `(?:[Uu]nrecogni[sz]ed|[Uu]nknown|[Nn]o such) (?:sub)?command:? ` + name + `(?:\.?$| for )`,
					From: "gh", Sample: `unknown command "prs" for "gh"`, Want: []string{"prs"}},
			},
			ErrorLine: {
				{Word: "rror", Expr: `^(?:[\w.-]+:? )?(?:[Ee]rror|fatal error)(?:\[\w+\])?:? \S|^[\w.]*[a-z]Error(?: \[\w+\])?: \S`,
					From: "python", Sample: "ModuleNotFoundError: No module named 'nothere'"},
				{Word: "ERR", Expr: `^(?:\w+ )?\[?ERROR\]?:? \S`,
					From: "mvn", Sample: "[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0"},
				{Word: "FATAL", Expr: `^FATAL:? \S`,
					From: "node", Sample: "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory"},
				{Word: "× ", Expr: `^× \S`,
					From: "biome", Sample: "× This is an unexpected use of the debugger statement."},
			},
			AboutCode: {
				{Expr: `^\S+\.\w+[:(]\d+`,
					From: "gcc", Sample: "a.c:1:16: error: unused variable ‘total’ [-Werror=unused-variable]"},
				{Word: "Error", Expr: `^(?:Syntax|Name|Type|Reference|Attribute|Key|Index|Indentation|Assertion|Value)Error`,
					From: "python", Sample: "NameError: name 'total' is not defined"},
				{Expr: `^(?:>? ?\d+ *[|│]|[-+] |at |[Uu]sage:|hint:|help:|warning|\$ |> )|[;{]$`,
					From: "gcc", Sample: "1 | int main(){int total; return 0;}"},
			},
			TestsFailed: {
				{Word: "FAIL", Expr: `^FAIL(?:ED|URES!)?(?:\s|$)`,
					From: "unittest", Sample: "FAILED (failures=1)"},
				{Word: " fail", Expr: `(?:^|^=+ |, |^Tests?:? +|^Test (?:Files|Suites):? +)[1-9]\d* (?:failed|failing|fail|failures?)(?:$|[,;] | \(| in | \|)`,
					From: "jest", Sample: "Tests:       1 failed, 1 passed, 2 total"},
				{Word: " failed", Expr: `passed[,;] [1-9]\d* (?:tests )?failed`,
					From: "ctest", Sample: "50% tests passed, 1 tests failed out of 2"},
			},
			CodeFailed: {
				{Word: "Found ", Expr: `^(?:\[ERROR\] )?Found [1-9]\d* errors?(?:\.?$| in )`,
					From: "ruff", Sample: "Found 2 errors."},
				{Word: ": error", Expr: `^\S+(?::\d+(?::\d+)?|\(\d+(?:,\d+)?\)): error`,
					From: "javac", Sample: "B.java:1: error: cannot find symbol"},
				{Word: "Compilation ", Expr: `Compilation (?:error|fail)`,
					From: "mix", Sample: "== Compilation error in file lib/b.ex =="},
			},
			Passed: {
				{Word: "pass", Expr: `\b\d+ (?:tests? )?(?:passed|passing|pass)\b|^0 fail`,
					From: "mocha", Sample: "1 passing (119ms)"},
				{Word: " failure", Expr: `^[1-9]\d* (?:examples?|tests?|runs), .*\d+ failures?`,
					From: "rspec", Sample: "2 examples, 1 failure"},
				{Word: "OK", Expr: `^OK(?: \(\d+ tests?|$)`,
					From: "unittest", Sample: "OK"},
			},
			TestError: {
				{Word: "E", Expr: `^[\w.:]*(?:Error|Exception)\b.*`,
					From: "vitest", Sample: "AssertionError: expected 1 to be 2 // Object.is equality"},
			},
		},
	}
}
