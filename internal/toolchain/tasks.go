package toolchain

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// taskRunners is make, and the other runners that belong to no language.
func taskRunners() Ecosystem {
	makefile := &Manifest{Files: []string{"GNUmakefile", "makefile", "Makefile"}, Tasks: makeTasks}
	return Ecosystem{
		Programs: []Program{
			{Names: "make", Roles: TaskRunner | GoalRunner | Wrappable, Bare: Build, Manifest: makefile},
			{Names: "gmake", Roles: TaskRunner | GoalRunner, Bare: Build, Manifest: makefile},
			{Names: "just", Roles: TaskRunner, Manifest: &Manifest{Files: []string{"justfile", "Justfile", ".justfile"}, Tasks: justTasks}},
			{Names: "task", Roles: TaskRunner, Manifest: &Manifest{Files: []string{"Taskfile.yml", "Taskfile.yaml"}, Tasks: taskfileTasks}},
			{Names: "mise", Roles: TaskRunner | PackageManager | Wrappable | DashesBeforeChild, Own: "task", Launches: "x exec",
				Manifest: &Manifest{Files: []string{"mise.toml", ".mise.toml"}, Tasks: miseTasks, Elsewhere: miseFindsElsewhere}},
			{Names: "moon earthly", Roles: TaskRunner},
			{Names: "bazel bazelisk", Depth: 1},
			{Names: "buildifier", Purpose: Format},
		},
		Flags: Flags{
			Leading:     "--cd",
			Cosmetic:    "--test_output",
			Selectors:   "--test_filter TEST SPEC",
			Redirecting: "-d -t --justfile --taskfile",
		},
		Names: Names{ManagerCommands: "use trust tasks task-ls which where settings ls-remote registry plugins tool activate set latest"},
		Files: Files{ManifestStems: "Makefile BUILD"},
		Output: Output{
			MissingTool: {
				{Word: "No such file", Expr: `^make(?:\[\d+\])?: ` + quote + `([\w.+-]+)` + quote + `: No such file`,
					From: "make", Sample: "make: hk: No such file or directory", Want: []string{"hk"}},
			},
			BadSubcommand: {
				{Word: "No rule to make target", Expr: `No rule to make target ` + name + `\. `,
					From: "make", Sample: "make: *** No rule to make target 'lint'.  Stop.", Want: []string{"lint"}},
				{Word: "ask ", Expr: `[Tt]ask ` + name + ` (?:not found|does not exist)`,
					From: "task", Sample: `task: Task "lint" does not exist`, Want: []string{"lint"}},
				{Word: "no task ", Expr: `no task ` + name + ` found`,
					From: "mise", Sample: "mise ERROR no task lint found", Want: []string{"lint"}},
				{Word: "recipe", Expr: `does not contain recipe ` + name + `\.?$`,
					From: "just", Sample: "error: Justfile does not contain recipe `lint`", Want: []string{"lint"}},
			},
			ErrorLine: {
				{Word: "*** No ", Expr: `^g?make: \*\*\* No targets`,
					From: "make", Sample: "make: *** No targets specified and no makefile found.  Stop."},
			},
			Footer: {
				{Word: "task failed", Expr: `^(?:\[([^\]]+)\] |\w+ )?ERROR task failed`,
					From: "mise", Sample: "[test] ERROR task failed", Want: []string{"test"}},
				{Word: "***", Expr: `^g?make(?:\[\d+\])?: \*\*\* \[(?:[^\]]*: )?([^\]]+)\] Error`,
					From: "make", Sample: "make: *** [Makefile:2: test] Error 1", Want: []string{"test"}},
				{Word: "failed", Expr: "^error: Recipe `([^`]+)` failed",
					From: "just", Sample: "error: Recipe `test` failed on line 2 with exit code 1", Want: []string{"test"}},
				{Word: "Failed to run task", Expr: `^task: Failed to run task "([^"]+)"`,
					From: "task", Sample: `task: Failed to run task "test": exit status 1`, Want: []string{"test"}},
				{Word: "Build did NOT", Expr: `^(?:ERROR|FAILED): Build did NOT complete`,
					From: "bazel, quoted", Sample: "ERROR: Build did NOT complete successfully"},
			},
			TestsFailed: {
				{Word: "Executed ", Expr: `^Executed \d+ .*[1-9]\d* fails? (?:locally|remotely)`,
					From: "bazel, quoted", Sample: "Executed 2 out of 2 tests: 1 test passes and 1 fails locally."},
			},
			Passed: {
				{Word: "Build completed", Expr: `Build completed successfully`,
					From: "bazel, quoted", Sample: "INFO: Build completed successfully, 1 total action"},
			},
			Label: {
				{Word: "] ", If: func(line string) bool { return strings.HasPrefix(line, "[") }, Expr: `^\[[\w:.-]+\] `,
					From: "mise", Sample: "[test] checking"},
			},
		},
	}
}

// miseFindsElsewhere covers file tasks, more configuration, and the tasks of parent folders.
func miseFindsElsewhere(task, dir string, exists func(string) bool) bool {
	first, _, _ := strings.Cut(task, ":")
	return dir != "" || slices.ContainsFunc([]string{"mise-tasks/" + first, ".mise-tasks/" + first, "mise/tasks", ".mise/tasks",
		".config/mise", "mise.local.toml", "mise-tasks/" + first + ".sh"}, exists)
}

var (
	makeRule   = text.Pattern(`(?m)^([^\s#:=][^#:=\n]*)::?(?:[^=]|$)`)
	makeOpen   = text.Pattern(`(?m)^-?s?include |^\$\(|^\.DEFAULT:`)
	justRecipe = text.Pattern(`(?m)^(?:alias +|@)?([\w-]+)[^\n]*:`)
	justOpen   = text.Pattern(`(?m)^(?:import|mod|set +fallback)\b`)
)

func makeTasks(data []byte) (tasks []string) {
	for _, rule := range makeRule().FindAllSubmatch(data, -1) {
		if targets := string(rule[1]); strings.ContainsAny(targets, "%$") && !strings.ContainsAny(targets, "./") {
			return nil // a pattern or a variable may stand for any name
		}
		tasks = append(tasks, strings.Fields(string(rule[1]))...)
	}
	if makeOpen().Match(data) {
		return nil
	}
	return tasks
}

func justTasks(data []byte) (tasks []string) {
	if justOpen().Match(data) {
		return nil
	}
	for _, recipe := range justRecipe().FindAllSubmatch(data, -1) {
		tasks = append(tasks, string(recipe[1]))
	}
	return tasks
}

func taskfileTasks(data []byte) []string {
	var file struct{ Tasks, Includes map[string]yaml.Node }
	if yaml.Unmarshal(data, &file) != nil || len(file.Includes) > 0 || strings.Contains(string(data), "aliases:") {
		return nil
	}
	return slices.Collect(maps.Keys(file.Tasks))
}

func miseTasks(data []byte) []string {
	var file struct {
		Tasks  map[string]ignored
		Config struct{ Includes []string } `toml:"task_config"`
	}
	if toml.Unmarshal(data, &file) != nil || len(file.Config.Includes) > 0 || strings.Contains(string(data), "alias") {
		return nil
	}
	return slices.Collect(maps.Keys(file.Tasks))
}

// ignored takes a task's definition, which may be a string, a list or a table.
type ignored any
