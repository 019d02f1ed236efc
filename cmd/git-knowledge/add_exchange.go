package main

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/promote"
	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/recall"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// exchangeFlags name the exchange that `add` makes a finding of.
type exchangeFlags struct {
	From     string `placeholder:"SESSION" help:"Take it from an exchange of this session: the question, and the passage that answers."`
	Turn     int    `placeholder:"N" help:"With --from, the exchange's turn, as search gives it."`
	Question string `placeholder:"TEXT" help:"With --from, the question to answer, if not the one that was asked."`
}

func (c *addCmd) validateSource() error {
	switch {
	case c.From == "" && (c.Turn != 0 || c.Question != ""):
		return errors.New("--turn and --question need --from SESSION")
	case c.From == "" && len(c.Text) == 0:
		return errors.New("give the text, or --from SESSION --turn N")
	case c.From == "":
		return nil
	case c.Turn < 1:
		return errors.New("--from needs --turn N, from 1; `git knowledge show SESSION` lists the turns")
	case c.FromAgent:
		return errors.New("--from is for a person, and does not go with --from-agent")
	case c.Question != "" && len(c.Text) > 0:
		return errors.New("give --question or the text, not both")
	}
	return nil
}

// fromExchange fills in what was said from the exchange. Given a text, it only cites the exchange.
func (c *exchangeFlags) fromExchange(ctx context.Context, store *gitstore.Store, said *format.Finding, out *printer) (promote.Turn, error) {
	ix, _, err := openIndex(ctx, store, new(filterFlags), out)
	if err != nil {
		return promote.Turn{}, err
	}
	defer out.closeIndex(ix)
	e, err := recall.ReadExchange(ctx, store, ix, c.From, c.Turn)
	if err != nil {
		return promote.Turn{}, err
	}
	turn := promote.Turn{Session: e.Session, Number: e.Turn}
	if said.Content != "" {
		said.Evidence = []format.Evidence{promote.Citing(e, "")}
		return turn, nil
	}
	draft, err := promote.Draft(ctx, ix, e, c.Question)
	if err != nil {
		return turn, err
	}
	said.ID, said.Content, said.Evidence, said.Miner = draft.ID, draft.Content, draft.Evidence, draft.Miner
	if len(said.Paths) == 0 {
		said.Paths = draft.Paths
	}
	if out.interactive && !out.json {
		err = confirmDraft(ctx, store, said, out)
	}
	return turn, err
}

// confirmDraft lets a person read a finding, and reword it, before it is stored.
func confirmDraft(ctx context.Context, store *gitstore.Store, f *format.Finding, out *printer) error {
	keys := newKeyboard(out)
	for {
		var evidence []labelled
		for _, e := range f.Evidence {
			evidence = append(evidence, labelled{e.At, cmp.Or(e.Quote, "not quoted")})
		}
		out.columns([]labelled{{"", f.Content}, {"trigger", f.Trigger}, {"fix", f.Fix}, {"paths", strings.Join(f.Paths, ", ")}}, evidence)
		switch keys.choose("[a]dd [e]dit [q]uit") {
		case 'a':
			return nil
		case 'q':
			return hint.With(errors.New("nothing was added"), "--question chooses another passage of the exchange")
		}
		if _, _, err := editFinding(ctx, store, draftToEdit(store, f), out); err != nil {
			out.fail(err) // it comes up again
		}
	}
}

// draftToEdit is a finding that is only in memory. It is from a conversation, so its file is in the archive's folder.
func draftToEdit(store *gitstore.Store, f *format.Finding) editable {
	kept := archive.Of(store.Repo())
	id := f.ID
	return editable{
		id: id, drafts: kept.Cache(), resume: "editing it again",
		read: func() ([]byte, error) {
			_, data, err := f.Encode()
			return data, errors.Join(err, kept.MakeCache())
		},
		write: func(_, after []byte) error {
			edited, err := gitstore.ReadEdit(id, after)
			if err == nil {
				*f = *promote.Reworded(f, edited)
			}
			return err
		},
	}
}
