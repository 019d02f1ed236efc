package main

import (
	"context"
	"errors"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/mine"
)

type addCmd struct {
	Text       []string  `arg:"" help:"One self-contained statement, of at most 500 characters."`
	Kind       kindFlag  `default:"fact" help:"One of fact, convention, anti-pattern, pitfall, pattern, tool-quirk, question."`
	Scope      scopeFlag `default:"project" help:"project, or global if it holds outside this repository."`
	Tag        []string  `placeholder:"TAG" help:"Tags to find it by."`
	Path       []string  `placeholder:"PATH" sep:"none" help:"A file or folder it is about."`
	Trigger    string    `placeholder:"ERROR" help:"The error message that it answers."`
	Fix        string    `placeholder:"COMMAND" help:"What works."`
	Confidence float64   `default:"0.9" help:"From 0 to 1."`
	Restore    bool      `help:"Add it even if it was forgotten earlier."`
}

func (c *addCmd) Validate() error {
	if !(c.Confidence >= 0 && c.Confidence <= 1) {
		return errors.New("--confidence must be from 0 to 1")
	}
	return nil
}

func (c *addCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	paths, err := repoPaths(store, c.Path)
	if err != nil {
		return err
	}
	id, added, err := mine.Add(ctx, store, format.Finding{
		Content: strings.Join(c.Text, " "), Kind: format.Kind(c.Kind), Scope: format.Scope(c.Scope),
		Tags: c.Tag, Paths: paths, Trigger: c.Trigger, Fix: c.Fix, Confidence: c.Confidence,
	}, c.Restore)
	if err != nil {
		return err
	}
	f, err := index.Show(ctx, store, string(id))
	if err != nil {
		return err
	}
	result := struct {
		*index.Finding
		Added bool `json:"added"`
	}{f, added}
	return out.result(result, func() {
		out.line("%s %.8s: %s", map[bool]string{true: "Added", false: "Already known as"}[added], id, safe(f.Content))
	})
}
