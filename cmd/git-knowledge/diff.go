package main

import (
	"context"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type diffCmd struct {
	From     string `arg:"" optional:"" name:"a" help:"A commit of knowledge; by default, what the remote has."`
	To       string `arg:"" optional:"" name:"b" help:"Another; by default, the local ref."`
	Patch    bool   `short:"p" xor:"form" help:"Print a unified diff of the files."`
	Markdown bool   `xor:"form" help:"Print Markdown, as in a pull request."`
	Sessions bool   `help:"Also print the prompts and answers in session records."`
}

func (c *diffCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	if err := out.mayShow(store, nil); err != nil {
		return err
	}
	if from, to, isRange := strings.Cut(c.From, ".."); isRange && c.To == "" {
		c.From, c.To = from, to
	}
	diff, err := store.Diff(ctx, c.From, c.To)
	if err != nil {
		return err
	}
	out.warnUnmerged(store)
	out.warnNews(store, store.TakeNews())
	var printed strings.Builder
	switch {
	case c.Patch:
		err = diff.WritePatch(&printed)
	case c.Markdown:
		var body string
		body, err = diffMarkdown(ctx, store, diff, 0)
		printed.WriteString(body)
	}
	if err != nil {
		return err
	}
	return out.result(diff, func() {
		switch {
		case printed.Len() > 0:
			out.print(plainKeepingLineEnds(printed.String()))
		case !diff.Empty():
			out.diff(diff, c.Sessions)
		case c.From == "":
			out.note("Nothing is unshared.")
		default:
			out.note("No finding or session differs.")
		}
	})
}

// plainKeepingLineEnds is text.Plain, but a patch of a file with CRLF or a byte order mark still applies.
func plainKeepingLineEnds(s string) string {
	var b strings.Builder
	for line := range strings.Lines(s) {
		body := strings.TrimRight(line, "\r\n")
		parts := strings.Split(body, "\ufeff")
		for i := range parts {
			parts[i] = strings.ReplaceAll(text.Plain(parts[i]), "\n", " ")
		}
		b.WriteString(strings.Join(parts, "\ufeff") + line[len(body):])
	}
	return b.String()
}
