package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

type extractCmd struct {
	Paths []string `arg:"" name:"path" help:"Logs, folders of logs, or - for standard input."`
}

func (c *extractCmd) Run(ctx context.Context, out *printer) error {
	project, err := extract.OpenProject(ctx, ".")
	if err != nil {
		project = new(extract.Project) // a repository only helps to make paths relative
	}
	descriptions, err := readSessions(ctx, project, c.Paths, out, (*extract.Session).Describe)
	if err != nil {
		return err
	}
	return out.result(descriptions, func() {
		for i, d := range descriptions {
			if i > 0 {
				out.line("")
			}
			out.line("%s  %s, %s", out.paint(bold, d.Meta.Program+"/"+d.Meta.SessionID), d.Meta.Agent, d.Meta.Outcome)
			out.line("  task   %s", out.wrap(d.Meta.Task, 9))
			out.line("  tools  %s", out.wrap(strings.Join(d.Meta.Tools, ", "), 9))
			for _, fact := range d.Knowledge {
				out.line("  - %s", out.wrap(fact.Fact+" "+out.paint(faint, "["+fact.Evidence+"]"), 4))
			}
			for _, r := range d.Relations {
				out.line("  > %s", out.wrap(r.From+" "+out.paint(faint, strings.ReplaceAll(r.Relation, "_", " "))+" "+r.To, 4))
			}
		}
	})
}

// readSessions returns what keep makes of each session in the logs, and warns
// of those that cannot be read.
func readSessions[T any](ctx context.Context, project *extract.Project, paths []string, out *printer, keep func(*extract.Session) T) ([]T, error) {
	logs, problems := project.Find(paths)
	families := extract.Families(logs)
	kept, failures := make([][]T, len(families)), make([][]error, len(families))
	err := project.ReadAll(ctx, families, func(n int, sessions []*extract.Session, errs []error) {
		for _, s := range sessions {
			kept[n] = append(kept[n], keep(s))
			if warning := s.Warning(); warning != nil {
				errs = append(errs, warning)
			}
		}
		failures[n] = errs
	})
	for _, problem := range append(problems, slices.Concat(failures...)...) {
		out.warn(problem.Error())
	}
	all := append([]T{}, slices.Concat(kept...)...)
	if err == nil && len(paths) > 0 && len(all) == 0 && len(slices.Concat(failures...)) >= len(logs) {
		err = hint.With(errors.New("no session in the given paths"), "name an agent's log, or a folder of them")
	}
	return all, err
}
