package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

type extractCmd struct {
	Paths []string `arg:"" name:"path" help:"Logs, folders of logs, or - for standard input."`
	Model bool     `help:"Have the repository's model describe them, and print all that the transcripts prove."`
}

func (c *extractCmd) Run(ctx context.Context, out *printer) error {
	project := new(extract.Project)
	if repo, err := git.Open(ctx, "."); err == nil { // a repository only helps to make paths relative
		project = extract.ProjectOf(ctx, repo)
	}
	descriptions, err := c.describe(ctx, project, out)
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
				out.line("  - %s", out.wrap(fact.Fact+" "+out.paint(faint, "["+safe(fact.Evidence)+"]"), 4))
			}
			for _, r := range d.Relations {
				out.line("  > %s", out.wrap(r.From+" "+out.paint(faint, strings.ReplaceAll(r.Relation, "_", " "))+" "+r.To, 4))
			}
			if d.Dropped > 0 {
				out.line("  dropped %s that the transcript does not prove", text.Count(d.Dropped, "claim"))
			}
		}
	})
}

func (c *extractCmd) describe(ctx context.Context, project *extract.Project, out *printer) ([]mine.Description, error) {
	if !c.Model {
		return readSessions(ctx, project, c.Paths, out, func(s *transcript.Session) mine.Description { return mine.Description{Description: s.Describe()} })
	}
	store, err := gitstore.Open(ctx, ".")
	if err != nil {
		return nil, fmt.Errorf("--model uses a repository's settings and budget: %w", err)
	}
	defer store.Close()
	var oneAtATime sync.Mutex
	var failure error
	descriptions, err := readSessions(ctx, project, c.Paths, out, func(s *transcript.Session) (d mine.Description) {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		if failure != nil {
			return d
		}
		ctx, stop := untilInterrupted(ctx)
		defer stop()
		d, failure = mine.Describe(ctx, store, s)
		return d
	})
	return descriptions, cmp.Or(failure, err)
}

// readSessions returns what keep makes of each session in the logs, and warns
// of those that cannot be read.
func readSessions[T any](ctx context.Context, project *extract.Project, paths []string, out *printer, keep func(*transcript.Session) T) ([]T, error) {
	logs, problems := project.Find(paths)
	families := extract.Families(logs)
	kept := make([][]T, len(families))
	failures := make([][]error, len(families))
	err := project.ReadAll(ctx, families, func(n int, sessions []*transcript.Session, errs []error) {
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
	allFailed := len(all) == 0 && len(slices.Concat(failures...)) >= len(logs)
	if err == nil && len(paths) > 0 && allFailed {
		err = hint.With(errors.New("no session in the given paths"), "name an agent's log, or a folder of them")
	}
	return all, err
}
