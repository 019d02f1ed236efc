package extract

import (
	"maps"
	"path/filepath"
	"slices"
)

// WorkDirs lists the folders in which the logs of every repository were
// recorded. A log that cannot be read, or that names no folder, adds none.
func (p *Project) WorkDirs() []string {
	dirs := map[string]bool{}
	files, _ := p.discover()
	for _, file := range files {
		logs, _ := Identify(file)
		for _, log := range logs {
			if dir := p.place(log); filepath.IsAbs(dir) {
				dirs[dir] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}
