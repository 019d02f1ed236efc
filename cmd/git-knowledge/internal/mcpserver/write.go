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
	id, added, err := add(ctx, store, format.Finding{Kind: kind, Content: in.Content, Trigger: in.Trigger, Fix: in.Fix, Paths: paths, Tags: in.Tags})
	if !added {
		return fmt.Sprintf("Already known as %.8s.", id), err
	}
	return fmt.Sprintf("Remembered as %.8s.", id), nil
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
	id, _, err := add(ctx, store, format.Finding{Kind: format.Question, Contradicts: []format.ID{wrong.ID},
		Content: fmt.Sprintf("Is finding %.8s wrong? An agent reports: %s", wrong.ID, in.Reason)})
	return fmt.Sprintf("Reported as %.8s. Finding %.8s is withheld until a person decides.", id, wrong.ID), err
}

// add stores an agent's word.
func add(ctx context.Context, store *gitstore.Store, f format.Finding) (format.ID, bool, error) {
	f.Miner = format.AgentMiner
	f.Scope = format.Project
	f.Confidence = mine.AgentConfidence
	id, added, err := mine.Add(ctx, store, f, false)
	if errors.Is(err, mine.ErrRejected) {
		return "", false, errors.New("a person has rejected this before, so it was not stored")
	}
	if added {
		refresh(ctx, store)
	}
	return id, added, err
}

// refresh is for hooks, which read the index as it was last written. If it fails, the next reader tries again.
func refresh(ctx context.Context, store *gitstore.Store) {
	if ix, err := index.Open(ctx, store); err == nil {
		ix.Close()
	}
}
