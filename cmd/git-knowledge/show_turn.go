package main

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/recall"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

func showTurn(ctx context.Context, store *gitstore.Store, id string, turn int, out *printer) error {
	ix, _, err := openIndex(ctx, store, new(filterFlags), out)
	if err != nil {
		return err
	}
	defer out.closeIndex(ix)
	e, err := recall.ReadExchange(ctx, store, ix, id, turn)
	if err != nil {
		return err
	}
	return out.result(e, func() { printExchange(out, e) })
}

func printExchange(out *printer, e *recall.Exchange) {
	about := strings.TrimSuffix(fmt.Sprintf("Turn %d of %d, %s, on %s", e.Turn, e.LastTurn, e.Date, safe(e.Branch)), ", on ") + safe(archive.Credit(e.Author))
	out.line("%s\n%s", out.paint(yellow, e.Session), about)
	if e.Excerpt {
		out.line("%s", out.wrap(recall.ExcerptNotice, 0))
	}
	for _, m := range e.Messages {
		out.line("\n%s", out.paint(bold, recall.Heading(m)))
		out.verbatim(m.Text)
	}
	if len(e.Steps)+len(e.Edited)+len(e.Read)+len(e.Commits) > 0 {
		out.line("")
	}
	out.field("steps", e.Steps)
	out.field("edited", strings.Join(e.Edited, "\n"))
	out.field("read", strings.Join(e.Read, "\n"))
	out.field("commits", strings.Join(e.Commits, "\n"))
}

// verbatim prints stored text with its lines and their indents, set in so that
// none can pass for a heading. Only prose that is too wide is folded.
func (p *printer) verbatim(content string) {
	const margin = "  "
	code := false
	for line := range strings.Lines(strings.Trim(text.Plain(content), "\n")) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		words := strings.TrimLeft(line, " ")
		indent := margin + line[:len(line)-len(words)]
		code = code != strings.HasPrefix(words, "```")
		aligned := code || strings.HasPrefix(words, "|")
		switch {
		case line == "":
			p.line("")
		case aligned || cells(indent+words) <= p.width:
			p.line("%s%s", indent, words)
		default:
			p.line("%s%s", indent, p.wrap(words, len(indent)))
		}
	}
}

// turnLabel names an exchange in the form that `show` takes.
func turnLabel(session string, turn int) string {
	return fmt.Sprintf("%s --turn %d", safe(recall.Short(session)), turn)
}

// showSession shows a session's record, if it has one, and lists the turns that only the archive has.
func showSession(ctx context.Context, store *gitstore.Store, name string, notFinding error, out *printer) error {
	ix, _, err := openIndex(ctx, store, new(filterFlags), out)
	if err != nil {
		return err
	}
	defer out.closeIndex(ix)
	c, err := ix.Conversation(ctx, name)
	if err != nil {
		return err
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return err
	}
	record, err := catalog.SessionNamed(name)
	switch {
	case err != nil:
		return err
	case record == nil && c == nil:
		return notFinding
	case record == nil:
		outline := recall.OutlineOf(c)
		return out.result(outline, func() {
			out.line("%s  %s\n", out.paint(yellow, name), safe(c.Outcome+archive.Credit(c.Author)))
			out.field("started", string(format.DateOf(c.Started)))
			out.field("branch", c.Branch)
			printOutline(out, outline, 0)
		})
	}
	if err := showSessions(ctx, store, name, notFinding, out); err != nil {
		return err
	}
	if c != nil && !out.json {
		shown := 0
		for _, slice := range record.Slices {
			shown = max(shown, slice.Turn)
		}
		printOutline(out, recall.OutlineOf(c), shown)
	}
	return nil
}

// printOutline lists the turns after one, and says how to read on.
func printOutline(out *printer, outline recall.Outline, after int) {
	gap := "\n"
	for _, e := range outline.Turns {
		if e.Turn > after {
			out.print(gap)
			out.field(fmt.Sprint("turn ", e.Turn), e.Gist())
			gap = ""
		}
	}
	if out.watched && len(outline.Turns) > 0 {
		out.note("\n`git knowledge show %s --turn N` prints a turn whole.", recall.Short(outline.Session))
	}
}
