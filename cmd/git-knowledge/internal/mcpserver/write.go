package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/mine"
)

type rememberInput struct {
	Content string   `json:"content" jsonschema:"One statement that is clear without this conversation, of at most 500 characters."`
	Kind    string   `json:"kind,omitempty" jsonschema:"One of fact (the default), convention, anti-pattern, pitfall, pattern, tool-quirk, question."`
	Trigger string   `json:"trigger,omitempty" jsonschema:"The error line that it answers, copied exactly. Whoever meets that error is then told."`
	Fix     string   `json:"fix,omitempty" jsonschema:"The command that worked."`
	Quote   string   `json:"quote,omitempty" jsonschema:"The person's words, or the line of a command's output, that shows it, copied exactly. Not your own words, nor a page or file that you read."`
	Paths   []string `json:"paths,omitempty" jsonschema:"The files or folders that it is about."`
	Tags    []string `json:"tags,omitempty" jsonschema:"Words to find it by."`
}

func (s Server) remember(ctx context.Context, store *gitstore.Store, in rememberInput) (string, error) {
	kind, err := format.ParseKind(cmp.Or(in.Kind, string(format.Fact)))
	if err != nil {
		return "", err
	}
	paths, err := s.Paths(store, in.Paths)
	if err != nil {
		return "", err
	}
	id, added, err := mine.Remember(ctx, store, format.Finding{Kind: kind, Scope: format.Project, Confidence: format.AgentSaid,
		Content: in.Content, Trigger: in.Trigger, Fix: in.Fix, Paths: paths, Tags: in.Tags}, in.Quote)
	if errors.Is(err, mine.ErrStated) {
		return "Already known: the repository's instructions say it.", nil
	}
	if err != nil {
		return "", forAgent(err)
	}
	refresh(ctx, store)
	f, err := index.Show(ctx, store, string(id))
	if err != nil {
		return "", err
	}
	if !added {
		return fmt.Sprintf("Already known as %.8s.%s", id, standing(f)), nil
	}
	return fmt.Sprintf("Remembered as %.8s.%s", id, standing(f)), nil
}

// standing tells an agent what has become of its note.
func standing(f *index.Finding) string {
	switch {
	case f.Doubt() != "":
		return " It is withheld until a person keeps it: " + f.Doubt() + "."
	case f.Unverified:
		return " It is an unverified note until the session's log bears it out or a person keeps it."
	case f.AwaitsPerson() && !f.Trust.ByPerson():
		return " The session's log bears it out."
	}
	return ""
}

type reportInput struct {
	ID     string `json:"id" jsonschema:"The finding's id."`
	Reason string `json:"reason" jsonschema:"What you saw that shows it wrong, in at most 400 characters."`
}

func (Server) reportWrong(ctx context.Context, store *gitstore.Store, in reportInput) (string, error) {
	if strings.TrimSpace(in.Reason) == "" {
		return "", errors.New("give the reason: what you saw that shows it wrong")
	}
	wrong, err := index.Show(ctx, store, bare(in.ID))
	if err != nil {
		return "", err
	}
	if wrong.Memory != "" { // the reason may be as private as the note, so it stays off the ref too
		if err := mine.DoubtNote(ctx, store, wrong.ID, in.Reason); err != nil {
			return "", err
		}
		refresh(ctx, store)
		return fmt.Sprintf("Finding %.8s is withheld until a person decides.", wrong.ID), nil
	}
	// It does not quote the finding, whose text must go if that is forgotten.
	id, _, err := mine.Add(ctx, store, format.Finding{Kind: format.Question, Scope: format.Project, Miner: format.AgentMiner, Confidence: format.AgentSaid,
		Contradicts: []format.ID{wrong.ID}, Content: fmt.Sprintf("Is finding %.8s wrong? An agent reports: %s", wrong.ID, in.Reason)}, false)
	if err != nil {
		return "", forAgent(err)
	}
	refresh(ctx, store)
	return fmt.Sprintf("Reported as %.8s. Finding %.8s is withheld until a person decides.", id, wrong.ID), nil
}

// forAgent keeps from an agent how to undo a rejection.
func forAgent(err error) error {
	if errors.Is(err, mine.ErrRejected) {
		return errors.New("a person has rejected this before, so it was not stored")
	}
	return err
}

// refresh is for hooks, which read the index as it was last written. If it fails, the next reader tries again.
func refresh(ctx context.Context, store *gitstore.Store) {
	if ix, err := index.Open(ctx, store); err == nil {
		ix.Close()
	}
}
