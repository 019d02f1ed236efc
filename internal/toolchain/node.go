package toolchain

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
)

// node is JavaScript and TypeScript, on any runtime.
func node() Ecosystem {
	const manager = TaskRunner | PackageManager | Wrappable
	scriptsOrPrograms := &Manifest{Files: []string{"package.json"}, Tasks: jsonTasks, Elsewhere: runsProgramOrFile}
	return Ecosystem{
		Programs: []Program{
			{Names: "node", Roles: Interpreter | Language, Modes: "--test"},
			{Names: "tsx ts-node", Roles: Interpreter},
			{Names: "npm", Roles: manager, Launches: "exec", ValueFlags: "-w", Manifest: &Manifest{Files: []string{"package.json"}, Tasks: jsonTasks}},
			{Names: "pnpm", Roles: manager | RunsInstalled | FlagsBeforeLaunch, Launches: "exec dlx", Manifest: scriptsOrPrograms},
			{Names: "yarn", Roles: manager | RunsInstalled, Launches: "exec dlx", ValueFlags: "workspace", Manifest: scriptsOrPrograms},
			{Names: "bun", Roles: manager, Launches: "x", Own: "test build", Manifest: scriptsOrPrograms},
			{Names: "deno", Roles: manager | TasksNeedGroup, Groups: "task", Manifest: &Manifest{Files: []string{"deno.json"}, Tasks: jsonTasks}},
			{Names: "turbo", Roles: TaskRunner | Installed},
			{Names: "nx", Roles: TaskRunner | Installed, Groups: "run-many affected"},
			{Names: "npx bunx pnpx cross-env corepack", Roles: Launcher},
			{Names: "dotenv", Roles: Launcher | DashesBeforeChild},
			{Names: "nvm fnm", Activates: "use"},
			{Names: "next vite", Depth: 1},
			{Names: "jest vitest mocha ava cypress karma", Purpose: Test},
			{Names: "playwright", Roles: Installed, Depth: 1},
			{Names: "eslint oxlint stylelint", Purpose: Lint},
			{Names: "biome", Roles: Installed, Depth: 1, Purposes: map[string]Purpose{"check": Lint, "ci": Lint}},
			{Names: "prettier dprint", Purpose: Format},
			{Names: "tsc vue-tsc tsgo svelte-check", Purpose: Typecheck},
			{Names: "webpack esbuild rollup tsup", Purpose: Build},
			{Names: "prisma", Roles: Installed, Depth: 1, Purposes: map[string]Purpose{"migrate": Migrate}},
			{Names: "changeset", Depth: 1, Purpose: Release},
		},
		Flags: Flags{
			Leading:        "-F --cwd --prefix --filter --workspace",
			Cosmetic:       "--reporter --max-diagnostics --output-logs",
			CosmeticValued: "--reporter --max-diagnostics",
			Selectors:      "--grep --testNamePattern --testPathPattern",
			Evasive:        "--passWithNoTests --if-present",
			Redirecting:    "-F -r -w --cwd --prefix --filter --workspace --workspaces --recursive",
		},
		Names: Names{
			Purposes: map[Purpose]Words{Lint: "eslint", Format: "prettier", Typecheck: "tsc"},
			ManagerCommands: `i ci audit why view link unlink pack store prune dedupe dlx x pm bin root login whoami rebuild
				approve-builds eval repl`,
			Providers: "ci",
		},
		Files: Files{ManifestStems: "package tsconfig", CommonStems: "index page layout route", IndexStems: "index"},
		Linters: Linters{
			Silencers: []string{"eslint-disable", "biome-ignore"},
			Formats: []*LintFormat{
				{
					Linter: "eslint",
					Pattern: Pattern{Word: "  ", Expr: `^\d+:\d+ +(?P<level>error|warning) +(?P<message>.+?) {2,}(?P<rule>@?[\w-]+(?:/[\w-]+)*)$`,
						From: "eslint", Sample: `/srv/shop/cart.js
  1:1  error  Unexpected var, use let or const instead  no-var`},
					Finish: readStylish,
					Yields: Diagnostic{Linter: "eslint", Rule: "no-var", File: "/srv/shop/cart.js", Message: "Unexpected var, use let or const instead"},
				},
				{
					Pattern: Pattern{Word: "): ", Expr: `^(?P<level>[×x⚠!]) (?P<linter>[\w-]+)\((?P<rule>[\w/-]+)\): (?P<message>.+)`,
						From: "oxlint", Sample: "⚠ eslint(no-debugger): `debugger` statement is not allowed"},
					Yields: Diagnostic{Linter: "eslint", Rule: "no-debugger", Message: "`debugger` statement is not allowed", Warning: true},
				},
				{
					Linter: "biome",
					Pattern: Pattern{Word: "━", Expr: `(?P<file>\S+?)(?::\d+:\d+)? (?:lint|assist)/\w+/(?P<rule>\w+) `,
						From: "biome", Sample: `cart.ts:1:19 lint/suspicious/noExplicitAny ━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━
  ! Unexpected any. Specify a different type.
  > 1 │ export let total: any = 1;
      │                   ^^^`},
					Finish: readBiome,
					Yields: Diagnostic{Linter: "biome", Rule: "noExplicitAny", File: "cart.ts", Message: "Unexpected any. Specify a different type.", Source: "export let total: any = 1;"},
				},
			},
		},
		Output: Output{
			MissingTool: {
				{Word: "\" not found", Expr: `Command "([\w.-]+)" not found`,
					From: "pnpm", Sample: "ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\u2009 Command \"hk\" not found", Want: []string{"hk"}},
			},
			BadSubcommand: {
				{Word: "Missing script:", Expr: `Missing script: ` + name + `$`,
					From: "npm", Sample: `npm error Missing script: "e2e"`, Want: []string{"e2e"}},
				{Word: "Script not found", Expr: `Script not found ` + name + `$`,
					From: "bun", Sample: `error: Script not found "e2e"`, Want: []string{"e2e"}},
				{Word: "Could not find task", Expr: `Could not find task ` + name + `(?: |$)`,
					From: "turbo", Sample: "`->   x Could not find task `lint` in project", Want: []string{"lint"}},
				{Word: "Couldn't find a script", Expr: `Couldn't find a script named "([^"]+)"`,
					From: "yarn", Sample: `Usage Error: Couldn't find a script named "lint".`, Want: []string{"lint"}},
			},
			ErrorLine: {
				{Word: "ERR_", Expr: `^ERR_[A-Z_]+[ \x{2009}]`,
					From: "pnpm", Sample: "ERR_PNPM_NO_PKG_MANIFEST\u2009 No package.json found in /srv/shop"},
			},
			Cause: {
				{Word: "npm ", Expr: `^npm (?:ERR!|error) (?:E[A-Z]{4,}|enoent|notsup) \S`,
					From: "npm", Sample: "npm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open '/srv/shop/package.json'"},
			},
			Idle: {
				{Word: "No projects", Expr: `(?m)^No projects matched the filters.*`,
					From: "pnpm", Sample: `No projects matched the filters in "/srv/shop"`},
			},
			AboutCode: {
				{Word: "error TS", Expr: `error TS\d+`,
					From: "tsc", Sample: "cart.ts(2,5): error TS2322: Type 'number' is not assignable to type 'string'."},
				{Word: "error during build", Expr: `^error during build`,
					From: "vite", Sample: "error during build:"},
				{Word: "expect(", Expr: `expect\(`,
					From: "bun", Sample: "error: expect(received).toBe(expected)"},
			},
			Footer: {
				{Word: "exited with code", Expr: `^error: script "([^"]+)" exited with code`,
					From: "bun", Sample: `error: script "test" exited with code 1`, Want: []string{"test"}},
				{Word: "ELIFECYCLE", Expr: `ELIFECYCLE`,
					From: "pnpm", Sample: "ELIFECYCLE\u2009 Test failed. See above for more details."},
				{Word: "were emitted", Expr: `Some \w+ were emitted while running checks`,
					From: "biome", Sample: "× Some errors were emitted while running checks."},
				{Word: "npm ", Expr: `^npm (?:ERR!|error)`,
					From: "npm", Sample: "npm error code ENOENT"},
				{Word: "Command failed", Expr: `^error Command failed with exit code`,
					From: "yarn", Sample: "error Command failed with exit code 1."},
				{Word: "ERR_PNPM_RECURSIVE_RUN", Expr: `^ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL`,
					From: "pnpm", Sample: "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL\u2009 web@ test: `echo 3 passed; false`"},
				{Word: "ERROR ", Expr: `^ERROR +run failed: command|: +ERROR +command .* exited`,
					From: "turbo", Sample: "ERROR  run failed: command  exited (1)"},
				{Word: "NX ", Expr: `^NX +(?:Running|Ran) targets? .*failed`,
					From: "nx", Sample: "NX   Running target test for project shop failed"},
			},
			TestsFailed: {
				{Word: " fail ", Expr: `^[#ℹ] fail [1-9]`,
					From: "node", Sample: "ℹ fail 1"},
			},
			CodeFailed: {
				{Word: "were emitted", Expr: `Some \w+ were emitted while running checks`,
					From: "biome", Sample: "× Some errors were emitted while running checks."},
				{Word: " problem", Expr: `\d+ problems? \([1-9]\d* errors?`,
					From: "eslint", Sample: "✖ 2 problems (2 errors, 0 warnings)"},
			},
			TypesFailed: {
				{Word: "error TS", Expr: `error TS\d+`,
					From: "tsc", Sample: "cart.ts(2,5): error TS2322: Type 'number' is not assignable to type 'string'."},
			},
			LayoutFailed: {
				{Word: "Code style issues", Expr: `^Code style issues found`,
					From: "prettier", Sample: "[warn] Code style issues found in the above file. Run Prettier with --write to fix."},
			},
			Passed: {
				{Word: "No fixes applied", Expr: `^Checked \d+ files`,
					From: "biome", Sample: "Checked 2 files in 52ms. No fixes applied."},
				{Word: " pass ", Expr: `^[#ℹ] pass [1-9]`,
					From: "node", Sample: "ℹ pass 1"},
			},
			FailedTest: {
				{Word: "(fail) ", Expr: `^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$`,
					From: "bun", Sample: "(fail) cart > adds tax [36.55ms]", Want: []string{"cart > adds tax"}},
				{Word: "● ", Expr: `^● (.+ › .+)`,
					From: "jest", Sample: "● cart › adds tax", Want: []string{"cart › adds tax"}},
				{Word: "FAIL ", Expr: `^FAIL +(\S+ > .+)`,
					From: "vitest", Sample: "FAIL  cart.test.js > cart > adds tax", Want: []string{"cart.test.js > cart > adds tax"}},
				{Word: "✖ ", Expr: `^✖ (.+) \([\d.]+ms\)$`,
					From: "node", Sample: "✖ sends mail (11.663968ms)", Want: []string{"sends mail"}},
				{Word: " › ", Expr: `^\d+\) (?:\[.+?\] › )?\S+:\d+:\d+ › (.+?)[ ─]*$`,
					From: "playwright", Sample: "1) pay.spec.js:1:75 › cart › pays ────────────────────────────────────────────────────────────────", Want: []string{"cart › pays"}},
			},
			FailedSuite: {
				{Word: ") ", Expr: `^\d+\) (.+)`,
					From: "mocha", Sample: `  1) cart
       adds tax:
     ReferenceError: expect is not defined`, Want: []string{"cart"}},
			},
			Label: {
				{Word: ": ", If: namesTaskSecond, Expr: `^(?:[\w@/-]+:|[\w@.-]+/[\w/.-]+ )(?:` + strings.Join(labelledTasks, "|") + `)[\w:-]*: `,
					From: "turbo", Sample: "api:test: 3 passed"},
			},
		},
	}
}

