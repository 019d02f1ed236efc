package extract

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Find identifies the logs at or below paths or, given none, the project's logs
// in the agents' homes. Each file that is not a log gives an error.
func (p *Project) Find(paths []string) (logs []Log, errs []error) {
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
func (p *Project) Files(paths []string) (files []File, errs []error) {
	listed := map[string]bool{}
	add := func(more []File, failures []error) {
		for _, file := range more {
			if !listed[file.Path] {
				listed[file.Path], files = true, append(files, file)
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

// ReadAll reads and locates families on several cores. It calls visit, from
// several goroutines at once, with the number and the outcome of each.
func (p *Project) ReadAll(ctx context.Context, families [][]Log, visit func(n int, sessions []*Session, errs []error)) error {
	const mostAtOnce = 4 // each holds a family in memory
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), mostAtOnce))
	for n, family := range families {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			// One log that trips a bug must not keep all others from being read.
			defer func() {
				if cause := recover(); cause != nil {
					visit(n, nil, []error{fmt.Errorf("%s: internal error, please report it: %v", family[0].Path, cause)})
				}
			}()
			sessions, errs := Read(family)
			for _, s := range sessions {
				p.Locate(s)
			}
			visit(n, sessions, errs)
			return nil
		})
	}
	return group.Wait()
}
