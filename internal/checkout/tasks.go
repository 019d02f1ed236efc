package checkout

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// A manifest is the complete list of a runner's tasks in one folder.
type manifest struct {
	file  string
	tasks []string
}

// missingTask says which task a finding recommends in vain. A finding that
// names several holds while any of them exists, as it may be contrasting them.
func (c *Checker) missingTask(f *format.Finding) (reason string) {
	for _, cmd := range recommended(f) {
		tool := cmd.Tool()
		runsTask := tool.Task != "" && !tool.IsScript()
		// A flag may select another folder, file or package.
		redirected := slices.ContainsFunc(tool.Rest, func(i int) bool { return toolchain.IsRedirectingFlag(shell.FlagName(cmd.Args[i])) })
		uncheckable := cmd.Dynamic || inContainer(tool) || redirected
		if !runsTask || uncheckable {
			continue
		}
		dir := path.Join(f.Dir, cmd.Dir)
		if dir != "" && !c.exists(dir) {
			return dir + " is gone"
		}
		m := c.manifest(tool, dir)
		if m == nil || slices.Contains(m.tasks, tool.Task) || c.definedElsewhere(tool, dir) {
			return ""
		}
		reason = fmt.Sprintf("%s has no task %s", m.file, tool.Task)
	}
	return reason
}

// manifest returns nil if the tool's tasks in dir cannot be listed.
func (c *Checker) manifest(tool shell.Tool, dir string) *manifest {
	key := tool.Name + " " + dir
	if _, read := c.tasks[key]; !read {
		c.tasks[key] = c.readManifest(tool.Program().Manifest, dir)
	}
	return c.tasks[key]
}

func (c *Checker) readManifest(kind *toolchain.Manifest, dir string) *manifest {
	outside := dir != "" && !filepath.IsLocal(dir)
	if kind == nil || outside {
		return nil
	}
	for _, name := range kind.Files {
		data, err := readText(filepath.Join(c.repo.Top, dir, name))
		if err != nil {
			continue
		}
		tasks := kind.Tasks(data)
		if len(tasks) == 0 {
			return nil
		}
		return &manifest{path.Join(dir, name), tasks}
	}
	return nil
}

func readText(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	const megabytes = 4
	return text.ReadAll(text.Reader(file), megabytes)
}

// definedElsewhere covers what a runner finds outside its manifest.
func (c *Checker) definedElsewhere(tool shell.Tool, dir string) bool {
	onDisk := func(p string) bool {
		_, err := os.Lstat(filepath.Join(c.repo.Top, dir, p))
		return err == nil
	}
	elsewhere := tool.Program().Manifest.Elsewhere
	return elsewhere != nil && elsewhere(tool.Task, dir, onDisk)
}