// runsProgramOrFile covers the managers that take an installed program or a file for a task.
func runsProgramOrFile(task, _ string, exists func(string) bool) bool {
	builtIn := task == "tsc" || task == "workspace"
	return builtIn || exists("node_modules/.bin/"+task) || exists(task)
}

func jsonTasks(data []byte) []string {
	var file struct{ Scripts, Tasks, Dependencies, DevDependencies map[string]json.RawMessage }
	if json.Unmarshal(data, &file) != nil || len(file.Scripts)+len(file.Tasks) == 0 {
		return nil
	}
	var tasks []string
	for _, names := range []map[string]json.RawMessage{file.Scripts, file.Tasks, file.Dependencies, file.DevDependencies} {
		for name := range names {
			tasks = append(tasks, name, path.Base(name))
		}
	}
	return tasks
}

// labelledTasks are those whose lines turbo and pnpm are taken to label, after a package's name.
var labelledTasks = []string{"test", "lint", "build", "check", "type", "format", "e2e"}

// namesTaskSecond spares most lines the pattern for a label: most have a colon,
// and few the name of a task after their first word.
func namesTaskSecond(line string) bool {
	at := strings.IndexAny(line, ": ")
	return at > 0 && slices.ContainsFunc(labelledTasks, func(task string) bool { return strings.HasPrefix(line[at+1:], task) })
}

// readStylish takes the file from the line that heads its complaints.
func readStylish(d *Diagnostic, p Place) bool {
	d.File = p.File
	return true
}

// readBiome takes the message from below the heading.
func readBiome(d *Diagnostic, p Place) bool {
	next := p.after()
	if len(next) == 0 {
		return false
	}
	_, d.Message, _ = strings.Cut(next[0], " ")
	d.Source = markedSource(next)
	d.Line = strings.TrimRight(d.Line, "━ ")
	return true
}
