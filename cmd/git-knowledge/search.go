package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/promote"
	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/recall"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

type searchCmd struct {
	Query []string `arg:"" help:"A question, some words, or a pasted error."`
	filterFlags
	Type  []string `placeholder:"TYPE" enum:"finding,prompt,tool-pattern,result" help:"Only results of these types: ${enum}."`
	Limit int      `short:"n" default:"10" help:"The most results to print."`
	All   bool     `help:"Search every repository that you use git-knowledge in."`
	retrieverFlag
}

type retrieverFlag struct {
	Retriever index.Retriever `enum:"hybrid,bm25" default:"hybrid" help:"How to rank: ${enum}."`
}

func (c *searchCmd) Validate() error {
	if c.Limit < 1 || c.Limit > 10000 {
		return errors.New("--limit must be from 1 to 10000")
	}
	return nil
}

func (c *searchCmd) Run(ctx context.Context, parsed *kong.Context, out *printer) error {
	if c.All {
		return c.everywhere(ctx, out)
	}
	return withStore(parsed, func(store *gitstore.Store) error { return c.here(ctx, store, out) })
}

func (c *searchCmd) text() string { return strings.Join(c.Query, " ") }

func (c *searchCmd) query(filter index.Filter) index.Query {
	filter.Types = c.Type
	return index.Query{Text: c.text(), Filter: filter, Retriever: c.Retriever, Limit: c.Limit}
}

func (c *searchCmd) here(ctx context.Context, store *gitstore.Store, out *printer) error {
	ix, filter, err := openIndex(ctx, store, &c.filterFlags, out)
	if err != nil {
		return err
	}
	defer out.closeIndex(ix)
	query := c.text()
	results, err := ix.Search(ctx, c.query(filter))
	if err != nil {
		return err
	}
	promote.Count(ctx, store.Repo(), query, results)
	return out.result(results, func() {
		for i, r := range results {
			besidePassage := i > 0 && (r.Passage != nil || results[i-1].Passage != nil)
			if besidePassage {
				out.line("")
			}
			printResult(out, r, query)
		}
		switch {
		case slices.ContainsFunc(results, func(r index.Result) bool { return r.Passage != nil }):
			out.tellReadOn()
		case len(results) > 0:
		case ix.Empty():
			out.note(emptyStore)
		case c.any() || len(c.Type) > 0:
			out.note("Nothing matches. Try again without the filters.")
		default:
			asAgent := map[bool]string{true: " --from-agent"}[out.readByAgent()]
			out.note("Nothing matches. Try other words, or `git knowledge list`.\nOnce you know the answer, `git knowledge add%s` it.", asAgent)
		}
	})
}

// resultIndent is where the text of a result starts, after a finding's id or a label.
const resultIndent = shortID + 2

func printResult(out *printer, r index.Result, query string) {
	lit := func(s string) string {
		if !out.colour {
			return safe(s)
		}
		return index.Highlight(safe(s), query, func(word string) string { return out.paint(match, word) })
	}
	doubt := ""
	if r.Zone == index.Grey {
		doubt = out.paint(faint, "(maybe)") + " "
	}
	if r.Passage != nil {
		printPassage(out, r, doubt, lit)
		return
	}
	out.line("%s  %s", out.paint(yellow, string(r.ID[:shortID])), out.wrap(doubt+lit(r.Content)+remarks(out, r.Finding), resultIndent))
	if r.Fix != "" && !strings.Contains(r.Content, r.Fix) {
		label := "fix:"
		for line := range strings.Lines(r.Fix) {
			out.beside("", out.paint(faint, label)+" "+safe(line))
			label = "    "
		}
	}
}

func printPassage(out *printer, r index.Result, doubt string, lit func(string) string) {
	const longestRequest, mostCommits = 130, 3
	about := fmt.Sprintf("%s, %s", r.Date, safe(r.Agent+archive.Credit(r.Author)))
	if r.Repeats > 0 {
		about += fmt.Sprintf(", %d more like it", r.Repeats)
	}
	out.line("%s  %s%s", out.paint(yellow, turnLabel(r.Session, r.Turn)), doubt, out.paint(faint, about))
	if later := r.OverruledBy; later != nil {
		out.beside("", out.paint(red, "overruled")+fmt.Sprintf(" on %s by %s", later.Date, turnLabel(later.Session, later.Turn)))
	}
	out.beside("asked", lit(recall.Start(r.Request, longestRequest)))
	out.passage(safe(recall.Speaker(r.Role)), lit(r.Content))
	out.beside("answer", lit(r.Answer))
	var commits []string
	for _, id := range r.Commits {
		commits = append(commits, fmt.Sprintf("%.*s", shortID, safe(id)))
	}
	if len(commits) > mostCommits {
		commits = append(commits[:mostCommits], fmt.Sprintf("and %d more", len(commits)-mostCommits))
	}
	out.beside("commits", strings.Join(commits, " "))
	if len(r.ChangedSince) > 0 {
		out.beside("", out.paint(red, "changed since:")+" "+safe(strings.Join(r.ChangedSince, ", ")))
	}
}

// beside prints text that is safe already, unless it is empty, with a label in the margin of a result.
func (p *printer) beside(label, content string) {
	if content != "" {
		p.line("%*s%s  %s", max(0, shortID-cells(label)), "", p.paint(faint, label), p.wrap(content, resultIndent))
	}
}

// passage is like beside. On a terminal it starts a line wherever sentences were left out.
func (p *printer) passage(label, content string) {
	if p.width > 0 {
		content = strings.ReplaceAll(content, " … ", "\n… ")
	}
	for line := range strings.SplitSeq(content, "\n") {
		p.beside(label, line)
		label = ""
	}
}

// tellReadOn tells a person what the labels of exchanges are for.
func (p *printer) tellReadOn() {
	if p.watched {
		p.note("\n`git knowledge show SESSION --turn N` prints an exchange whole; `add --from SESSION --turn N` makes it a finding.")
	}
}
