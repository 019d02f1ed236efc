package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/recall"
	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/share"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// conversationFlags give a person's word for conversations from before they were shared.
type conversationFlags struct {
	Earlier  bool     `help:"With knowledge.conversations, also send the conversations that were mined before it was set."`
	Sessions []string `name:"session" placeholder:"SESSION" help:"Like --earlier, for this session only. May be repeated."`
}

func (c *conversationFlags) check(ctx context.Context, store *gitstore.Store) error {
	return share.Check(ctx, store, share.Options{Earlier: c.Earlier, Sessions: c.Sessions})
}

// push sends the conversations that go with some changes to the knowledge, and warns of those that stay.
func (c *conversationFlags) push(ctx context.Context, store *gitstore.Store, flags shareFlags, with *gitstore.Diff, out *printer) (*share.Pushed, error) {
	forgets := slices.ContainsFunc(with.Sessions, func(s gitstore.SessionChange) bool { return s.Action == gitstore.Rejected })
	pushed, err := share.Push(ctx, store, share.Options{ShareOptions: gitstore.ShareOptions(flags), Earlier: c.Earlier, Sessions: c.Sessions, Forgets: forgets})
	out.warnProblems("held back the conversation", pushed.HeldBack)
	if len(pushed.HeldBack) > 0 {
		out.warn("take a secret out of the file that `git knowledge fsck` names, or drop the session with `git knowledge forget SESSION`")
	}
	return pushed, err
}

func (p *printer) warnProblems(what string, problems []share.Problem) {
	for i, problem := range problems {
		if i == mostListed {
			p.warn(fmt.Sprintf("and %d more; --json lists them", len(problems)-i))
			return
		}
		p.warn(fmt.Sprintf("%s %s: %s", what, problem.Session, problem.Reason))
	}
}

// conversations tells what was sent. A dry run prints every word of it.
func (p *printer) conversations(pushed *share.Pushed, remote string, dryRun bool) {
	switch {
	case pushed.Empty():
	case dryRun:
		p.line("Would send %s to %s of %s.", pushed.Summary(), pushed.Ref, remote)
		for _, session := range pushed.Withdrawn {
			p.line("\n%s  withdrawn", p.paint(yellow, session))
		}
		for _, o := range pushed.Sent {
			p.offer(o)
		}
	default:
		p.line("Sent %s to %s of %s.", pushed.Summary(), pushed.Ref, remote)
	}
	if pushed.Earlier > 0 {
		p.note("Not sent: %s. To send one, add --session SESSION; for all, --earlier. Try --dry-run first.", earlierConversations(pushed.Earlier))
	}
}

func earlierConversations(n int) string { return text.Count(n, "earlier conversation") }

func (p *printer) offer(o share.Offer) {
	about := fmt.Sprintf("%s, %s, %s, as %s", format.DateOf(o.Started), text.Count(len(o.Turns), "turn"), byteSize(int64(o.Bytes)), o.Author)
	p.line("\n%s  %s", p.paint(yellow, o.Session), safe(strings.TrimSuffix(about+", on "+o.Branch, ", on ")))
	for _, t := range o.Turns {
		for _, m := range t.Messages {
			p.line("%s", p.paint(bold, fmt.Sprintf("Turn %d: %s", t.Number, recall.Heading(m))))
			p.verbatim(m.Text)
		}
		p.field("steps", t.Steps)
		p.field("edited", strings.Join(t.Edited(), "\n"))
		p.field("read", strings.Join(t.Read, "\n"))
		for _, e := range t.Episodes {
			p.field("failure", e.Problem()+" "+e.Remedy()+" "+archive.Detours(e.Tried))
		}
	}
}

func printSharing(out *printer, s share.Status, row func(label, content string)) {
	var parts []string
	add := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", what))
		}
	}
	add(s.Received, "received")
	add(s.Sent, "sent")
	add(s.Unsent, "to go with the next push")
	add(s.Earlier, "earlier, which only `git knowledge push --earlier` sends")
	switch counts := strings.Join(parts, ", "); {
	case s.Error != "":
		row("Sharing", out.paint(red, safe(s.Error)))
	case s.On:
		row("Sharing", strings.TrimSuffix("conversations are shared: "+counts, ": "))
	case counts != "":
		row("Sharing", "conversations: "+counts+"; no new one is sent without "+archive.ShareKey)
	}
	for _, problem := range s.Refused[:min(len(s.Refused), mostListed)] {
		row("", out.paint(yellow, safe("refused "+problem.Session+": "+problem.Reason)))
	}
}
