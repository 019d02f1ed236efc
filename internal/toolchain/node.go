package toolchain

import (
	"encoding/json"
	"path"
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
			Parts:          "--cwd --prefix --filter --workspace",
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
			Unfinished: `no-undef no-unused-vars @typescript-eslint/no-unused-vars prettier/prettier
				noUnusedImports noUnusedVariables noUnusedFunctionParameters noUndeclaredVariables`,
			Silencers: []string{"eslint-disable", "biome-ignore"},
			LineRules: []LineRule{
				{Names: "no-explicit-any @typescript-eslint/no-explicit-any noExplicitAny", Expr: `(?::|\bas|<)\s*any\b`, Sample: "export let total: any = 1;"},
				{Names: "no-debugger noDebugger", Expr: `^\s*debugger\b`, Sample: "debugger;"},
				{Names: "no-var noVar", Expr: `^\s*var\s`, Sample: "var total = 1;"},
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
