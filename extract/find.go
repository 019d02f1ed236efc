package extract

import (
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

// Find identifies the logs at or below paths or, given none, the project's logs
// in the agents' homes. Each file that is not a log gives an error.
func (p *Project) Find(paths []string) (logs []logfile.Log, errs []error) {
	files, errs := p.Files(paths)
	for _, file := range files {
		found, err := Identify(file)
		if err != nil && len(paths) > 0 {
			errs = append(errs, err)
		}
		for _, log := range found {
			if len(paths) > 0 || p.Owns(log) {
				logs = append(logs, log)
			}
		}
	}
	return logs, errs
}

// Files lists, each once, the files at or below paths or, given none, the logs
// of every repository in the agents' homes.
func (p *Project) Files(paths []string) (files []logfile.File, errs []error) {
	listed := map[string]bool{}
	add := func(more []logfile.File, failures []error) {
		for _, file := range more {
			if !listed[file.Path] {
				listed[file.Path] = true
				files = append(files, file)
			}
		}
		errs = append(errs, failures...)
	}
	for _, path := range paths {
		add(walkPath(path))
	}
	if len(paths) == 0 {
		add(p.discover())
	}
	return files, errs
}
