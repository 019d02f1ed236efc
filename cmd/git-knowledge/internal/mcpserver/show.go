package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/recall"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/block"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type showInput struct {
	ID   string `json:"id" jsonschema:"The id in brackets before a finding or a passage, or the start of one."`
	Turn int    `json:"turn,omitempty" jsonschema:"A turn of that session, to read the exchange whole."`
	Page int    `json:"page,omitempty" jsonschema:"Which page of a long session or exchange; 1 by default."`
}

// bare returns an id as a model may have copied it, without its brackets.
func bare(id string) string { return strings.Trim(id, "[]` ") }

// fields are labelled lines, without the empty ones.
type fields []string

func (f *fields) add(label string, values ...string) {
	for _, value := range values {
		if value != "" {
			*f = append(*f, label+": "+value)
		}
	}
}

func (Server) show(ctx context.Context, store *gitstore.Store, in showInput) (string, error) {
	in.ID = bare(in.ID)
	if in.Turn < 0 || in.Page < 0 {
		return "", errors.New("turns and pages count from 1")
	}
	if in.Turn > 0 {
		if err := index.MayTell(store, nil); err != nil {
			return "", err
		}
		return showTurn(ctx, store, in)
	}
	f, err := index.Show(ctx, store, in.ID)
	if errors.Is(err, gitstore.ErrNotFound) {
		return showSession(ctx, store, in, err)
	}
	if err == nil {
		err = index.MayTell(store, f)
	}
	if err != nil {
		return "", err
	}
	lines := fields{fmt.Sprintf("[%s] %s: %s", f.ID, f.Kind, f.Advice())}
	lines.add("trust", f.Trust.Meaning())
	lines.add("error", f.Trigger)
	lines.add("directory", f.Dir)
	lines.add("path", f.Paths...)
	lines.add("match", f.Match)
	lines.add("globs", strings.Join(f.Globs, " "))
	lines.add("withheld", f.Doubt())
	lines.add("stale", f.StaleReason)
	for _, id := range f.ContradictedBy {
		lines.add("contradicted by", string(id))
	}
	lines.add("from", fmt.Sprintf("%s, %s; confidence %.2f; seen in %s", f.Miner, cmp.Or(f.Date, "undated"), f.Confidence, text.Count(len(f.Sources), "session")))
	for _, e := range f.Evidence {
		lines.add("evidence", fmt.Sprintf("[%s] %s", e.Session, cmp.Or(e.Quote, e.At)))
	}
	return block.Of(lines), nil
}

func showSession(ctx context.Context, store *gitstore.Store, in showInput, notFinding error) (string, error) {
	const mostFiles = 30
	name, err := recall.Resolve(ctx, store, in.ID)
	if err != nil {
		return "", err
	}
	if name == "" && strings.Contains(in.ID, "/") {
		return "", fmt.Errorf("no such session: %q; give an id from a search", in.ID)
	}
	if name == "" {
		return "", notFinding
	}
	if err := index.MayTell(store, nil); err != nil {
		return "", err
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return "", err
	}
	record, err := catalog.SessionNamed(name)
	if err != nil {
		return "", err
	}
	ix, err := index.Open(ctx, store)
	if err != nil {
		return "", err
	}
	defer ix.Close()
	c, err := ix.Conversation(ctx, name)
	if err != nil {
		return "", err
	}
	if c == nil && record == nil {
		return "", withDamage(notFinding, ix)
	}
	if c == nil {
		c = archive.FromRecord(record)
	}
	var lines fields
	if record != nil {
		lines.add("task", record.Task)
		lines.add("edited", strings.Join(record.Files[:min(len(record.Files), mostFiles)], ", "))
		lines.add("commits", strings.Join(record.Commits, ", "))
	}
	for _, e := range recall.OutlineOf(c).Turns {
		lines.add(fmt.Sprintf("turn %d prompt", e.Turn), e.Request)
		lines.add(fmt.Sprintf("turn %d result", e.Turn), e.Answer)
	}
	answer, err := paged(fmt.Sprintf("[%s] %s, %s%s", name, format.DateOf(c.Started), c.Outcome, archive.Credit(c.Author)), lines, in.Page)
	return reply(ix, answer), err
}

func showTurn(ctx context.Context, store *gitstore.Store, in showInput) (string, error) {
	ix, err := index.Open(ctx, store)
	if err != nil {
		return "", err
	}
	defer ix.Close()
	e, err := recall.ReadExchange(ctx, store, ix, in.ID, in.Turn)
	if err != nil {
		return "", withDamage(err, ix)
	}
	var lines fields
	if e.Excerpt {
		lines = append(lines, recall.ExcerptNotice)
	}
	for _, m := range e.Messages {
		lines = append(lines, recall.Heading(m)+":")
		lines = append(lines, block.Quote(m.Text, longestLine)...)
	}
	lines.add("steps", e.Steps)
	lines.add("edited", strings.Join(e.Edited, ", "))
	lines.add("read", strings.Join(e.Read, ", "))
	lines.add("commits", strings.Join(e.Commits, ", "))
	answer, err := paged(fmt.Sprintf("[%s] turn %d of %d, %s%s", e.Session, e.Turn, e.LastTurn, e.Date, archive.Credit(e.Author)), lines, in.Page)
	return reply(ix, answer), err
}

// withDamage adds to an error the damage that may be its cause.
func withDamage(err error, ix *index.Index) error {
	return errors.New(withHint(err).Error() + "\n" + damage(ix))
}
