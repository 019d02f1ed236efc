package checkout

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A manifest is the complete list of a runner's tasks in one folder.
type manifest struct {
	file  string
	tasks []string
}

// A runner keeps its tasks in the first of some files. list returns nil if the
// file is unreadable, or may take tasks from elsewhere.
type runner struct {
	programs string
	files    []string
	list     func(data []byte) []string
}

var runners = []runner{
	{"npm pnpm yarn bun", []string{"package.json"}, jsonTasks},
	{"deno", []string{"deno.json"}, jsonTasks},
	{"make gmake", []string{"GNUmakefile", "makefile", "Makefile"}, makeTasks},
	{"just", []string{"justfile", "Justfile", ".justfile"}, justTasks},
	{"task", []string{"Taskfile.yml", "Taskfile.yaml"}, taskfileTasks},
	{"mise", []string{"mise.toml", ".mise.toml"}, miseTasks},
}

// missingTask says which task a finding recommends in vain. A finding that
// names several holds while any of them exists, as it may be contrasting them.
func (c *Checker) missingTask(f *format.Finding) (reason string) {
	for _, cmd := range recommended(f) {
		tool := cmd.Tool()
		// A flag may select another folder, file or package.
		if tool.Task == "" || tool.IsScript() || cmd.Dynamic || inContainer(tool) || slices.ContainsFunc(tool.Rest, func(i int) bool { return selects[strings.SplitN(cmd.Args[i], "=", 2)[0]] }) {
			continue
		}
		dir := path.Join(f.Dir, cmd.Dir)
		if dir != "" && !c.exists(dir) {
			return dir + " is gone"
		}
		m := c.manifest(tool.Name, dir)
		if m == nil || slices.Contains(m.tasks, tool.Task) || c.definedElsewhere(tool, dir) {
			return ""
		}
		reason = fmt.Sprintf("%s has no task %s", m.file, tool.Task)
	}
	return reason
}

var selects = shell.Words("-C -f -F -r -w -d -t --dir --cwd --prefix --filter --workspace --workspaces --recursive --directory --file --justfile --taskfile")

func (c *Checker) manifest(program, dir string) *manifest {
	key := program + " " + dir
	if m, read := c.tasks[key]; read || dir != "" && !filepath.IsLocal(dir) {
		return m
	}
	c.tasks[key] = nil
	for _, r := range runners {
		for _, name := range r.files {
			if !slices.Contains(strings.Fields(r.programs), program) {
				break
			}
			if data, err := os.ReadFile(filepath.Join(c.repo.Top, dir, name)); err == nil {
				if tasks := r.list(data); len(tasks) > 0 {
					c.tasks[key] = &manifest{path.Join(dir, name), tasks}
				}
				break
			}
		}
	}
	return c.tasks[key]
}

// definedElsewhere covers what a runner finds outside its manifest.
func (c *Checker) definedElsewhere(tool shell.Tool, dir string) bool {
	onDisk := func(p string) bool {
		_, err := os.Lstat(filepath.Join(c.repo.Top, dir, p))
		return err == nil
	}
	switch tool.Name {
	case "mise": // file tasks, more configuration, and the tasks of parent folders
		first, _, _ := strings.Cut(tool.Task, ":")
		return dir != "" || slices.ContainsFunc([]string{"mise-tasks/" + first, ".mise-tasks/" + first, "mise/tasks", ".mise/tasks",
			".config/mise", "mise.local.toml", "mise-tasks/" + first + ".sh"}, onDisk)
	case "pnpm", "yarn", "bun": // these also run installed programs, and files
		return onDisk("node_modules/.bin/"+tool.Task) || onDisk(tool.Task) || tool.Task == "tsc" || tool.Task == "workspace"
	}
	return false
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
