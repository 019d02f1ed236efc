package main

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/promote"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/mine"
)

type addCmd struct {
	Text       []string    `arg:"" optional:"" help:"One self-contained statement, of at most 500 characters."`
	Kind       kindFlag    `default:"fact" help:"One of fact, convention, anti-pattern, pitfall, pattern, tool-quirk, question."`
	Scope      scopeFlag   `default:"project" help:"project, or global if it holds outside this repository."`
	Tag        []string    `placeholder:"TAG" help:"Tags to find it by."`
	Path       []string    `placeholder:"PATH" sep:"none" help:"A file or folder it is about."`
	Trigger    string      `placeholder:"ERROR" help:"The error message that it answers."`
	Fix        string      `placeholder:"COMMAND" help:"What works."`
	Match      string      `placeholder:"PATTERN" help:"An RE2 pattern for a line of code that goes against it, for check to fail on."`
	Glob       []string    `placeholder:"GLOB" sep:"none" help:"The files it applies to, as in .gitignore; start with ! to exempt some."`
	Supersedes []format.ID `placeholder:"ID" help:"A finding that this one replaces."`
	Confidence float64     `default:"0.9" help:"From 0 to 1."`
	FromAgent  bool        `help:"It is an agent's word: unverified until its session bears it out or a person keeps it."`
	Quote      string      `placeholder:"TEXT" help:"With --from-agent, the person's words or the line of output that shows it, copied exactly."`
	Restore    bool        `help:"Add it even if it was forgotten earlier."`
	exchangeFlags
}

func (c *addCmd) Validate() error {
	if !(c.Confidence >= 0 && c.Confidence <= 1) {
		return errors.New("--confidence must be from 0 to 1")
	}
	if c.FromAgent && c.curates() {
		return errors.New("--restore, --match and --supersedes are for a person, and do not go with --from-agent")
	}
	if c.Quote != "" && !c.FromAgent {
		return errors.New("--quote is an agent's evidence, and needs --from-agent")
	}
	for _, g := range c.Glob {
		_, err := path.Match(g, "")
		shellOnly := strings.ContainsAny(g, "{}") || strings.HasPrefix(g, "./")
		blank := strings.Trim(g, "! ") == ""
		if err != nil || shellOnly || blank {
			return fmt.Errorf("--glob %q is not a pattern as in .gitignore, such as '*.go' or 'src/**/*.ts'; repeat the flag for each", g)
		}
	}
	return c.validateSource()
}

// curates reports whether a flag is given that only a person may use.
func (c *addCmd) curates() bool { return c.Restore || c.Match != "" || len(c.Supersedes) > 0 }

func (c *addCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	if out.readByAgent() && !c.curates() && c.From == "" {
		c.FromAgent = true
	}
	if err := out.mayShow(store, nil); err != nil && !c.FromAgent {
		return hint.With(errors.New("this would count as a person's word, and an agent is running it"), "add --from-agent; a person can then keep it in `git knowledge review`")
	}
	// Cleaning a path can take away what marks a secret in it, such as the // of a URL.
	if slices.ContainsFunc(c.Path, func(p string) bool { return strings.Contains(p, "://") }) {
		return hint.With(errors.New("--path takes a file or folder, not a URL"), "put the URL in the text")
	}
	paths, err := repoPaths(store, c.Path)
	if err != nil {
		return err
	}
	said := format.Finding{
		Content: strings.Join(c.Text, " "), Kind: format.Kind(c.Kind), Scope: format.Scope(c.Scope),
		Tags: c.Tag, Paths: paths, Trigger: c.Trigger, Fix: c.Fix, Confidence: c.Confidence,
		Match: c.Match, Globs: c.Glob, Supersedes: c.Supersedes,
	}
	var turn promote.Turn
	if c.From != "" {
		if turn, err = c.fromExchange(ctx, store, &said, out); err != nil {
			return err
		}
	}
	id, added, err := c.store(ctx, store, said)
	if err != nil {
		return err
	}
	f, err := index.Show(ctx, store, string(id))
	if err != nil {
		return err
	}
	otherMatch := c.Match != "" && c.Match != f.Match
	otherGlobs := len(c.Glob) > 0 && !slices.Equal(c.Glob, f.Globs)
	differs := otherMatch || otherGlobs || len(c.Supersedes) > len(f.Supersedes)
	if !added && differs {
		return hint.With(fmt.Errorf("this is already known as %.8s, with another match, globs or supersedes", id), "change those with `git knowledge edit %.8s`", id)
	}
	if c.From != "" {
		_ = promote.Decide(ctx, store.Repo(), turn) // at worst, review offers it
	}
	if f.Stale {
		out.warn("it is stale in this checkout, so agents are not told it: " + f.StaleReason)
	}
	if doubt := f.Doubt(); doubt != "" {
		out.warn("agents are not told it until a person keeps it in review: " + doubt)
	}
	result := struct {
		*index.Finding
		Added bool `json:"added"`
	}{f, added}
	return out.result(result, func() {
		out.line("%s %.8s: %s", map[bool]string{true: "Added", false: "Already known as"}[added], id, safe(f.Content))
	})
}

func (c *addCmd) store(ctx context.Context, store *gitstore.Store, said format.Finding) (id format.ID, added bool, err error) {
	if c.FromAgent {
		return mine.Remember(ctx, store, said, c.Quote)
	}
	return mine.Add(ctx, store, said, c.Restore)
}
