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
			CheckOnly:   "--check --dry-run",
			Parts:       "-C --dir",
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
			BuiltInTasks: "clean help",
			Providers:    "install sync up start setup prepare get bootstrap",
			Actions:      "run analyze check fix lint format build clean",
		},
		Files: Files{CommonStems: "main types", Wholes: "src lib tests"},
		Linters: Linters{
			Unfinished: "compile",
		},
	}
}
