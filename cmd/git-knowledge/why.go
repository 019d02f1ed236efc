package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/recall"
	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/why"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

type whyCmd struct {
	Path  string `arg:"" help:"A file or a folder, or lines of a file: PATH:LINE or PATH:FIRST-LAST."`
	Limit int    `short:"n" default:"10" help:"The most commits to explain, and the most to list without a session."`

	target why.Target
}

func (c *whyCmd) AfterApply() (err error) {
	if c.Limit < 1 || c.Limit > 1000 {
		return errors.New("--limit must be from 1 to 1000")
	}
	c.target, err = why.Parse(c.Path)
	return err
}

func (c *whyCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	if err := out.mayShow(store, nil); err != nil {
		return err
	}
	ix, filter, err := openIndex(ctx, store, &filterFlags{Path: []string{c.target.Path}}, out)
	if err != nil {
		return err
	}
	defer out.closeIndex(ix)
	answer, err := why.Ask(ctx, store, ix, why.Target{Path: filter.Paths[0], Lines: c.target.Lines}, c.Limit)
	if err != nil {
		return err
	}
	return out.result(answer, func() {
		for i, commit := range answer.Commits {
			besideSession := i > 0 && len(commit.Sessions)+len(answer.Commits[i-1].Sessions) > 0
			if besideSession {
				out.line("")
			}
			printWhy(out, commit)
		}
		for _, note := range answer.Notes() {
			out.note("%s", safe(note))
		}
	})
}

func printWhy(out *printer, c why.Commit) {
	about := []string{string(c.Date), safe(c.Author)}
	subject := out.paint(bold, safe(c.Subject))
	if c.ID == "" {
		about, subject = nil, out.paint(bold, "Not committed yet")
	}
	if len(c.Lines) > 0 {
		about = append(about, why.Describe(c.Lines))
	}
	if len(about) > 0 {
		subject += " " + out.paint(faint, "("+strings.Join(about, ", ")+")")
	}
	out.line("%s  %s", out.paint(yellow, fmt.Sprintf("%.*s", shortID, cmp.Or(c.ID, "--------"))), out.wrap(subject, resultIndent))
	for _, s := range c.Sessions {
		printSource(out, s)
	}
}

func printSource(out *printer, s why.Source) {
	label := safe(recall.Short(s.Session))
	if s.Turn > 0 {
		label = turnLabel(s.Session, s.Turn)
	}
	about := fmt.Sprintf("%s, %s", s.Date, safe(s.Agent+archive.Credit(s.Author)))
	if s.Excerpt && s.Turn > 0 {
		about += ", an excerpt"
	}
	if caveat := s.Caveat(); caveat != "" {
		about += "; " + caveat
	}
	out.beside("session", out.paint(green, label)+" "+out.paint(faint, "("+about+")"))
	if s.Turn == 0 {
		out.beside("", why.NoWords)
	}
	if s.Request != "" {
		out.beside("asked", out.paint(faint, s.From(s.RequestTurn))+safe(s.Request))
	}
	out.passage("reason", out.paint(faint, s.From(s.ReasonTurn))+safe(s.Reason))
}
