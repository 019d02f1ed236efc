package main

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// filterFlags narrow list and search.
type filterFlags struct {
	Kind  []kindFlag `placeholder:"KIND" help:"Only findings of these kinds: fact, convention, anti-pattern, pitfall, pattern, tool-quirk, question."`
	Tag   []string   `placeholder:"TAG" help:"Only findings with one of these tags."`
	Path  []string   `placeholder:"PATH" sep:"none" help:"Only what concerns this file or folder."`
	Scope scopeFlag  `placeholder:"SCOPE" help:"Only this scope: project or global."`
	Since dateFlag   `placeholder:"DATE" help:"Only from this day on: 2026-01-31, or an age such as 7d, 2w or 6m."`
	Until dateFlag   `placeholder:"DATE" help:"Only up to this day."`
}

// AfterApply is kong's hook, as a command's own Validate would hide one here.
func (f *filterFlags) AfterApply() error {
	if f.Until != "" && f.Since > f.Until {
		return fmt.Errorf("--since %s is after --until %s", f.Since, f.Until)
	}
	return nil
}

func (f *filterFlags) any() bool {
	return len(f.Kind)+len(f.Tag)+len(f.Path)+len(f.Scope)+len(f.Since)+len(f.Until) > 0
}

func (f *filterFlags) filter(store *gitstore.Store) (index.Filter, error) {
	filter := index.Filter{Tags: f.Tag, Scope: format.Scope(f.Scope), Since: format.Date(f.Since), Until: format.Date(f.Until)}
	for _, kind := range f.Kind {
		filter.Kinds = append(filter.Kinds, format.Kind(kind))
	}
	var err error
	filter.Paths, err = repoPaths(store, f.Path)
	return filter, err
}

// repoPaths turns paths as typed into paths from the root of the repository.
func repoPaths(store *gitstore.Store, typed []string) (paths []string, err error) {
	for _, p := range typed {
		relative := path.Join(store.Repo().Prefix, filepath.ToSlash(p))
		if filepath.IsAbs(p) {
			if resolved, err := filepath.EvalSymlinks(p); err == nil {
				p = resolved
			}
			relative, err = filepath.Rel(store.Repo().Top, p)
		}
		if err != nil || !filepath.IsLocal(relative) {
			return nil, hint.With(fmt.Errorf("%s is outside the repository", p), "give a path inside %s", store.Repo().Top)
		}
		paths = append(paths, filepath.ToSlash(relative))
	}
	return paths, nil
}

type kindFlag format.Kind

func (k *kindFlag) UnmarshalText(typed []byte) error {
	kind, err := format.ParseKind(string(typed))
	*k = kindFlag(kind)
	return err
}

type scopeFlag format.Scope

func (s *scopeFlag) UnmarshalText(typed []byte) error {
	scope, err := format.ParseScope(string(typed))
	*s = scopeFlag(scope)
	return err
}

type dateFlag format.Date

func (d *dateFlag) UnmarshalText(typed []byte) error {
	day, err := time.Parse(time.DateOnly, string(typed))
	if age := regexp.MustCompile(`^(\d{1,4})([dwmy])$`).FindStringSubmatch(string(typed)); age != nil {
		n, _ := strconv.Atoi(age[1]) // the pattern allows only digits
		day = time.Now().AddDate(0, 0, -n*map[string]int{"d": 1, "w": 7, "m": 30, "y": 365}[age[2]])
		err = nil
	}
	if err != nil {
		return fmt.Errorf("%q is neither a day such as 2026-01-31 nor an age such as 7d", typed)
	}
	*d = dateFlag(format.DateOf(day))
	return nil
}
